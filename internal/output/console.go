package output

import (
	"fmt"
	"os"
	"sync"

	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"

	"golang.org/x/term"
)

// IsTerminal reports whether a person is likely to read the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// takesEscapes reports whether colour and cursor codes will be understood.
func takesEscapes(file *os.File) bool {
	return IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// ShowProgress counts finished checks on a terminal, and is silent anywhere else.
func ShowProgress(language i18n.Language, total int) (step, finish func()) {
	if !takesEscapes(os.Stderr) {
		return func() {}, func() {}
	}
	var counting sync.Mutex
	label, done := language.Say(i18n.Checking), -1
	step = func() {
		counting.Lock()
		defer counting.Unlock()
		done++
		_, _ = fmt.Fprintf(os.Stderr, "\r%s %d/%d", label, done, total)
	}
	step()
	return step, func() { _, _ = fmt.Fprint(os.Stderr, "\r\x1b[K") }
}

// To gives a Terminal that colours its text if the file can show that.
func To(file *os.File, language i18n.Language) Terminal {
	return Terminal{Out: file, Language: language, Colour: os.Getenv("NO_COLOR") == "" && takesEscapes(file)}
}

// Complain writes a message of mcptray's own to stderr.
func Complain(message string) {
	_, _ = fmt.Fprintln(os.Stderr, "mcptray: "+safetext.Text(message))
}
