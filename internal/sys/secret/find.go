package secret

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// addCredential remembers a value that is certainly secret.
func (m *Mask) addCredential(value string) {
	const shortest = 3
	value = strings.TrimSpace(value)
	m.names = append(m.names, references(value)...)
	switch {
	case len(value) < shortest || value == Hidden || isReference(value):
	case len(value) == shortest: // which is also a part of many a word
		m.words = append(m.words, value)
	default:
		m.values = append(m.values, value)
	}
	if strings.Contains(value, "\n") { // a report quotes a single line of what a server printed
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); !isOrdinary(line) {
				m.addCredential(line)
			}
		}
	}
}

// addVariable is addValue for the environment, where a password may be a plain word under a name in any language.
func (m *Mask) addVariable(name, value string) {
	const shortest = 6
	m.addValue(name, value)
	value = strings.TrimSpace(value)
	if utf8.RuneCountInString(value) < shortest || m.explains(name, value) || isChoiceName(name) {
		return
	}
	if !isSetting(value) && !isReference(value) {
		m.words = append(m.words, value)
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

// addEmbedded remembers the secrets inside a longer text, and returns it without them.
func (m *Mask) addEmbedded(text string) string {
	if !strings.ContainsAny(text, ":=@") {
		return text
	}
	eachLogin(text, func(start, end int) { m.addCredential(strings.Trim(text[start:end], `"`)) })
	if strings.Contains(text, "://") {
		for _, address := range embeddedURL().FindAllString(text, -1) {
			m.hideURL(address)
		}
	}
	if text = m.hideNamed(text); strings.Contains(text, "://") { // in this order, as a space in a password ends a URL
		return embeddedURL().ReplaceAllStringFunc(text, m.hideURL)
	}
	return text
}

// hideNamed takes a config's word for it: whatever is assigned to a secret's name is one.
func (m *Mask) hideNamed(text string) string {
	found := cover{text: text}
	eachNamed(text, foldCase(text), func(n named) bool {
		isHost := n.start > 0 && text[n.start-1] == ':' && strings.Contains(text, "://"+n.name+":")
		if n.sign == ' ' || isHost || isSwitch(n.value) || isFilePath(n.value) {
			return false
		}
		m.addCredential(n.value)
		m.addParts("secret", n.value)
		if !isReference(n.value) {
			found.mark(n.start-len(n.scheme), n.start+len(n.value))
		}
		return true
	})
	return found.String()
}

func (m *Mask) addJSON(key string, encoded json.RawMessage) {
	var (
		text    string
		items   []json.RawMessage
		members map[string]json.RawMessage
	)
	switch {
	case json.Unmarshal(encoded, &text) == nil:
		m.addValue(key, text)
	case json.Unmarshal(encoded, &items) == nil:
		for _, item := range items {
			m.addJSON(key, item)
		}
	case json.Unmarshal(encoded, &members) == nil:
		for name, member := range members {
			m.addJSON(name, member)
		}
	}
}

// isSecretValue judges by name or shape. Hiding any other value would hide the cause of an error with it.
func (m *Mask) isSecretValue(name, value string) bool {
	switch {
	case IsSecretName(name):
		isCount := len(value) <= 3 && allOf(value, unicode.IsDigit) && !isPasswordName(name) // as in MAX_TOKENS=500
		return !isSwitch(value) && !isFilePath(value) && !isCount
	case isOrdinary(value):
		return false
	case m.explains(name, value):
		return !isFilePath(value) && looksLikeToken(value) && !plainName().MatchString(value)
	}
	return looksGenerated(value) || numberedWord().MatchString(value)
}

// isSecretWord is stricter, for the places where even a plain word is often a password: a header, a query, or a variable that
// is kept out of the config.
func (m *Mask) isSecretWord(name, value string) bool {
	return m.isSecretValue(name, value) || !isOrdinary(value) && !m.explains(name, value) && !strings.ContainsAny(value, `./\:`)
}

func (m *Mask) explains(name, value string) bool {
	return strings.Contains(m.public, strings.ToLower(value)) || isOrdinaryName(name)
}
