package launch

import (
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Quoting is a family of shells that read quotes alike.
type Quoting int

// The shells.
const (
	Unix    Quoting = iota // sh, bash, zsh and fish
	Windows                // PowerShell and cmd
)

// UserShell is the family that this system's users paste commands into.
func UserShell() Quoting {
	if runtime.GOOS == "windows" {
		return Windows
	}
	return Unix
}

// Join writes one command, for the user to paste, in which every word stays one literal argument. It gives ""
// if some word cannot be written so. A word that starts with a dash is still a flag to the program: that is the caller's care.
func (s Quoting) Join(words ...string) string {
	written := make([]string, len(words))
	for i, word := range words {
		switch {
		case !utf8.ValidString(word) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) }):
			return ""
		case s.isBare(word, i):
			written[i] = word
		case s == Unix:
			written[i] = "'" + unixEscapes.Replace(word) + "'"
		case word == "" || strings.ContainsAny(word, windowsSpecials) || strings.HasSuffix(word, `\`):
			return ""
		case i == 0:
			written[i] = `& "` + word + `"` // or PowerShell would only print it
		default:
			written[i] = `"` + word + `"`
		}
	}
	return strings.Join(written, " ")
}

// unixEscapes step outside the quotes for a backslash too, which fish reads as an escape inside them.
var unixEscapes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)

// windowsSpecials keep a meaning inside double quotes in one of the two shells, or in a .cmd launcher that PowerShell starts.
const windowsSpecials = "\"“”„$`%!^&|<>"

func (s Quoting) isBare(word string, position int) bool {
	punctuation := "_-./:"
	switch {
	case s == Windows:
		punctuation += `\`
	case position > 0 && !strings.HasPrefix(word, "="): // NAME=value in front is an assignment, and zsh expands =name
		punctuation += "=@+,"
	}
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	})
}
