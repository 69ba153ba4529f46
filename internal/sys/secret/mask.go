// Package secret is the one place that knows what a secret is. Everything that a
// config or a server says passes through a Mask before it reaches a snapshot or an event.
package secret

import (
	"slices"
	"strings"

	"mcptray/internal/sys/safetext"
)

// Hidden stands in for a secret.
const Hidden = safetext.Hidden

// A Mask hides the secrets of one server. The zero value hides only what has a
// well-known shape.
type Mask struct {
	values     []string
	serverName string // which is shown anyway
	// launchOnly are ordinary values that a launch does not show either. For uses them up.
	launchOnly []string
}

// A Launch is all that a config says about reaching a server, and so every place where it may hold a secret.
type Launch struct {
	Name         string // the server's
	Command, Cwd string
	Args         []string
	URL          string
	Env, Headers map[string]string
	Secrets      []string // values that were filled in from variables or files
	Inherited    []string // the environment under Env, as NAME=value
}

// For gives the mask for a launch, and the launch with its secrets hidden.
func For(e Launch) (Mask, Launch) {
	m := Mask{serverName: e.Name}
	for _, value := range e.Secrets {
		if m.isOrdinaryVariable(value, e.Inherited) {
			m.launchOnly = append(m.launchOnly, value)
			continue
		}
		// Only the secret parts of an address or a relative path go, or no endpoint built
		// from a variable could be shown.
		if !strings.Contains(value, "://") && !isRelativePath(value) && !isSwitch(value) {
			m.addCredential(value)
		}
		m.addEmbedded(value)
	}
	if e.Command != "" {
		for _, pair := range e.Inherited {
			if name, value, _ := strings.Cut(pair, "="); !isOrdinary(value) && !isPath(value) && IsSecretName(name) {
				m.addCredential(value)
			}
		}
	}
	var shown Launch
	shown.Env, shown.Headers = m.hideValues(e.Env), m.hideValues(e.Headers)
	for name, value := range e.Headers {
		if m.isSecretWord(name, value) {
			m.addCredential(value)
		}
	}
	shown.URL = m.hideURL(e.URL)
	// A command is split as well, for those who write its arguments inside it.
	words := m.hideArguments(strings.Split(e.Command, " "))
	shown.Command, shown.Args = strings.Join(words, " "), m.hideArguments(e.Args)
	m.addCommandLine(e.Command)
	m.compact()

	all := Mask{values: slices.Concat(m.values, m.launchOnly)}
	m.launchOnly = nil
	hide := func(text string) string { return m.hideAnySpelling(all.hide(text)) }
	shown.Command, shown.Cwd, shown.URL = hide(shown.Command), all.hide(e.Cwd), hide(shown.URL)
	for i, arg := range shown.Args {
		shown.Args[i] = hide(arg)
	}
	return m, shown
}

// isOrdinaryVariable reports that a value which was filled in comes from a variable that is no secret by name or shape.
func (m *Mask) isOrdinaryVariable(value string, environ []string) (ordinary bool) {
	for _, pair := range environ {
		name, own, _ := strings.Cut(pair, "=")
		if own != value {
			continue
		}
		if m.isSecretWord(name, value) || strings.ContainsAny(value, ":=") {
			return false
		}
		ordinary = true
	}
	return ordinary
}

func (m *Mask) hideValues(values map[string]string) map[string]string {
	if len(values) == 0 {
		return nil
	}
	hidden := make(map[string]string, len(values))
	for name, value := range values {
		m.addValue(name, value)
		if cut := strings.IndexAny(name, ":="); cut >= 0 { // the whole pair was pasted as the name
			m.addValue(name[:cut], name[cut+1:])
			name = name[:cut+1] + Hidden
		}
		hidden[name] = Hidden
	}
	return hidden
}

func (m *Mask) compact() {
	slices.Sort(m.values)
	m.values = slices.Clone(slices.Compact(m.values))
}

// With returns a mask that also hides a credential.
func (m Mask) With(credential string) Mask {
	m.values = slices.Clone(m.values)
	m.addCredential(credential)
	m.compact()
	return m
}

// hide hides the secrets as they are written.
func (m Mask) hide(text string) string {
	found := cover{text: text}
	for _, value := range m.values {
		found.exactly(value)
	}
	return found.String()
}

// hideAnySpelling also finds them escaped, encoded, wrapped over lines or cut short.
func (m Mask) hideAnySpelling(text string) string {
	if len(m.values) == 0 {
		return text
	}
	found := cover{text: text}
	var bare, encoded []string
	for _, value := range m.values {
		found.exactly(value)
		bare, encoded = append(bare, withoutSpacing(value)), append(encoded, encodings(value)...)
	}
	eachView(text, func(v *view) {
		for _, value := range bare {
			found.spelt(v, value)
		}
		for _, encoding := range encoded {
			found.encoded(v, encoding)
		}
	})
	return found.String()
}

// Known hides the secrets in text that is not an error report, such as a tool's description, and makes it safe to show.
// It gives only the start of a long text, which is all that is ever shown.
func (m Mask) Known(text string) string {
	const longest = 2000
	return m.clean(safetext.Cut(text, longest))
}

func (m Mask) clean(text string) string {
	// Cleaning can break up a secret, or join one that colour codes had split.
	return hideShapes(m.hideAnySpelling(safetext.Text(m.hide(text))))
}

// Text hides every secret in free text, and makes it safe to show.
func (m Mask) Text(text string) string {
	if text == "" {
		return ""
	}
	return hideNamed(m.clean(text))
}

// Address is Text for what may be a URL that no config has, such as a redirect's target.
func (m Mask) Address(text string) string {
	if strings.Contains(text, "://") {
		text = embeddedURL().ReplaceAllStringFunc(m.hide(text), new(Mask).hideURL)
	}
	return m.Text(text)
}
