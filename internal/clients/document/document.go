package document

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcptray/internal/health"
)

// Limits on one tree, with YAML aliases counted as if written out.
const (
	MaxDepth  = 100
	MaxValues = 1_000_000
)

// Syntax is a file format.
type Syntax uint8

// The syntaxes. Any picks JSON, TOML or YAML by the look of the text.
const (
	JSON Syntax = iota // with comments and trailing commas
	TOML
	YAML
	Dotenv
	Plain // the whole text as one String
	Any
)

// A Quirk is a way of saving a file that mcptray reads and some clients do not.
// Quirks combine as bits.
type Quirk uint8

// The quirks.
const (
	BOM Quirk = 1 << iota
	UTF16
	Comment
	TrailingComma
	NotUTF8
)

// A FoundQuirk is the first place of a quirk.
type FoundQuirk struct {
	Quirk Quirk
	Line  int
}

// A Document is a parsed file.
type Document struct {
	Root   *Node // nil if there is nothing but space and comments
	Syntax Syntax
	Quirks []FoundQuirk
}

// An Error says where and why a text cannot be parsed.
type Error struct {
	Line   int // 0 if it has none
	Reason health.Reason
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Reason) }

func failure(line int, cause health.Cause) *Error {
	return &Error{Line: line, Reason: health.Reason{Cause: cause}}
}

func syntaxError(line int, syntax, text string) *Error {
	return &Error{Line: line, Reason: health.CauseSyntax.With(syntax).Quoting(text)}
}

// A Shape names the keys of a JSON object that are worth keeping, each with the shape
// of its value. "*" stands for every other key, and a nil Shape keeps everything.
type Shape map[string]Shape

// EachItem is the key in a Shape for the items of an array.
const EachItem = "[]"

// Parse reads a file's bytes. The tree holds no reference to them.
func Parse(data []byte, syntax Syntax, keep Shape) (*Document, *Error) {
	doc := &Document{Syntax: syntax}
	text := doc.decode(data)
	if syntax == Any {
		doc.Syntax = sniff(text)
	}
	var err *Error
	switch doc.Syntax {
	case TOML:
		doc.Root, err = parseTOML(text)
	case YAML:
		doc.Root, err = parseYAML(text)
	case Dotenv:
		doc.Root = parseDotenv(string(text))
	case Plain:
		doc.Root = &Node{Kind: String, Line: 1, Text: string(text)}
	default:
		err = doc.parseJSON(text, keep)
	}
	if line := firstNonText(text); line > 0 {
		if err != nil {
			return nil, failure(line, health.CauseEncoding)
		}
		doc.Quirks = append(doc.Quirks, FoundQuirk{NotUTF8, line})
	}
	if err != nil {
		return nil, explainPasted(text, doc.Syntax, err)
	}
	return doc, nil
}

// decode follows a byte order mark. Without one, a large file is not even copied.
func (d *Document) decode(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		d.Quirks = append(d.Quirks, FoundQuirk{BOM, 1})
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		d.Quirks = append(d.Quirks, FoundQuirk{UTF16, 1})
	default:
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	return text
}

// firstNonText is the first line that is not UTF-8 text, or 0.
func firstNonText(text []byte) int {
	isText := func(b []byte) bool { return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 }
	if isText(text) {
		return 0
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !isText(line) {
			break
		}
	}
	return number
}

var tomlOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[\[?\s*[A-Za-z_'"]|[\w.'" -]+=)`)
})

// sniff judges by the first line that is not a # comment.
func sniff(text []byte) Syntax {
	for line := range bytes.Lines(text) {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0 || line[0] == '#':
		case line[0] == '{' || line[0] == '/':
			return JSON
		case line[0] != '-' && tomlOpening().Match(line):
			return TOML
		case line[0] == '"': // a JSON fragment pasted without its braces
			return JSON
		default:
			return YAML
		}
	}
	return YAML
}

// A builder holds what every parser needs: line numbers and the limits.
type builder struct {
	text     []byte
	offset   int
	newlines int // before offset
	values   int
}

// lineAt counts from the previous call's offset, so a whole parse stays linear.
func (b *builder) lineAt(offset int) int {
	offset = min(offset, len(b.text))
	if offset < b.offset {
		b.newlines -= bytes.Count(b.text[offset:b.offset], []byte{'\n'})
	} else {
		b.newlines += bytes.Count(b.text[b.offset:offset], []byte{'\n'})
	}
	b.offset = offset
	return b.newlines + 1
}

// admit counts one more value against the limits.
func (b *builder) admit(line, depth int) *Error {
	b.values++
	switch {
	case depth > MaxDepth:
		return &Error{Line: line, Reason: health.CauseTooDeep.With(MaxDepth)}
	case b.values > MaxValues:
		return &Error{Line: line, Reason: health.CauseTooManyValues.With(MaxValues)}
	}
	return nil
}
