package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The patterns are compiled on first use: a plain list of URLs never needs them.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const secretWords = `token|secret|passw(?:or)?d|passphrase|pwd|credential|authorization|cookie|key\b|key_|dsn|\bp(?:ass|at)\b|_p(?:ass|at)\b|auth\b`

var (
	secretName = pattern(`(?i)` + secretWords)
	// namedValue finds name=value, name: value and "name":"value" with a secret's name.
	namedValue  = pattern(`(?i)(?:` + secretWords + `)[\w-]*["']?\s*[=:]\s*["']?(?:(?:bearer|basic|token)\s+)?([^\s"';&,]+)`)
	embeddedURL = pattern(`[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"']+`)
	// wellKnown finds secrets by their shape alone, such as those that a server loaded by itself.
	wellKnown = pattern(`\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}`)
	bearer    = pattern(`(?i)\b(bearer\s+)[\w.~+/=-]{12,}`)
	userInfo  = pattern(`(://[^\s/:@]*:)[^\s/]+@`)
)

// IsSecretName reports whether a variable, flag or key is named like a credential.
func IsSecretName(name string) bool { return secretName().MatchString(name) }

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

// addCredential remembers a value that is certainly secret.
func (m *Mask) addCredential(value string) {
	const shortestWorthMasking = 4
	if value = strings.TrimSpace(value); len(value) >= shortestWorthMasking {
		quoted := jsonEscaper.Replace(value)
		m.values = append(m.values, value, quoted, url.QueryEscape(value), url.PathEscape(value))
	}
}

var jsonEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// addValue remembers the value of a variable, header or query parameter, and any
// secret inside it, since a server may echo only a part.
func (m *Mask) addValue(name, value string) {
	if !isOrdinary(value) || IsSecretName(name) && value != "true" && value != "false" {
		m.addCredential(value)
	}
	if parts := strings.Fields(value); len(parts) > 1 {
		for i, part := range parts {
			if i > 0 && IsSecretName(name) && (len(parts) == 2 || !isOrdinary(part)) || looksLikeToken(part) {
				m.addCredential(part)
			}
		}
	}
	m.addEmbedded(value)
}

func (m *Mask) addEmbedded(text string) {
	if !strings.ContainsAny(text, ":=") {
		return
	}
	for _, address := range embeddedURL().FindAllString(text, -1) {
		m.hideURL(address)
	}
	for _, match := range namedValue().FindAllStringSubmatch(text, -1) {
		m.addCredential(match[1])
	}
}

// hideURL remembers a URL's secrets and returns it without them. It works on the text,
// because a URL that does not parse has secrets too.
func (m *Mask) hideURL(address string) string {
	remember := func(part string) {
		decoded, _ := url.QueryUnescape(part)
		m.addCredential(part)
		m.addCredential(decoded)
	}
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if hasScheme {
		scheme += "://"
	} else {
		scheme, rest = "", address
	}
	rest, query, hasQuery := strings.Cut(rest, "?")
	rest, _, _ = strings.Cut(rest, "#")
	if at := strings.LastIndex(rest, "@"); at >= 0 && !strings.Contains(rest[:at+1], "/@") {
		user, password, hasPassword := strings.Cut(rest[:at], ":")
		if hasPassword {
			scheme += user + ":"
		} else {
			password = user // a token in the user's place
		}
		remember(password)
		m.addCredential(base64.StdEncoding.EncodeToString([]byte(rest[:at])))
		scheme, rest = scheme+Hidden+"@", rest[at+1:]
	}
	segments := strings.Split(rest, "/")
	for i, segment := range segments {
		if i > 0 && looksLikeToken(segment) {
			remember(segment)
			segments[i] = Hidden
		}
	}
	shown := scheme + strings.Join(segments, "/")
	if !hasQuery {
		return shown
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, hasValue := strings.Cut(pair, "=")
		pairs[i] = name + "=" + Hidden
		if !hasValue {
			value, pairs[i] = name, Hidden
		}
		if !isOrdinary(value) || IsSecretName(name) {
			remember(value)
		}
	}
	return shown + "?" + strings.Join(pairs, "&")
}

// hideArgument remembers the secrets in an argument and returns it without those that
// its position gives away; Mask.Text removes the rest.
func (m *Mask) hideArgument(previous, arg string) string {
	afterFlag := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(arg, "-")
	if afterFlag && IsSecretName(previous) && !strings.Contains(arg, "://") {
		m.addValue(previous, arg)
		return Hidden
	}
	if cut := strings.IndexAny(arg, "=:"); cut > 0 {
		name := arg[:cut]
		carriesValue := previous == "-e" || previous == "--env" || previous == "-H" || strings.HasPrefix(previous, "--header")
		if carriesValue || IsSecretName(name) && !strings.ContainsAny(name, " {") && !strings.Contains(arg, "://") {
			m.addValue(name, arg[cut+1:])
			return arg[:cut+1] + Hidden
		}
	}
	m.addEmbedded(arg)
	for word := range strings.FieldsFuncSeq(arg, func(r rune) bool { return strings.ContainsRune(` =,"'`, r) }) {
		if !isPath(word) && !strings.Contains(word, "://") && looksLikeToken(strings.ReplaceAll(word, "/", "+")) {
			m.addCredential(word)
		}
	}
	if !strings.Contains(arg, "://") {
		return arg
	}
	return embeddedURL().ReplaceAllStringFunc(arg, m.hideURL)
}
