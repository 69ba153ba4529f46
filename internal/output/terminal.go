package output

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// A Terminal writes for people.
type Terminal struct {
	Out      io.Writer
	Language i18n.Language
	Colour   bool
}

// A style is an ANSI SGR code, such as a colour.
type style string

const (
	faint style = "2"
	bold  style = "1"
)

var stateStyles = map[health.State]style{health.OK: "32", health.Warn: "33", health.Dead: "31", health.Off: faint, health.Skipped: faint}

func (t Terminal) styled(s style, text string) string {
	if !t.Colour || s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Line prints one line. A closed pipe is the reader's choice, not an error to report.
func (t Terminal) Line(text string) { _, _ = fmt.Fprintln(t.Out, text) }

type cell struct {
	text  string
	style style
	right bool
}

// A row is aligned cells, and lines to print under it.
type row struct {
	cells []cell
	below []string
}

func (t Terminal) grid(rows []row) {
	var widths []int
	for _, r := range rows {
		for i, c := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(c.text))
		}
	}
	var out strings.Builder
	for _, r := range rows {
		parts := make([]string, len(r.cells))
		for i, c := range r.cells {
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(c.text))
			if parts[i] = t.styled(c.style, c.text) + padding; c.right {
				parts[i] = padding + t.styled(c.style, c.text)
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(parts, "  "), " ") + "\n")
		for _, line := range r.below {
			out.WriteString("    " + t.styled(faint, line) + "\n")
		}
	}
	_, _ = io.WriteString(t.Out, out.String())
}

func (t Terminal) hint(text string) []string {
	if text == "" {
		return nil
	}
	return []string{t.Language.Say(i18n.Hint, "hint", text)}
}

// Problems prints what is wrong with files.
func (t Terminal) Problems(s *health.Snapshot) {
	for _, problem := range s.Problems {
		t.problem("", problem)
	}
}

func (t Terminal) problem(prefix string, p health.Problem) {
	text := prefix + t.styled(stateStyles[health.Warn], i18n.Mark(health.Warn)) + " " + i18n.Path(p.File) + ": " + t.Language.Problem(p)
	t.grid([]row{{cells: []cell{{text: text}}, below: t.hint(t.Language.Hint(p.Reason))}})
}

// LookedIn says where configs were looked for.
func (t Terminal) LookedIn(s *health.Snapshot) {
	t.Line(t.Language.Say(i18n.LookedIn) + ":")
	for _, place := range s.Searched {
		t.Line("  " + i18n.Path(place.File))
	}
}

// NoServers says where mcptray looked and how to add a server, if it found nothing.
func (t Terminal) NoServers(s *health.Snapshot) {
	if !s.FoundNothing() {
		return
	}
	t.Line(t.Language.Say(i18n.NoServers) + ".")
	t.LookedIn(s)
	t.Line(t.Language.Say(i18n.HowToAdd))
}

// IsTerminal reports whether a person is likely to read the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// supportsEscapes reports whether colour and cursor codes will be understood.
func supportsEscapes(file *os.File) bool {
	return IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// ShowProgress counts finished checks on a terminal, and is silent anywhere else.
func ShowProgress(language i18n.Language, total int) (step, finish func()) {
	if !supportsEscapes(os.Stderr) {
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
	return Terminal{Out: file, Language: language, Colour: os.Getenv("NO_COLOR") == "" && supportsEscapes(file)}
}

// Complain writes a message of mcptray's own to stderr.
func Complain(message string) {
	_, _ = fmt.Fprintln(os.Stderr, "mcptray: "+safetext.Text(message))
}
