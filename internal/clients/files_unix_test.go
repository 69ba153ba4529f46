//go:build unix

package clients

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestPipesAndDevicesAreRefused(t *testing.T) {
	m := newMachine(t)
	m.Only = []string{m.path("pipe"), os.DevNull, m.write("good", oneServer)}
	equal(t, syscall.Mkfifo(m.Only[0], 0o600), nil)
	m.expect("config:a run", "!pipe:0 config-not-file", "!null:0 config-not-file")
}

func TestTheTargetOfALinkIsConsulted(t *testing.T) {
	m := newMachine(t)
	m.Only = []string{m.path("link")}
	equal(t, os.Symlink(m.write("dotfiles/mcp.json", oneServer), m.Only[0]), nil)
	m.expect("config:a run")
	target, _ := filepath.EvalSymlinks(m.Only[0])
	equal(t, slices.Contains(m.load().Consulted, target), true)
}
