package autostart

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	_ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
)

const program = `C:\My Tools\mcptray.exe`

func useScratchPlace(t *testing.T) {
	for i, path := range []*string{&runKey, &approvedKey} {
		original := *path
		*path = fmt.Sprintf(`Software\mcptray-test-%d-%d`, os.Getpid(), i)
		t.Cleanup(func() {
			_ = registry.DeleteKey(registry.CURRENT_USER, *path)
			*path = original
		})
	}
}

func installed(t *testing.T) (command []string) {
	err := withKey(runKey, registry.QUERY_VALUE, func(key registry.Key) error {
		line, _, err := key.GetStringValue(valueName)
		if err == nil {
			command, err = windows.DecomposeCommandLine(line)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return command
}

func TestCommandLineKeepsTheFlags(t *testing.T) {
	useScratchPlace(t)
	if err := enable(program, "", awkward); err != nil {
		t.Fatal(err)
	}
	if got := installed(t); !slices.Equal(got, append([]string{program}, awkward...)) {
		t.Errorf("got %q", got)
	}
}

func TestWindowlessProgramIsPreferred(t *testing.T) {
	useScratchPlace(t)
	windowless := filepath.Join(t.TempDir(), "mcptrayw.exe")
	if err := errors.Join(os.WriteFile(windowless, nil, 0o700), enable(filepath.Join(windowless, "..", "mcptray.exe"), "", nil)); err != nil {
		t.Fatal(err)
	}
	if got := installed(t); !slices.Equal(got, []string{windowless}) {
		t.Errorf("got %q", got)
	}
}

func TestCommandThatWindowsWouldNotRunIsRefused(t *testing.T) {
	useScratchPlace(t)
	if err := enable(program, "", []string{strings.Repeat("x", maxCommandLength)}); err == nil || Enabled() {
		t.Errorf("error %v; enabled: %v", err, Enabled())
	}
}

func TestEntryThatTaskManagerTurnedOffIsOff(t *testing.T) {
	useScratchPlace(t)
	key, _, err := registry.CreateKey(registry.CURRENT_USER, approvedKey, registry.SET_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = key.Close() }()
	for first, want := range map[byte]bool{2: true, 3: false} {
		if err := errors.Join(enable(program, "", nil), key.SetBinaryValue(valueName, []byte{first, 0, 0, 0})); err != nil || Enabled() != want {
			t.Errorf("with %d: error %v; enabled: %v", first, err, Enabled())
		}
		if err := enable(program, "", nil); err != nil || !Enabled() {
			t.Errorf("after %d it cannot be turned on: %v", first, err)
		}
	}
}
