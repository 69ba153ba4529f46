package shellenv

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows/registry"
)

func setForUser(t *testing.T, name, value string) {
	t.Helper()
	setIn(t, registry.CURRENT_USER, "Environment", name, value)
}

// installOnPath uses the user's Path, except under Wine, which never appends that to the machine's.
func installOnPath(t *testing.T, folder string) {
	t.Helper()
	if os.Getenv("WINEPREFIX") == "" {
		setForUser(t, "Path", folder)
		return
	}
	setIn(t, registry.LOCAL_MACHINE, `System\CurrentControlSet\Control\Session Manager\Environment`, "Path", `%SystemRoot%\system32;`+folder)
}

// setIn does what an installer or the System dialog does, until the test ends. "" removes the variable.
func setIn(t *testing.T, root registry.Key, path, name, value string) {
	t.Helper()
	key, _, err := registry.CreateKey(root, path, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	write := func(value string) error {
		if value == "" {
			return key.DeleteValue(name)
		}
		return key.SetExpandStringValue(name, value)
	}
	before, _, _ := key.GetStringValue(name)
	t.Cleanup(func() { _ = errors.Join(write(before), key.Close()) })
	if err := write(value); err != nil {
		t.Fatal(err)
	}
}

func TestChangesAfterLoginAreFollowed(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" && os.Getenv("CI") == "" {
		t.Skip("it edits the user's own variables, so it runs only on a throwaway system")
	}
	before := parse(os.Environ())
	t.Cleanup(func() { _ = replace(parse(os.Environ()), before) })
	for _, name := range []string{"MCPTRAY_EDITED", "MCPTRAY_REMOVED", "MCPTRAY_OVERRIDDEN"} {
		setForUser(t, name, "old")
		t.Setenv(name, "old")
	}
	t.Setenv("MCPTRAY_OVERRIDDEN", "ours")
	t.Setenv("PATH", `C:\chosen;`+os.Getenv("PATH"))
	var login Login
	if err := login.Follow(); err != nil {
		t.Fatal(err)
	}

	setForUser(t, "MCPTRAY_EDITED", "new")
	setForUser(t, "MCPTRAY_OVERRIDDEN", "new")
	setForUser(t, "MCPTRAY_ADDED", "два слова")
	setForUser(t, "MCPTRAY_REMOVED", "")
	installOnPath(t, `%SystemDrive%\uv`)
	for range 2 {
		if err := login.Follow(); err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{"EDITED": "new", "OVERRIDDEN": "ours", "ADDED": "два слова", "REMOVED": ""} {
			if got := os.Getenv("MCPTRAY_" + name); got != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
		folders := filepath.SplitList(strings.ToLower(os.Getenv("PATH")))
		if folders[0] != `c:\chosen` || !slices.Contains(folders, `c:\uv`) {
			t.Errorf("PATH is %q", folders)
		}
	}
}
