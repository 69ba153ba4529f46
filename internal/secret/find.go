package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The patterns are compiled on first use: a plain list of URLs never needs them.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const secretWords = `token|secret|passw(?:or)?d|passphrase|pwd|credential|authorization|bearer|cookie|keys?\b|key_|dsn|\bp(?:ass|at)\b|_p(?:ass|at)\b|auth\b`

// Each of secretWords holds one of these.
var secretStems = []string{"token", "secret", "pass", "pwd", "credential", "auth", "bearer", "cookie", "key", "dsn", "pat"}

var (
	secretName = pattern(`(?i)` + secretWords)
	// namedValue finds name=value, name: value and "name":"value" with a secret's name.
	namedValue  = pattern(`(?i)(?:` + secretWords + `)[\w-]*\\?["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|\\"([^"]*)\\"|["']?(?:(?:bearer|basic|token)\s+)?([^\s"';&,]+))`)
	embeddedURL = pattern(`[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"']+`)
	// loginInDSN finds the password in Go's user:password@tcp(host) and in Oracle's thin:user/password@host.
	loginInDSN = pattern(`:(\S+)@(?:tcp|unix)\(|:thin:[^\s/@]+/(\S+)@`)
	// wellKnown finds secrets by their shape alone, such as those that a server loaded by itself.
	wellKnown = pattern(`\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}`)
	bearer    = pattern(`(?i)\b(bearer\s+)[\w.~+/=-]{12,}`)
	userInfo  = pattern(`(://[^\s/:@]*:)[^\s/]+@`)
)

// IsSecretName reports whether a variable, flag or key is named like a credential.
func IsSecretName(name string) bool {
	// The pattern is too slow for every inherited variable of 2,000 servers.
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(name, stem) }) && secretName().MatchString(name)
}

// looksLikeToken tells a generated string from a word, a version or a package name.
func looksLikeToken(word string) bool {
	if len(word) < 16 {
		return false
	}
	var digits, upper, letters, run, longestRun int
	for _, r := range word {
		switch {
		case r > unicode.MaxASCII:
			return false
		case unicode.IsDigit(r):
			digits, run = digits+1, run+1
		case unicode.IsLetter(r):
			letters, run = letters+1, run+1
			if unicode.IsUpper(r) {
				upper++
			}
		case strings.ContainsRune("_-+=.", r):
			run = 0
		default:
			return false
		}
		longestRun = max(longestRun, run)
	}
	jumbled := digits >= 2 || upper >= 6 && letters-upper >= 6
	return longestRun >= 14 && jumbled || digits >= 6 && letters > 0 && !strings.Contains(word, ".") || wellKnown().MatchString(word)
}

// isOrdinary spares short values such as 1, true or debug, which would blot out
// unrelated words.
func isOrdinary(value string) bool {
	allOf := func(class func(rune) bool) bool {
		return !strings.ContainsFunc(value, func(r rune) bool { return !class(r) })
	}
	return len(value) < 6 || len(value) < 8 && (allOf(unicode.IsLetter) || allOf(unicode.IsDigit))
}

func isPath(text string) bool {
	return strings.IndexAny(text, `/~.\`) == 0 || len(text) > 2 && text[1] == ':'
}

func isRelativePath(text string) bool {
	rest := strings.TrimLeft(text, ".~")
	return rest != text && strings.IndexAny(rest, `/\`) == 0
}

// isSwitch is true of the words that turn a feature on or off, whatever its name.
func isSwitch(value string) bool {
	return slices.Contains([]string{"true", "false", "none", "null"}, strings.ToLower(value))
}

func isSecretValue(name, value string) bool {
	return !isOrdinary(value) || IsSecretName(name) && !isSwitch(value)
}

// addCredential remembers a value that is certainly secret, in every spelling that a
// server is likely to give it back in.
func (m *Mask) addCredential(value string) {
	const shortestWorthMasking = 4
	if value = strings.TrimSpace(value); len(value) < shortestWorthMasking {
		return
	}
	quoted := jsonEscaper.Replace(value)
	strict, _ := json.Marshal(value) // also escapes < > and &
	m.values = append(m.values, value, quoted, strings.ReplaceAll(quoted, "/", `\/`), string(strict[1:len(strict)-1]),
		url.QueryEscape(value), url.PathEscape(value))
	if strings.Contains(value, "\n") { // a report quotes a single line of what a server printed
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); !isOrdinary(line) {
				m.addCredential(line)
			}
		}
	}
}

var jsonEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// addValue remembers the value of a variable, header or argument, and any secret
// inside it, since a server may echo only a part.
func (m *Mask) addValue(name, value string) {
	if value = strings.TrimSpace(value); isSecretValue(name, value) {
		m.addCredential(value)
	}
	m.addParts(name, value)
	m.addEmbedded(value)
}

// addParts finds the token in "Bearer token", in a list of keys and among cookies.
func (m *Mask) addParts(name, value string) {
	parts := strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
	if len(parts) < 2 && !strings.Contains(value, "=") {
		return
	}
	isSecret := IsSecretName(name)
	if scheme, afterScheme, _ := strings.Cut(value, " "); isSecret {
		m.addCredential(afterScheme)
		if login, err := base64.StdEncoding.DecodeString(afterScheme); err == nil && strings.EqualFold(scheme, "Basic") {
			_, password, _ := strings.Cut(string(login), ":")
			m.addCredential(password)
		}
	}
	for _, part := range parts {
		if isSecret && !isOrdinary(part) || looksLikeToken(part) {
			m.addCredential(part)
		}
		if _, inner, _ := strings.Cut(part, "="); isSecret && !isOrdinary(inner) {
			m.addCredential(inner)
		}
	}
}

func (m *Mask) addEmbedded(text string) {
	if !strings.ContainsAny(text, ":=") {
		return
	}
	for _, address := range embeddedURL().FindAllString(text, -1) {
		m.hideURL(address)
	}
	if strings.Contains(text, "@") {
		for _, match := range loginInDSN().FindAllStringSubmatch(text, -1) {
			m.addCredential(match[1] + match[2])
		}
	}
	for _, match := range namedValue().FindAllStringSubmatch(text, -1) {
		if value := strings.Join(match[1:], ""); !isSwitch(value) {
			m.addCredential(value)
			m.addParts("secret", value)
		}
	}
}
