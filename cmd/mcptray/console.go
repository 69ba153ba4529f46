package main

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// takesEscapes reports whether colour and cursor codes will be understood.
func takesEscapes(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// showProgress counts finished checks on a terminal, and is silent anywhere else.
func showProgress(label string, total int) (step, finish func()) {
	if !takesEscapes(os.Stderr) {
		return func() {}, func() {}
	}
	var counting sync.Mutex
	done := -1
	step = func() {
		counting.Lock()
		defer counting.Unlock()
		done++
		_, _ = fmt.Fprintf(os.Stderr, "\r%s %d/%d", label, done, total)
	}
	step()
	return step, func() { _, _ = fmt.Fprint(os.Stderr, "\r\x1b[K") }
}
