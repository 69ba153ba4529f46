// Package autostart starts the tray at login, in each system's own way.
package autostart

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// ErrTemporary refuses a binary that go run will delete.
var ErrTemporary = errors.New("temporary binary")

// ErrTranslocated refuses a downloaded app that macOS runs from a random folder, which it does until the app is moved in Finder.
var ErrTranslocated = errors.New("translocated app")

// goRunPath matches go run's scratch folder and the build cache's place for executables.
var goRunPath = regexp.MustCompile(`[/\\](go-build\d+|[0-9a-f]{64}-d)[/\\]`)

// Enable starts this program at login, with the given arguments.
func Enable(args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return enable(program, os.Args[0], args)
}

func enable(program, calledAs string, args []string) error {
	if err := refuseTemporary(program); err != nil {
		return err
	}
	return install(stablePath(program, calledAs), args)
}

// Program gives a path by which this program can be started another day.
func Program() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	return stablePath(program, os.Args[0]), refuseTemporary(program)
}

func refuseTemporary(program string) error {
	switch {
	case goRunPath.MatchString(program):
		return ErrTemporary
	case strings.Contains(program, "/AppTranslocation/"):
		return ErrTranslocated
	}
	return nil
}

// stablePath prefers the link that the program was started through: package managers
// keep that, while the folder behind it goes with the next upgrade.
func stablePath(program, calledAs string) string {
	link, err := exec.LookPath(calledAs)
	if err == nil {
		link, err = filepath.Abs(link)
	}
	if err != nil {
		return program
	}
	linked, errLink := os.Stat(link)
	actual, errProgram := os.Stat(program)
	if errLink != nil || errProgram != nil || !os.SameFile(linked, actual) {
		return program
	}
	return link
}
