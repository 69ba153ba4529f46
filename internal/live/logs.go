package live

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
)

// A logbook is a client's log about one server.
type logbook struct {
	spec.StopLog
	server string
}

// namePattern lets any character stand for one that a client may replace in a file's name.
func namePattern(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|[] `, r) {
			return '?'
		}
		return r
	}, name)
}

func (b logbook) sizes() map[string]int64 {
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	sizes := map[string]int64{}
	// The folder is kept out of the pattern, as its name may hold anything.
	measure := func(folder string, patterns []string) {
		for _, pattern := range patterns {
			names, _ := fs.Glob(os.DirFS(folder), strings.ReplaceAll(pattern, "{server}", namePattern(b.server)))
			for _, name := range names {
				file := filepath.Join(folder, name)
				if info, err := os.Stat(file); err == nil {
					sizes[file] = info.Size()
				}
			}
		}
	}
	measure(home, b.InHome)
	measure(config, b.InConfig)
	measure(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), b.InData)
	measure(os.Getenv("LOCALAPPDATA"), b.InLocalAppData)
	return sizes
}

// logMarks are the ends of a client's logs when a copy was found: what lies before them is about earlier copies.
type logMarks struct {
	book  logbook
	sizes map[string]int64
}

func markLogs(log spec.StopLog, server string) logMarks {
	book := logbook{log, server}
	return logMarks{book, book.sizes()}
}

// testimony reads the ends of the logs that have grown.
func (m logMarks) testimony() Testimony {
	const tail = 32 << 10
	var text strings.Builder
	for file, size := range m.book.sizes() {
		start := m.sizes[file]
		if start > size { // rotated
			start = 0
		}
		if start = max(start, size-tail); start < size {
			text.WriteString(readPart(file, start, tail) + "\n")
		}
	}
	return m.book.read(text.String())
}

// read lets a deliberate stop win: clients go on to report the close that they have caused.
func (b logbook) read(text string) Testimony {
	testimony := Silent
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n") + " " // so that a phrase can end with a whole word
		has := func(phrase string) bool {
			return strings.Contains(line, strings.ReplaceAll(phrase, "{server}", b.server))
		}
		switch {
		case slices.ContainsFunc(b.Quotes, has):
		case slices.ContainsFunc(b.Deliberate, has):
			return Deliberate
		case slices.ContainsFunc(b.Unexpected, has):
			testimony = Unexpected
		}
	}
	return testimony
}
