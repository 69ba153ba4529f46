//go:build unix

package installed

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcptray/internal/launch/proc"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAMoveNamesTheNewestVersionThatHasTheFile(t *testing.T) {
	home := t.TempDir()
	for _, file := range []string{
		"nvm/v9.0.0/bin/npx", "nvm/v22.9.0/bin/npx", "nvm/v22.14.0/bin/npx", "nvm/v22.9.0/bin/tool", "mise/installs/node/22/bin/npx", "user2/a",
	} {
		write(t, filepath.Join(home, file), "")
	}
	for path, want := range map[string]Move{
		"nvm/v20.1.0/bin/npx":           {"v20.1.0", "v22.14.0", home + "/nvm/v22.14.0/bin/npx"},
		"nvm/v22.14.0/bin/tool":         {"v22.14.0", "v22.9.0", home + "/nvm/v22.9.0/bin/tool"},
		"nvm/v20.1.0/bin/other":         {"v20.1.0", "v22.14.0", ""},
		"mise/installs/node/20/bin/npx": {"20", "22", home + "/mise/installs/node/22/bin/npx"},
		"nvm/v22.14.0/bin/other":        {},
		"nvm/v9.0.0/bin/npx":            {},
		"user1/a":                       {},
	} {
		if got := FindMove([]string{filepath.Join(home, path)}); got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestTheNodeThatALauncherWouldRunUnder(t *testing.T) {
	home := t.TempDir()
	write(t, home+"/old/node", "#!/bin/sh\necho v18.1.0")
	write(t, home+"/new/node", "#!/bin/sh\necho v22.1.0")
	write(t, home+"/odd/node", "#!/bin/sh\necho no version is set")
	byEnv, shim := write(t, home+"/new/npx", "#!/usr/bin/env node\n"), write(t, home+"/new/shim", "#!/bin/sh\n")
	for _, c := range []struct {
		launcher, path string
		want           Node
	}{
		{byEnv, "/old", Node{Version: "v18.1.0"}},
		{shim, "/old", Node{Version: "v22.1.0"}},
		{byEnv, "/none", Node{Missing: true}},
		{byEnv, "/odd", Node{}},
	} {
		launcher := FindProgram(proc.Spec{Command: c.launcher})
		if got := FindNode(t.Context(), launcher, []string{"PATH=" + home + c.path}, ""); got != c.want {
			t.Errorf("%s with %s: got %+v, want %+v", c.launcher, c.path, got, c.want)
		}
	}
}

func TestOnlyThisRunsLogTellsOfTheRegistry(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	write(t, home+"/.npm/_logs/1-debug-0.log",
		"5 verbose argv \"exec\" \"--yes\" \"--\" \"left\"\n9 http fetch GET http://r/left attempt 1 failed with ENOTFOUND\n")
	errorOf := func(name string, since time.Time) string {
		return RegistryError(proc.Spec{Command: "npx", Args: []string{"-y", name}, Environ: []string{"HOME=" + home}}, since)
	}
	own, other, old := errorOf("left", now), errorOf("right", now), errorOf("left", now.Add(time.Hour))
	if own != "ENOTFOUND" || other != "" || old != "" {
		t.Errorf("got %q, for another package %q, and from an old log %q", own, other, old)
	}
}
