// Package desktop asks whether there is a desktop, and opens things on it.
package desktop

import (
	"errors"
	"fmt"
	"html"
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

// WriteRedirect writes a page that only the user can read, and that sends a browser on to an address. The caller removes it.
func WriteRedirect(address string) (path string, err error) {
	const page = `<!doctype html><title>mcptray</title><meta http-equiv="refresh" content="0; url=%[1]s"><a href="%[1]s">mcptray</a>`
	folders := []string{os.TempDir()}
	// A browser in a Snap reads neither hidden folders nor the real /tmp. The home folder may be full or read-only, though.
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "linux" {
		folders = []string{home, os.TempDir()}
	}
	for _, folder := range folders {
		var file *os.File
		if file, err = os.CreateTemp(folder, "mcptray-details-*.html"); err != nil {
			continue
		}
		_, err = fmt.Fprintf(file, page, html.EscapeString(address))
		if err = errors.Join(err, file.Close()); err == nil {
			return file.Name(), nil
		}
		_ = os.Remove(file.Name())
	}
	return "", err
}

// OpenPage shows an HTML file in the browser.
func OpenPage(path string) error { return browser.OpenURL(path) }

// ErrNoOpener means that the system has no program for a file, or that the one it has failed.
var ErrNoOpener = errors.New("no program could open it")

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
		err = exec.Command("open", "-t", path).Run()
	} else {
		err = browser.OpenURL(path) // the system's opener takes a path as well, and it needs no escaping
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoOpener, err)
	}
	return nil
}
