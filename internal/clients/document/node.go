// Package document parses JSON, TOML, YAML and .env files into one kind of tree that
// remembers lines. Its errors never quote a value, which might be a secret.
package document

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Kind is the type of a Node.
type Kind uint8

// The kinds. Script is the source of a YAML !!js scalar.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	Script
)

// A Node is one value. Trees are shared between loads, so they are read-only. Every
// method takes a nil Node as a null, which lets lookups chain.
type Node struct {
	Kind   Kind
	Line   int
	Text   string // of a scalar; "true" or "false" for a Bool
	items  []*Node
	fields []Field
}

// A Field is a member of a Map. Keys are unique and keep the file's order.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

// NewList returns a List of items.
func NewList(line int, items []*Node) *Node { return &Node{Kind: List, Line: line, items: items} }

// NewMap returns a Map of fields, which it takes over. A repeated key keeps its first
// place and its last value, as in JavaScript.
func NewMap(line int, fields []Field) *Node {
	places := make(map[string]int, len(fields))
	unique := fields[:0]
	for _, field := range fields {
		if at, seen := places[field.Key]; seen {
			unique[at] = field
			continue
		}
		places[field.Key] = len(unique)
		unique = append(unique, field)
	}
	return &Node{Kind: Map, Line: line, fields: unique}
}

// Is reports whether n is of the given kind.
func (n *Node) Is(kind Kind) bool {
	if n == nil {
		return kind == Null
	}
	return n.Kind == kind
}

// Get follows keys through nested maps, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		fields := n.Fields()
		at := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })
		if at < 0 {
			return nil
		}
		n = fields[at].Value
	}
	return n
}

// Has reports whether key is there and not null.
func (n *Node) Has(key string) bool { return !n.Get(key).Is(Null) }

// Fields are the members of a Map.
func (n *Node) Fields() []Field {
	if n == nil {
		return nil
	}
	return n.fields
}

// Items are the elements of a List.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.items
}

// IsScalar reports whether n is a string, a number or a boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Scalar is the text of a string, number or boolean, and "" for anything else.
func (n *Node) Scalar() string {
	if !n.IsScalar() {
		return ""
	}
	return n.Text
}

// Scalars are the texts of a List's scalar elements.
func (n *Node) Scalars() []string {
	var texts []string
	for _, item := range n.Items() {
		if item.IsScalar() {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// IsTrue reports whether n is the boolean true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether n is the boolean false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && n.Text == "false" }

// Float is the value of a Number, and 0 for anything else.
func (n *Node) Float() float64 {
	if !n.Is(Number) {
		return 0
	}
	if value, err := strconv.ParseFloat(n.Text, 64); err == nil {
		return value
	}
	whole, _ := strconv.ParseInt(n.Text, 0, 64) // hexadecimal, octal or binary
	return float64(whole)
}

// Plain gives a value for encoding/json. What JSON has no form for becomes a value that it refuses.
func (n *Node) Plain() any {
	switch {
	case n.Is(Null):
		return nil
	case n.Is(Bool):
		return n.IsTrue()
	case n.Is(String):
		return n.Text
	case n.Is(List):
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, item.Plain())
		}
		return items
	case n.Is(Map):
		members := map[string]any{}
		for _, member := range n.Fields() {
			members[member.Key] = member.Value.Plain()
		}
		return members
	case n.Is(Number):
		// As written, so that a long id keeps its digits. One that JSON cannot spell, such as 007, is refused and not guessed at.
		return json.Number(n.Text)
	}
	return json.RawMessage{}
}

// Merge lays over on base. Maps merge key by key; anything else replaces.
func Merge(base, over *Node) *Node {
	if !base.Is(Map) || !over.Is(Map) {
		return over
	}
	under := make(map[string]*Node, len(base.fields))
	for _, field := range base.fields {
		under[field.Key] = field.Value
	}
	fields := slices.Clone(base.fields)
	for _, field := range over.fields {
		field.Value = Merge(under[field.Key], field.Value)
		fields = append(fields, field)
	}
	return NewMap(over.Line, fields)
}
