package read

import (
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
	"mcptray/internal/sys/secret"
)

// A Resolver gives the value of a reference that it knows.
type Resolver func(reference string) (value string, known bool)

// mostFilledBytes is more than a system lets a command line hold. It keeps a long value
// that is named many times from filling the memory.
const mostFilledBytes = 2 << 20

// Fill replaces references throughout the entry, before the client's usual variables are read.
func (d *Draft) Fill(b Brackets, resolve Resolver) {
	resolve = d.Bounded(resolve)
	d.Node = MapTexts(d.Node, func(text string) string { return b.Replace(text, resolve) })
}

// Bounded gives up on the entry once resolve has given mostFilledBytes.
func (d *Draft) Bounded(resolve Resolver) Resolver {
	filled := 0
	return func(reference string) (string, bool) {
		if filled > mostFilledBytes {
			return "", false
		}
		value, known := resolve(reference)
		filled += len(value)
		if filled > mostFilledBytes {
			d.Skip(health.CauseClientValue, "${…}")
		}
		return value, known
	}
}

// NoteSecret keeps a value out of every output if its name or shape calls for that.
func (d *Draft) NoteSecret(name, value string) {
	if secret.InVariable(name, value) {
		d.Secrets = append(d.Secrets, value)
	}
}

// MapTexts copies a tree with each string that may hold a reference changed.
func MapTexts(n *document.Node, change func(string) string) *document.Node {
	switch {
	case n.Is(document.String) && strings.Contains(n.Text, "$"):
		return TextNode(n.Line, change(n.Text))
	case n.Is(document.List):
		items := make([]*document.Node, len(n.Items()))
		for i, item := range n.Items() {
			items[i] = MapTexts(item, change)
		}
		return document.NewList(n.Line, items)
	case n.Is(document.Map):
		fields := make([]document.Field, len(n.Fields()))
		for i, field := range n.Fields() {
			fields[i] = document.Field{Key: field.Key, Line: field.Line, Value: MapTexts(field.Value, change)}
		}
		return document.NewMap(n.Line, fields)
	}
	return n
}

// TextNode makes a string value.
func TextNode(line int, text string) *document.Node {
	return &document.Node{Kind: document.String, Line: line, Text: text}
}

// WithField copies a map with one member replaced whole. A nil value leaves the map as it is.
func WithField(n *document.Node, key string, value *document.Node) *document.Node {
	if !n.Is(document.Map) || value == nil {
		return n
	}
	fields := append([]document.Field{}, n.Fields()...)
	return document.NewMap(n.Line, append(fields, document.Field{Key: key, Line: value.Line, Value: value}))
}
