package tray

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"mcptray/internal/sys/safetext"
)

// wrap breaks prose into rows. The last takes all that is left, and is cut when it is shown.
func wrap(text string, mostRows int) (rows []string) {
	for word := range strings.FieldsSeq(safetext.Line(text, (mostRows+1)*rowWidth)) {
		for piece := range slices.Chunk([]rune(word), rowWidth) { // a path may be longer than a row
			last := len(rows) - 1
			if last < 0 || len(rows) < mostRows && utf8.RuneCountInString(rows[last])+len(piece) >= rowWidth {
				rows = append(rows, string(piece))
			} else {
				rows[last] += " " + string(piece)
			}
		}
	}
	return rows
}

// lastRunes shortens a path from the left, since its end says most.
func lastRunes(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return "…" + string(runes[len(runes)-limit+1:])
	}
	return text
}

// A dialect is what draws the menu. Each has its own way to mark a shortcut in a label.
type dialect int

const (
	dbusMenu dialect = iota
	gnomeShell
	windowsMenu
	macMenu
)

var gnomeShortcut = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_[^_]`) })

// label gives the text to send, so that one line of it shows as it is.
func (d dialect) label(text string) string {
	text = safetext.Line(text, rowWidth)
	switch d {
	case dbusMenu:
		return strings.ReplaceAll(text, "_", "__")
	case windowsMenu:
		return strings.ReplaceAll(text, "&", "&&")
	case gnomeShell: // it drops the first underscore that another character follows, and no other
		if at := gnomeShortcut().FindStringIndex(text); at != nil {
			return text[:at[0]] + "_" + text[at[0]:]
		}
	}
	return text
}

// tooltipText fits Windows' buffer, and has nothing that a Linux panel could take for markup.
func tooltipText(text string) string {
	const windowsLimit = 127
	text = strings.NewReplacer("<", "‹", ">", "›", "&", "＆").Replace(safetext.Text(text))
	for limit := windowsLimit; len(utf16.Encode([]rune(text))) > windowsLimit; limit-- {
		text = safetext.Cut(text, limit)
	}
	return text
}
