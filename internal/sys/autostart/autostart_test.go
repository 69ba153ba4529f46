package autostart

import (
	"errors"
	"strings"
	"testing"
)

// awkward are arguments that need every kind of quoting.
var awkward = []string{
	"--config", "/home/я/my files/mcp.json", "", `C:\with space\`, `say "hi"`, "it's",
	"$HOME `id` $(id)", "100%", "%f", "<a>&b;#~*", "line\nbreak\ttab",
}

func TestOnOffAndStatus(t *testing.T) {
	useScratchPlace(t)
	for i, on := range []bool{false, true, true, false, false} {
		change := Disable
		if on {
			change = func() error { return enable(program, "", nil) }
		}
		if err := change(); err != nil || Enabled() != on {
			t.Fatalf("step %d: enabled is %v, want %v; error %v", i, Enabled(), on, err)
		}
	}
}

func TestTemporaryBinaryIsRefused(t *testing.T) {
	useScratchPlace(t)
	for path, temporary := range map[string]bool{
		"/tmp/go-build2514/b001/exe/mcptray":                                     true,
		`C:\Users\me\AppData\Local\Temp\go-build77\b001\exe\mcptray.exe`:         true,
		"/home/me/.cache/go-build/3f/" + strings.Repeat("3f", 32) + "-d/mcptray": true,
		"/home/me/go/bin/mcptray":                                                false,
		"/home/me/go-build/mcptray":                                              false,
	} {
		err := errors.Join(Disable(), enable(path, "", nil))
		if errors.Is(err, ErrTemporary) != temporary || Enabled() == temporary {
			t.Errorf("%s: error %v; enabled: %v", path, err, Enabled())
		}
	}
}

func TestTranslocatedAppIsRefused(t *testing.T) {
	useScratchPlace(t)
	err := enable("/private/var/folders/zz/T/AppTranslocation/5F0C-11/d/mcptray.app/Contents/MacOS/mcptray", "", nil)
	if !errors.Is(err, ErrTranslocated) || Enabled() {
		t.Errorf("error %v; enabled: %v", err, Enabled())
	}
}
