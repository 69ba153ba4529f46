package secret

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A decoder reads the escape at the start of a text. A width of 0 means that there is none.
type decoder func(text string) (decoded string, width int)

// isSpacing is true of what wrapping adds, and of a plus, which may be a form's space.
func isSpacing(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' || r == '+' }

func dropSpacing(text string) (string, int) {
	if isSpacing(rune(text[0])) {
		return "", 1
	}
	return "", 0
}

func withoutSpacing(text string) string {
	return strings.Map(func(r rune) rune {
		if isSpacing(r) {
			return -1
		}
		return r
	}, text)
}

// foldCase gives the text in lower case, with every byte in its place.
func foldCase(text string) string {
	folded := []byte(text)
	for at, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[at:], lower)
		}
	}
	return string(folded)
}

func percentEscape(text string) (string, int) {
	if text[0] != '%' || len(text) < 3 {
		return "", 0
	}
	decoded, err := hex.DecodeString(text[1:3])
	if err != nil {
		return "", 0
	}
	return string(decoded), 3
}

// backslashEscape reads those of JSON, and of the string literals that Python and Go print.
func backslashEscape(text string) (string, int) {
	if text[0] != '\\' || len(text) < 2 {
		return "", 0
	}
	if strings.IndexByte(`/'"`, text[1]) >= 0 {
		return text[1:2], 2
	}
	if high, low := utf16Unit(text), utf16Unit(text[min(6, len(text)):]); utf16.DecodeRune(high, low) != utf8.RuneError {
		return string(utf16.DecodeRune(high, low)), 12
	}
	character, isRune, rest, err := strconv.UnquoteChar(text, 0)
	switch {
	case err != nil:
		return "", 0
	case isRune:
		return string(character), len(text) - len(rest)
	}
	return string([]byte{byte(character)}), len(text) - len(rest)
}

func utf16Unit(text string) rune {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit)
}

func entity(text string) (string, int) {
	const longest = len("&#x10FFFF;")
	if text[0] != '&' {
		return "", 0
	}
	written := text[:strings.IndexByte(text[:min(len(text), longest)], ';')+1]
	if decoded := html.UnescapeString(written); decoded != written {
		return decoded, len(written)
	}
	return "", 0
}

var toURLAlphabet = strings.NewReplacer("+", "-", "/", "_")

// encodings gives what is certain to appear when a secret is put into base64 or hex, alone or as part of something longer.
func encodings(secret string) (encoded []string) {
	for offset := range 3 {
		whole := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), secret...))
		// The characters at either end also hold bits of the neighbours.
		own := whole[(offset*8+5)/6 : (offset+len(secret))*8/6]
		encoded = append(encoded, withoutSpacing(own), toURLAlphabet.Replace(own))
	}
	inHex := hex.EncodeToString([]byte(secret))
	return append(encoded, inHex, strings.ToUpper(inHex))
}
