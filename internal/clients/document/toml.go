package document

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlParser builds the tree from go-toml's syntax nodes, the only part of that
// library which has both the order of keys and their lines.
type tomlParser struct {
	builder
	children map[tomlSlot]*Node
}

type tomlSlot struct {
	table *Node
	key   string
}

// A tomlPlace is a node with its depth in the tree.
type tomlPlace struct {
	*Node
	depth int
}

func parseTOML(text []byte) (*Node, *Error) {
	p := tomlParser{builder{text: text}, map[tomlSlot]*Node{}}
	root := tomlPlace{Node: &Node{Kind: Map, Line: 1}}
	table := root
	var syntax unstable.Parser
	for syntax.Reset(text); syntax.NextExpression(); {
		var err *Error
		if expression := syntax.Expression(); expression.Kind == unstable.KeyValue {
			err = p.assign(table, expression)
		} else {
			table, err = p.openTable(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	// The decoder repeats any syntax error, and adds the rules against redefinition.
	if err := toml.Unmarshal(text, &struct{}{}); err != nil {
		line := 0
		if located := (*toml.DecodeError)(nil); errors.As(err, &located) {
			line, _ = located.Position()
		}
		return nil, syntaxError(line, "TOML", strings.ReplaceAll(err.Error(), "toml: ", ""))
	}
	return root.Node, nil
}

// descend follows a dotted key, making tables on the way.
func (p *tomlParser) descend(at tomlPlace, keys unstable.Iterator) (tomlPlace, *Error) {
	for keys.Next() {
		if len(at.items) > 0 { // an array of tables stands for its latest one
			at.Node = at.items[len(at.items)-1]
		}
		slot := tomlSlot{at.Node, string(keys.Node().Data)}
		line := p.lineAt(int(keys.Node().Raw.Offset))
		if err := p.admit(line, at.depth+1); err != nil {
			return at, err
		}
		child := p.children[slot]
		if child == nil {
			child = &Node{Kind: Map, Line: line}
			p.children[slot] = child
			at.fields = append(at.fields, Field{slot.key, line, child})
		}
		at = tomlPlace{child, at.depth + 1}
	}
	return at, nil
}

func (p *tomlParser) openTable(root tomlPlace, header *unstable.Node) (tomlPlace, *Error) {
	at, err := p.descend(root, header.Key())
	if err != nil || header.Kind != unstable.ArrayTable {
		return at, err
	}
	table := &Node{Kind: Map, Line: p.lineAt(p.offset)}
	at.Kind, at.items = List, append(at.items, table)
	return tomlPlace{table, at.depth + 1}, nil
}

func (p *tomlParser) assign(table tomlPlace, pair *unstable.Node) *Error {
	at, err := p.descend(table, pair.Key())
	if err != nil {
		return err
	}
	return p.fill(at, pair.Value())
}

func (p *tomlParser) fill(at tomlPlace, value *unstable.Node) *Error {
	switch value.Kind {
	case unstable.InlineTable:
		at.Kind = Map
		for pairs := value.Children(); pairs.Next(); {
			if err := p.assign(at, pairs.Node()); err != nil {
				return err
			}
		}
	case unstable.Array:
		at.Kind = List
		for elements := value.Children(); elements.Next(); {
			item := tomlPlace{&Node{Line: at.Line}, at.depth + 1}
			at.items = append(at.items, item.Node)
			if err := p.admit(item.Line, item.depth); err != nil {
				return err
			}
			if err := p.fill(item, elements.Node()); err != nil {
				return err
			}
		}
	case unstable.Bool:
		at.Kind, at.Text = Bool, string(value.Data)
	case unstable.Integer, unstable.Float:
		at.Kind, at.Text = Number, strings.ReplaceAll(string(value.Data), "_", "")
	default:
		at.Kind, at.Text = String, string(value.Data)
	}
	return nil
}
