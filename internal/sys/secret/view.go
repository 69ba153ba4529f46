package secret

import "strings"

// A view is a text as it reads once some spelling is undone. Secrets are sought in views, since a server may escape any
// mixture of their characters.
type view struct {
	text   string
	parent *view // nil for the text as it was written
	undo   decoder
	// origins has, for each byte, its spelling in the parent. It is made only once something is found.
	origins []span
}

type span struct{ start, end int }

// mostEscapings is how many spellings may lie on top of each other, as with a URL inside JSON inside a page.
const mostEscapings = 3

var escapes = []struct {
	lead string
	undo decoder
}{{"%", percentEscape}, {`\`, backslashEscape}, {"&", entity}}

// eachView gives the text as it is, and with its escapes undone in every order. The order matters, since
// a secret may itself hold what looks like an escape.
func eachView(text string, visit func(*view)) {
	seen := map[string]bool{text: true}
	level := []*view{{text: text}}
	for depth := 0; len(level) > 0; depth++ {
		var deeper []*view
		for _, v := range level {
			visit(v)
			for _, escape := range escapes {
				if depth == mostEscapings || !strings.Contains(v.text, escape.lead) {
					continue
				}
				if next := v.decode(escape.undo); !seen[next.text] {
					seen[next.text], deeper = true, append(deeper, next)
				}
			}
		}
		level = deeper
	}
}

func (v *view) decode(undo decoder) *view {
	text := make([]byte, 0, len(v.text))
	v.walk(undo, func(decoded string, _ span) { text = append(text, decoded...) })
	return &view{text: string(text), parent: v, undo: undo}
}

func (v *view) walk(undo decoder, take func(decoded string, spelling span)) {
	for at := 0; at < len(v.text); {
		decoded, width := undo(v.text[at:])
		if width == 0 {
			decoded, width = v.text[at:at+1], 1
		}
		take(decoded, span{at, at + width})
		at += width
	}
}

// written gives the place, in the text as it was written, of a part of the view.
func (v *view) written(start, end int) (int, int) {
	if v.parent == nil || start >= end {
		return start, end
	}
	if v.origins == nil {
		v.parent.walk(v.undo, func(decoded string, spelling span) {
			for range len(decoded) {
				v.origins = append(v.origins, spelling)
			}
		})
	}
	return v.parent.written(v.origins[start].start, v.origins[end-1].end)
}
