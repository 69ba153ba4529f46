package clients

import (
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// A resolver gives the value of a reference that it knows.
type resolver func(reference string) (value string, known bool)

// mostFilledBytes is more than a system lets a command line hold. It keeps a long value
// that is named many times from filling the memory.
const mostFilledBytes = 2 << 20

// fill replaces references throughout the entry, before the client's usual variables are read.
func (d *draft) fill(b brackets, resolve resolver) {
	resolve = d.bounded(resolve)
	d.node = mapTexts(d.node, func(text string) string { return b.replace(text, resolve) })
}

func (d *draft) bounded(resolve resolver) resolver {
	filled := 0
	return func(reference string) (string, bool) {
		if filled > mostFilledBytes {
			return "", false
		}
		value, known := resolve(reference)
		filled += len(value)
		if filled > mostFilledBytes {
			d.skip(health.CauseClientValue, "${…}")
		}
		return value, known
	}
}

// noteSecret keeps a value out of every output if its name or shape calls for that.
func (d *draft) noteSecret(name, value string) {
	if secret.InVariable(name, value) {
		d.Secrets = append(d.Secrets, value)
	}
}

// mapTexts copies a tree with each string that may hold a reference changed.
func mapTexts(n *document.Node, change func(string) string) *document.Node {
	switch {
	case n.Is(document.String) && strings.Contains(n.Text, "$"):
		return textNode(n.Line, change(n.Text))
	case n.Is(document.List):
		items := make([]*document.Node, len(n.Items()))
		for i, item := range n.Items() {
			items[i] = mapTexts(item, change)
		}
		return document.NewList(n.Line, items)
	case n.Is(document.Map):
		fields := make([]document.Field, len(n.Fields()))
		for i, field := range n.Fields() {
			fields[i] = document.Field{Key: field.Key, Line: field.Line, Value: mapTexts(field.Value, change)}
		}
		return document.NewMap(n.Line, fields)
	}
	return n
}

func textNode(line int, text string) *document.Node {
	return &document.Node{Kind: document.String, Line: line, Text: text}
}

// withField copies a map with one member replaced whole. A nil value leaves the map as it is.
func withField(n *document.Node, key string, value *document.Node) *document.Node {
	if !n.Is(document.Map) || value == nil {
		return n
	}
	fields := append([]document.Field{}, n.Fields()...)
	return document.NewMap(n.Line, append(fields, document.Field{Key: key, Line: value.Line, Value: value}))
}

// matchesWildcards takes * for any text and ? for any one character.
func matchesWildcards(pattern, text string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}

// sameValue compares two trees, whatever their lines and the order of their keys.
func sameValue(a, b *document.Node) bool {
	differs := func(f document.Field) bool { return !sameValue(f.Value, b.Get(f.Key)) }
	return a.Scalar() == b.Scalar() && slices.EqualFunc(a.Items(), b.Items(), sameValue) &&
		len(a.Fields()) == len(b.Fields()) && !slices.ContainsFunc(a.Fields(), differs)
}
