package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A cover marks the bytes of a text that are to be hidden. Every secret is found before any is replaced: two may overlap,
// and replacing one would leave the rest of the other showing.
type cover struct {
	text   string
	hidden []bool // nil until something is found
}

func (c *cover) mark(start, end int) {
	if start >= end {
		return
	}
	if c.hidden == nil {
		c.hidden = make([]bool, len(c.text))
	}
	for start > 0 && !utf8.RuneStart(c.text[start]) {
		start--
	}
	for i := start; i < len(c.text) && (i < end || !utf8.RuneStart(c.text[i])); i++ {
		c.hidden[i] = true
	}
}

func (c *cover) String() string {
	if c.hidden == nil {
		return c.text
	}
	var shown strings.Builder
	for i, isHidden := range c.hidden {
		if !isHidden {
			shown.WriteByte(c.text[i])
		} else if i == 0 || !c.hidden[i-1] {
			shown.WriteString(Hidden)
		}
	}
	return shown.String()
}

// each calls found with the start of every occurrence, overlapping ones included.
func each(text, part string, found func(at int)) {
	for from := 0; part != ""; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return
		}
		from += at
		found(from)
	}
}

func (c *cover) exactly(secret string) {
	each(c.text, secret, func(at int) { c.mark(at, at+len(secret)) })
}

// shapes hides what is a secret by its looks, in any spelling.
func (c *cover) shapes(doubtful bool) *cover {
	eachView(c.text, func(v *view) {
		eachShape(v.text, doubtful, func(start, end int) { c.mark(v.written(start, end)) })
	})
	return c
}

// word hides a secret only where it is no part of a longer word.
func (c *cover) word(v *view, secret string) {
	isInWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	each(v.text, secret, func(at int) {
		if end := at + len(secret); !isInWord(utf8.DecodeLastRuneInString(v.text[:at])) && !isInWord(utf8.DecodeRuneInString(v.text[end:])) {
			c.mark(v.written(at, end))
		}
	})
}

// A piece of a secret gives it away from longPiece bytes on. A shorter one is hidden only if it cannot be an ordinary word.
const (
	shortestPiece = 6
	jumbledPiece  = 8
	longPiece     = 12
)

// spelt hides a secret that a view holds whole, and the pieces of one that was cut short or broken up, but for the names in it.
func (c *cover) spelt(v *view, secret string, names []string) {
	// Every piece holds one of these blocks.
	const block, stride = 4, 3
	divisible := !strings.Contains(secret, "://") // most of an address is no secret, and its password is one of its own
	for offset := 0; offset+block <= len(secret); offset += stride {
		done := 0
		each(v.text, secret[offset:offset+block], func(at int) {
			if at+block <= done {
				return
			}
			start, end := widen(v.text, secret, at, offset)
			inName := func(name string) bool { return strings.Contains(name, v.text[start:end]) }
			if end-start == len(secret) || divisible && isTelling(v.text, start, end) && !slices.ContainsFunc(names, inName) {
				c.mark(v.written(start, end))
				done = end
			}
		})
	}
}

// widen gives the longest run around text[at] that agrees with the secret around secret[offset].
func widen(text, secret string, at, offset int) (start, end int) {
	shift := at - offset
	start, end = at, at
	for start > 0 && start > shift && text[start-1] == secret[start-1-shift] {
		start--
	}
	for end < len(text) && end-shift < len(secret) && text[end] == secret[end-shift] {
		end++
	}
	return start, end
}

func isTelling(text string, start, end int) bool {
	piece := text[start:end]
	switch {
	case len(piece) < shortestPiece:
		return false
	case utf8.RuneCountInString(piece) >= longPiece:
		return true
	case len(piece) >= jumbledPiece && strings.ContainsAny(piece[1:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
		return true
	}
	for _, ellipsis := range []string{"...", "…", "**"} {
		if strings.HasPrefix(text[end:], ellipsis) || strings.HasSuffix(text[:start], ellipsis) {
			return true
		}
	}
	return false
}

// encoded hides the whole run of base64 or hex around a secret's encoding, whose edges hold bits of it.
func (c *cover) encoded(v *view, encoding string) {
	const enough = 16 // so that one which is cut short is found too
	if len(encoding) < shortestPiece {
		return
	}
	isDigit := func(at int) bool {
		return at >= 0 && at < len(c.text) && strings.IndexByte(base64Digits, c.text[at]) >= 0
	}
	each(v.text, encoding[:min(len(encoding), enough)], func(at int) {
		_, last := widen(v.text, encoding, at, 0)
		start, end := v.written(at, last)
		for isDigit(start - 1) {
			start--
		}
		for isDigit(end) || end < len(c.text) && c.text[end] == '=' {
			end++
		}
		c.mark(start, end)
	})
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
