package document

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"mcptray/internal/health"
)

// parseYAML reads the dialect of js-yaml's JSON schema, which DSH uses and Goose's
// parser is close to: yes, no and dates are strings, and << is an ordinary key.
func parseYAML(text []byte) (*Node, *Error) {
	first, second, err := decodeYAML(text)
	switch {
	case err != nil:
		return nil, explainYAML(text, err)
	case second != nil:
		return nil, failure(second.Line, health.CauseSecondDocument)
	case first == nil:
		return nil, nil
	}
	var p yamlParser
	root, problem := p.value(first.Content[0], 0)
	if root.Is(Null) {
		return nil, problem
	}
	return root, problem
}

func decodeYAML(text []byte) (first, second *yaml.Node, _ error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents [2]*yaml.Node
	for i := range documents {
		next := new(yaml.Node)
		if err := decoder.Decode(next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		documents[i] = next
	}
	return documents[0], documents[1], nil
}

// A yamlParser writes aliases out, so the builder's limits also stop alias bombs and
// an anchor that holds itself.
type yamlParser struct{ builder }

func (p *yamlParser) value(n *yaml.Node, depth int) (*Node, *Error) {
	if err := p.admit(n.Line, depth); err != nil {
		return nil, err
	}
	if n.Kind == yaml.AliasNode {
		return p.value(n.Alias, depth)
	}
	if n.Kind == yaml.ScalarNode {
		return yamlScalar(n)
	}
	if n.Tag != "!!map" && n.Tag != "!!seq" {
		return nil, failure(n.Line, health.CauseYAMLTag)
	}
	children := make([]*Node, len(n.Content))
	for i, child := range n.Content {
		var err *Error
		if children[i], err = p.value(child, depth+1); err != nil {
			return nil, err
		}
	}
	if n.Kind == yaml.SequenceNode {
		return NewList(n.Line, children), nil
	}
	return yamlMap(n.Line, children)
}

func yamlMap(line int, keysAndValues []*Node) (*Node, *Error) {
	fields := make([]Field, 0, len(keysAndValues)/2)
	seen := make(map[string]bool, cap(fields))
	for i := 0; i < len(keysAndValues); i += 2 {
		key := keysAndValues[i]
		if seen[key.Text] {
			return nil, &Error{Line: key.Line, Reason: health.CauseDuplicateKey.With(key.Text)}
		}
		seen[key.Text] = true
		fields = append(fields, Field{key.Text, key.Line, keysAndValues[i+1]})
	}
	return &Node{Kind: Map, Line: line, fields: fields}, nil
}

func yamlScalar(n *yaml.Node) (*Node, *Error) {
	scalar := &Node{Kind: String, Line: n.Line, Text: n.Value}
	if n.Style&yaml.TaggedStyle == 0 {
		if n.Style == 0 { // neither quoted nor a block
			typePlain(scalar)
		}
		return scalar, nil
	}
	switch n.Tag {
	case "!!str":
	case "!!js":
		scalar.Kind = Script
	case "!!null", "!!bool", "!!int", "!!float":
		typePlain(scalar)
	default:
		return nil, failure(n.Line, health.CauseYAMLTag)
	}
	return scalar, nil
}

var yamlNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?(0b[01]+|0o[0-7]+|0x[0-9a-fA-F]+|\.(inf|Inf|INF))|` +
		`([-+]?[0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|\.(nan|NaN|NAN))$`)
})

func typePlain(n *Node) {
	switch n.Text {
	case "", "~", "null", "Null", "NULL":
		n.Kind = Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		n.Kind, n.Text = Bool, strings.ToLower(n.Text)
	default:
		if yamlNumber().MatchString(n.Text) {
			n.Kind = Number
		}
	}
}
