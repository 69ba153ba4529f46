package diagnose

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"slices"

	"mcptray/internal/check"
	"mcptray/internal/health"
)

// A tool is one under test. Its schema is decoded once, and only if a rule looks at it.
type tool struct {
	check.Tool
	client  string // the title of the one that would load it
	decoded schema
}

// A schema is a JSON Schema, whose keywords hold JSON of any shape.
type schema map[string]any

func (t *tool) input() schema {
	if t.decoded == nil {
		var definition struct {
			InputSchema schema `json:"inputSchema"`
		}
		_ = json.Unmarshal(t.Definition, &definition) // a schema that is no object is a flaw of its own
		t.decoded = definition.InputSchema
	}
	return t.decoded
}

// fault names the tool, and the part of it that is at fault.
func (t *tool) fault(cause health.Cause, part string) health.Reason {
	return cause.With(t.Name+" ("+part+")", t.client)
}

// faultWhere names the first parameter with a faulty schema anywhere in it.
func (t *tool) faultWhere(cause health.Cause, faulty func(schema) bool) health.Reason {
	if parameter, found := t.input().find(faulty); found {
		return t.fault(cause, cmp.Or(parameter, "inputSchema"))
	}
	return health.Reason{}
}

func (s schema) has(keyword string) bool { return s[keyword] != nil }

func (s schema) properties() iter.Seq2[string, schema] { return s.members("properties") }

// members goes through a keyword's named schemas in a stable order, so that a verdict does not change by itself.
func (s schema) members(keyword string) iter.Seq2[string, schema] {
	return func(yield func(string, schema) bool) {
		named, _ := s[keyword].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(named)) {
			member, _ := named[name].(map[string]any)
			if !yield(name, member) {
				return
			}
		}
	}
}

// nestingKeywords hold a schema, or a list of them. $defs is left out, as VS Code does not look there.
var nestingKeywords = []string{"items", "additionalProperties", "anyOf", "allOf", "oneOf", "not", "if", "then", "else", "contains"}

// find looks through a schema and all within it, and gives the outermost property that leads to a match.
func (s schema) find(matches func(schema) bool) (property string, found bool) {
	if len(s) == 0 || matches(s) {
		return "", len(s) > 0
	}
	for _, keyword := range []string{"properties", "patternProperties"} {
		for name, member := range s.members(keyword) {
			if _, found := member.find(matches); found {
				return name, true
			}
		}
	}
	for _, keyword := range nestingKeywords {
		nested, isList := s[keyword].([]any)
		if !isList {
			nested = []any{s[keyword]}
		}
		for _, item := range nested {
			inner, _ := item.(map[string]any)
			if property, found := schema(inner).find(matches); found {
				return property, true
			}
		}
	}
	return "", false
}
