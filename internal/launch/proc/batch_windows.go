package proc

import (
	"errors"
	"regexp"
	"strings"
)

// percentVariable holds "%". cmd.exe has no escape for that sign on a command line,
// but it does not expand what an expansion gave.
const percentVariable = "MCPTRAY_PERCENT"

var (
	plainArgument     = regexp.MustCompile(`^[\w@./:\\+-]+$`)
	errLineBreakInArg = errors.New("an argument with a line break cannot be passed to a .cmd file")
)

// batchCommandLine runs a .cmd shim such as npx so that no argument becomes a command,
// also when the shim passes %* on.
func batchCommandLine(path string, args []string) (string, error) {
	var line batchLine
	line.toggle()
	line.write(path)
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n") {
			return "", errLineBreakInArg
		}
		if line.quotedForProgram {
			line.toggle()
		}
		line.WriteByte(' ')
		if !plainArgument.MatchString(arg) {
			line.toggle()
		}
		line.write(arg)
	}
	if line.quotedForCmd { // or the rest of the shim's line would be read inside out
		line.toggle()
	}
	return `cmd.exe /d /v:off /s /c "` + line.String() + `"`, nil
}

// A batchLine has two readers. cmd.exe needs its operators inside quotes, and the program
// its spaces. After \" they disagree on what is inside, and "" is no way out, since
// Go programs read that differently from C ones.
type batchLine struct {
	strings.Builder
	quotedForCmd, quotedForProgram bool
}

func (l *batchLine) write(word string) {
	for _, r := range word {
		if strings.ContainsRune("&|<>^()", r) && !l.quotedForCmd || strings.ContainsRune(" \t", r) && !l.quotedForProgram {
			l.toggle()
		}
		switch r {
		case '"':
			l.quote(`\"`)
		case '%':
			l.WriteString("%" + percentVariable + "%")
		default:
			l.WriteRune(r)
		}
	}
}

// toggle adds a quote that both readers act on.
func (l *batchLine) toggle() {
	l.quote(`"`)
	l.quotedForProgram = !l.quotedForProgram
}

// quote doubles the backslashes before it, which would otherwise escape it.
func (l *batchLine) quote(mark string) {
	text := l.String()
	l.WriteString(text[len(strings.TrimRight(text, `\`)):] + mark)
	l.quotedForCmd = !l.quotedForCmd
}
