// Package autostart starts the tray at login, in each system's own way.
package autostart

import (
	"errors"
	"os"
	"regexp"
)

// ErrTemporary refuses a binary that go run will delete.
var ErrTemporary = errors.New("temporary binary")

// goRunPath matches go run's scratch folder and the build cache's place for executables.
var goRunPath = regexp.MustCompile(`[/\\](go-build\d*|[0-9a-f]{64}-d)[/\\]`)

// Enable starts this program at login, with the given arguments.
func Enable(args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if goRunPath.MatchString(program) {
		return ErrTemporary
	}
	return install(program, args)
}
