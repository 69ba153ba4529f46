// Package desktop asks whether there is a desktop, and opens things on it.
package desktop

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/pkg/browser"
)

func init() {
	// Not io.Discard: with a pipe to drain, opening would last as long as the browser does.
	browser.Stdout, browser.Stderr = nil, nil
}

// OpenURL shows a web address in the browser. It refuses any other kind, which could
// start a program.
func OpenURL(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("not an http or https address")
	}
	return browser.OpenURL(address)
}

// OpenFile shows a text file in the user's editor.
func OpenFile(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if runtime.GOOS == "darwin" { // where nothing opens .yaml or .toml by default
		return exec.Command("open", "-t", path).Run()
	}
	return browser.OpenURL(path) // the system's opener takes a path as well, and it needs no escaping
}
