package secret

import (
	"encoding/base64"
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

const secretWords = `token|secret|passw(?:or)?d|passphrase|pwd|credential|authorization|bearer|cookie|webhook|keys?\b|key_|dsn|jwt|` +
	`pass\b|auth\b|(?:\b|_)(?:pat|pw|creds?|sig|signature)\b`

// Each of secretWords holds one of these.
var secretStems = []string{
	"token", "secret", "pass", "pw", "cred", "auth", "bearer", "cookie", "webhook", "key", "dsn", "pat", "jwt", "sig",
}

var (
	secretName = pattern(secretWords)
	camelHump  = pattern(`([a-z\d])([A-Z])`)
	// namedValue finds name=value, name: value and "name":"value" with a secret's name.
	namedValue = pattern(`(?i)(?:` + secretWords + `)[\w-]*\\?["']?\s*[=:]\s*` +
		`(?:"([^"]*)"|'([^']*)'|\\"([^"]*)\\"|["']?(?:(?:bearer|basic|token)\s+)?([^\s"';&,]+))`)
	embeddedURL = pattern(`[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"']+`)
	// loginInDSN finds the password in Go's user:password@tcp(host) and in Oracle's thin:user/password@host.
	loginInDSN = pattern(`:(\S+)@(?:tcp|unix)\(|:thin:[^\s/@]+/(\S+)@`)
)

// ordinaryWords end as a secret's name does.
var ordinaryWords = strings.NewReplacer("bypass", "", "compass", "", "monkey", "", "hotkey", "")

// IsSecretName reports whether a variable, flag or key is named like a credential.
func IsSecretName(name string) bool {
	// The pattern is too slow for every inherited variable of 2,000 servers.
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(secretStems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return false
	}
	words := strings.ToLower(camelHump().ReplaceAllString(name, "${1}_${2}"))
	return secretName().MatchString(ordinaryWords.Replace(words)) || secretName().MatchString(ordinaryWords.Replace(lower))
}

// addCredential remembers a value that is certainly secret.
func (m *Mask) addCredential(value string) {
	const shortestWorthMasking = 4
	if value = strings.TrimSpace(value); len(value) < shortestWorthMasking {
		return
	}
	m.values = append(m.values, value)
	if strings.Contains(value, "\n") { // a report quotes a single line of what a server printed
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); !isOrdinary(line) {
				m.addCredential(line)
			}
		}
	}
}

// addValue remembers the value of a variable, header or argument, and any secret
// inside it, since a server may echo only a part.
func (m *Mask) addValue(name, value string) {
	if value = strings.TrimSpace(value); m.isSecretValue(name, value) {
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
	isSecret := IsSecretName(name) && !isFilePath(value)
	scheme, afterScheme, _ := strings.Cut(value, " ")
	if isSecret || strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic") {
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
	m.addNamed(text)
}

func (m *Mask) addNamed(text string) {
	if !strings.ContainsAny(text, "=:") { // far cheaper than the pattern
		return
	}
	for _, match := range namedValue().FindAllStringSubmatch(text, -1) {
		if value := strings.Join(match[1:], ""); !isSwitch(value) && !isFilePath(value) {
			m.addCredential(value)
			m.addParts("secret", value)
		}
	}
}
