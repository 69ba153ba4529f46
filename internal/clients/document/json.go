package document

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"

	"mcptray/internal/health"
)

// parseJSON tries strict JSON first, which spares the usual file a copy. Blanking
// comments and trailing commas keeps every offset, so lines stay true.
func (d *Document) parseJSON(text []byte, keep Shape) *Error {
	var err *Error
	if d.Root, err = parseStrictJSON(text, keep); err == nil {
		return nil
	}
	blanked := jsonc.ToJSON(text)
	if d.Root, err = parseStrictJSON(blanked, keep); err == nil {
		d.Quirks = append(d.Quirks, blankedQuirks(text, blanked)...)
	}
	return err
}

// blankedQuirks tells from the differences what had to be blanked.
func blankedQuirks(text, blanked []byte) []FoundQuirk {
	var found []FoundQuirk
	var seen Quirk
	lines := builder{text: text}
	for at := 0; at < len(text); at++ {
		if text[at] == blanked[at] {
			continue
		}
		quirk, start := TrailingComma, at
		if text[at] == '/' {
			quirk, at = Comment, endOfComment(text, at)
		}
		if seen&quirk == 0 {
			seen |= quirk
			found = append(found, FoundQuirk{quirk, lines.lineAt(start)})
		}
	}
	return found
}

// endOfComment is the offset of the last byte of the comment that opens at start.
func endOfComment(text []byte, start int) int {
	closing := []byte("\n")
	if text[start+1] == '*' {
		closing = []byte("*/")
	}
	body, _, _ := bytes.Cut(text[start+2:], closing)
	return start + 1 + len(body) + len(closing)
}

type jsonParser struct {
	builder
	decoder *jsontext.Decoder
}

func parseStrictJSON(text []byte, keep Shape) (*Node, *Error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	// JavaScript takes repeated keys and halves of surrogate pairs, and clients write both.
	p := jsonParser{builder{text: text}, jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	root, err := p.value(keep, 0)
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, failure(p.lineAt(len(text)-len(rest)), health.CauseSecondDocument)
	}
	return root, nil
}

func (p *jsonParser) token() (token jsontext.Token, line int, _ *Error) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return token, 0, p.explain(err)
	}
	return token, p.lineAt(int(p.decoder.InputOffset())), nil
}

func (p *jsonParser) value(keep Shape, depth int) (*Node, *Error) {
	token, line, err := p.token()
	if err == nil {
		err = p.admit(line, depth)
	}
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return p.object(line, keep, depth)
	case '[':
		return p.array(line, keep[EachItem], depth)
	case '"':
		return &Node{Kind: String, Line: line, Text: token.String()}, nil
	case '0':
		return &Node{Kind: Number, Line: line, Text: token.String()}, nil
	case 't', 'f':
		return &Node{Kind: Bool, Line: line, Text: token.String()}, nil
	default:
		return &Node{Line: line}, nil
	}
}

func (p *jsonParser) object(line int, keep Shape, depth int) (*Node, *Error) {
	var fields []Field
	for p.decoder.PeekKind() != '}' {
		name, nameLine, err := p.token()
		if err != nil {
			return nil, err
		}
		field := Field{Key: name.String(), Line: nameLine}
		inner, wanted := keep[field.Key]
		if !wanted {
			inner, wanted = keep["*"]
		}
		if keep != nil && !wanted {
			if _, err := p.decoder.ReadValue(); err != nil {
				return nil, p.explain(err)
			}
			continue
		}
		if field.Value, err = p.value(inner, depth+1); err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	_, _, err := p.token()
	return NewMap(line, fields), err
}

func (p *jsonParser) array(line int, keep Shape, depth int) (*Node, *Error) {
	var items []*Node
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(keep, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, _, err := p.token()
	return NewList(line, items), err
}

func (p *jsonParser) explain(err error) *Error {
	var bad *jsontext.SyntacticError
	if errors.Is(err, io.ErrUnexpectedEOF) || !errors.As(err, &bad) {
		return failure(p.lineAt(len(bytes.TrimRight(p.text, " \t\r\n"))), health.CauseCutShort)
	}
	at := min(int(bad.ByteOffset), len(p.text)-1)
	if p.text[at] == '\\' {
		return failure(p.lineAt(at), health.CauseBackslash)
	}
	return syntaxError(p.lineAt(at), "JSON", bad.Err.Error())
}
