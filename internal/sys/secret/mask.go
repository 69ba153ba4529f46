// Package secret is the one place that knows what a secret is. Everything that a
// config or a server says passes through a Mask before it reaches a snapshot or an event.
package secret

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mcptray/internal/sys/safetext"
)

// Hidden stands in for a secret.
const Hidden = safetext.Hidden

// A Mask hides the secrets of one server. The zero value hides only what has a
// well-known shape.
type Mask struct {
	values []string // hidden wherever they stand, and in pieces too
	words  []string // hidden only whole
	names  []string // of variables: no secret, even where one holds them
	public string   // the server's name and packages, which are shown anyway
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
	m := Mask{names: slices.Collect(maps.Keys(e.Env))}
	if !strings.Contains(e.Name, "://") {
		m.public = strings.ToLower(e.Name)
	}
	for _, arg := range e.Args {
		if (strings.Contains(arg, "mcp") || strings.Contains(arg, "server")) && packageName().MatchString(arg) {
			m.public += " " + arg
		}
	}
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
	command := strings.Split(e.Command, " ")
	words := m.hideArguments(slices.Concat(command, e.Args))
	shown.Command, shown.Args = strings.Join(words[:len(command)], " "), words[len(command):]
	m.addCommandLine(e.Command)
	launchOnly := m.launchOnly
	m = m.with(func(m *Mask) { m.launchOnly = nil })

	encoded := m.encodings()
	hide := func(text string) string {
		found := m.findEncoded(text, encoded)
		for _, value := range launchOnly {
			found.exactly(value)
		}
		return found.String()
	}
	shown.Command, shown.Cwd, shown.URL = hide(shown.Command), hide(e.Cwd), hide(shown.URL)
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
		m.addVariable(name, value)
		if cut := strings.IndexAny(name, ":="); cut >= 0 { // the whole pair was pasted as the name
			m.addValue(name[:cut], name[cut+1:])
			name = name[:cut+1] + Hidden
		}
		hidden[name] = Hidden
	}
	return hidden
}

// with gives a copy that has learnt more.
func (m Mask) with(learn func(*Mask)) Mask {
	lists := []*[]string{&m.values, &m.words, &m.names}
	for _, list := range lists {
		*list = slices.Clone(*list)
	}
	learn(&m)
	for _, list := range lists {
		slices.Sort(*list)
		*list = slices.Clone(slices.Compact(*list))
	}
	return m
}

// With returns a mask that also hides a credential.
func (m Mask) With(credential string) Mask {
	return m.with(func(m *Mask) { m.addCredential(credential) })
}

// WithJSON returns a mask that also hides the secrets among a JSON value's strings, each judged with the key above it.
func (m Mask) WithJSON(encoded json.RawMessage) Mask {
	return m.with(func(m *Mask) { m.addJSON("", encoded) })
}

// WithOutput returns a mask that also hides the secrets which a server has printed. One line of them, quoted alone, may not show
// what it is.
func (m Mask) WithOutput(output string) Mask {
	output = safetext.Text(output)
	return m.with(func(m *Mask) {
		eachShape(output, false, func(start, end int) {
			for line := range strings.Lines(output[start:end]) {
				if line = strings.TrimSpace(line); !isOrdinary(line) && !strings.EqualFold(line, "password") {
					m.words = append(m.words, line)
				}
			}
		})
	})
}

// find marks the secrets that the mask knows: as written, escaped, encoded, in another case, wrapped over lines or cut short.
func (m Mask) find(text string) *cover { return m.findEncoded(text, m.encodings()) }

// encodings are not kept, as they take ten times the memory of the secrets.
func (m Mask) encodings() (encoded []string) {
	for _, value := range slices.Concat(m.values, m.words) {
		encoded = append(encoded, encodings(value)...)
	}
	return encoded
}

func (m Mask) findEncoded(text string, encoded []string) *cover {
	found := &cover{text: text}
	if len(encoded) == 0 {
		return found
	}
	for _, value := range m.values {
		found.exactly(value)
	}
	eachView(text, func(v *view) {
		for _, word := range m.words {
			found.word(v, word)
		}
		v = v.decode(dropSpacing)
		lower := foldCase(v.text)
		for _, value := range m.values {
			value = withoutSpacing(value)
			found.spelt(v, value, m.names)
			if len(value) >= longPiece || len(value) >= jumbledPiece && !allOf(value, unicode.IsLetter) { // a word in another case is a name
				value = foldCase(value)
				each(lower, value, func(at int) { found.mark(v.written(at, at+len(value))) })
			}
		}
		for _, encoding := range encoded {
			found.encoded(v, encoding)
		}
	})
	return found
}

// Text hides every secret in free text, and makes it safe to show.
func (m Mask) Text(text string) string {
	if text == "" {
		return ""
	}
	if clean := safetext.Text(text); clean != text { // cleaning can break up a secret, or join one that colour codes had split
		whole := cover{text: text}
		for _, value := range m.values {
			whole.exactly(value)
		}
		text = safetext.Text(whole.String())
	}
	return m.find(text).shapes(false).String()
}

// Known is Text for what may be long and of which only the start is ever shown, such as a tool's description.
func (m Mask) Known(text string) string {
	const longest = 2000
	return m.Text(safetext.Cut(text, longest))
}

// Address is Text for what may be a URL that no config has, such as a redirect's target.
func (m Mask) Address(text string) string {
	if strings.Contains(text, "://") {
		text = embeddedURL().ReplaceAllStringFunc(m.find(text).String(), new(Mask).hideURL)
	}
	return m.Text(text)
}

// Shapes gives the parts of a text that may be hidden for their looks alone. What the mask knows is hidden in them too.
func (m Mask) Shapes(text string) (parts []string) {
	shapes := (&cover{text: text}).shapes(true).hidden
	if shapes == nil {
		return nil
	}
	known := m.find(text)
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && shapes[end]; {
			end++
		}
		part := cover{text: text[start:end]}
		if known.hidden != nil {
			part.hidden = known.hidden[start:end]
		}
		if shown := part.String(); shown != "" && shown != Hidden {
			parts = append(parts, shown)
		}
	}
	return parts
}

// Matcher gives a test for the ways in which a text may have been shown: with any of its secrets hidden, or none. Another
// machine knows other secrets, and another release finds others.
func (m Mask) Matcher(text string) func(shown string) bool {
	found := Mask{values: slices.Concat(m.values, m.names), words: m.words}.find(text).shapes(true)
	return func(shown string) bool {
		if found.hidden == nil {
			return shown == text
		}
		reached := []int{0} // the lengths of shown that can stand for the text so far
		for i := 0; i < len(text) && len(reached) > 0; i++ {
			var next []int
			for _, at := range reached {
				if at < len(shown) && shown[at] == text[i] {
					next = append(next, at+1)
				}
				if found.hidden[i] && strings.HasPrefix(shown[at:], Hidden) {
					next = append(next, at+len(Hidden))
				}
				if found.hidden[i] && strings.HasSuffix(shown[:at], Hidden) {
					next = append(next, at)
				}
			}
			slices.Sort(next)
			reached = slices.Compact(next)
		}
		return slices.Contains(reached, len(shown))
	}
}
