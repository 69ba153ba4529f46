// Package safetext makes untrusted text safe to show: valid UTF-8 with no escape
// sequences, control characters or direction overrides, and of bounded length.
package safetext

import (
	"regexp"
	"strings"
	"unicode"
)

// Hidden stands in for a secret.
const Hidden = "***"

var colourCode = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// Text keeps line breaks and tabs.
func Text(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return -1
		}
		return r // Map itself turns a bad byte into U+FFFD
	}, text)
}

// Line gives one line of at most limit characters.
func Line(text string, limit int) string {
	return Cut(strings.Join(strings.Fields(Text(text)), " "), limit)
}

// Cut keeps at most limit characters, the last being an ellipsis if any were lost.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, end := 0, 0
	for offset := range text {
		if count++; count == limit {
			end = offset
		} else if count > limit {
			return text[:end] + "…"
		}
	}
	return text
}
