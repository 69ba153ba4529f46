//go:build unix

package runner

import (
	"os"
	"path/filepath"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func placeFile(t *testing.T, path, content string, mode os.FileMode) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func onPath(folder, program string, args ...string) spec.Entry {
	return spec.Entry{
		Client: "cursor", Name: "a", Graphical: true, Inherited: []string{"PATH=" + folder},
		Launch: spec.Launch{Transport: health.Stdio, Command: program, Args: args},
	}
}

func TestACommandThatDoesNotStartIsExplainedByItsFile(t *testing.T) {
	home := t.TempDir()
	newer, plain := placeFile(t, home+"/nvm/v22.1.0/bin/npx", "", 0o700), placeFile(t, home+"/plain", "#!/bin/sh\n", 0o600)
	for program, want := range map[string]health.Remedy{
		home + "/nvm/v20.1.0/bin/npx": health.AdviceUseVersion.With(newer, "v20.1.0"),
		plain:                         health.AdviceMakeExecutable.With(plain).FixedBy("chmod +x " + plain),
		home + "/nvm":                 health.AdviceCommandIsFolder.With(home + "/nvm"),

		placeFile(t, home+"/a.py", "print()\n", 0o600):            health.AdviceNameInterpreter.With("python"),
		placeFile(t, home+"/crlf", "#!/bin/sh\r\n", 0o700):        {Advice: health.AdviceUnixLineEnds},
		placeFile(t, home+"/venv", "#!/gone/bin/python\n", 0o700): health.AdviceInterpreterGone.With("/gone/bin/python"),
	} {
		outcome := outcomeOf(t, New(), onPath(home, program))
		equal(t, outcome.State, health.Dead)
		equal(t, outcome.Remedy, want)
	}
}

func TestAVirtualEnvironmentThatLostItsPythonIsToBeMadeAnew(t *testing.T) {
	home := t.TempDir()
	placeFile(t, home+"/pyenv/3.12.4/bin/python3", "", 0o700)
	for venv, base := range map[string]string{"/a": "/pyenv/3.11.2/bin/python3", "/b": "/usr/python3"} {
		placeFile(t, home+venv+"/pyvenv.cfg", "", 0o600)
		placeFile(t, home+venv+"/bin/server", "#!"+home+venv+"/bin/python\n", 0o700)
		equal(t, os.Symlink(home+base, home+venv+"/bin/python3"), nil)
		equal(t, os.Symlink("python3", home+venv+"/bin/python"), nil)
	}
	placeFile(t, home+"/script", "#!"+home+"/pyenv/3.11.2/bin/python3\n", 0o700)
	withNewer := health.AdviceRemakeVenvWith.With(home+"/a", "3.12.4")
	for program, want := range map[string]health.Remedy{
		"/a/bin/python": withNewer,
		"/a/bin/server": withNewer,
		"/b/bin/python": health.AdviceRemakeVenv.With(home + "/b"),
		"/script":       health.AdviceReinstallUnder.With("3.12.4", "3.11.2"),
		"/a/bin/other":  {},
		"/c/bin/python": {},
	} {
		equal(t, outcomeOf(t, New(), onPath(home, home+program)).Remedy, want)
	}
}

func TestABridgeIsJudgedForEachClientWithoutBeingStarted(t *testing.T) {
	home, web := t.TempDir(), mcptest.NewServer(t, nil)
	under := func(client health.Client, version string) spec.Entry {
		if version != "" {
			placeFile(t, home+"/"+version+"/npx", "#!/bin/sh\n: > "+home+"/started\n", 0o700)
			placeFile(t, home+"/"+version+"/node", "#!/bin/sh\necho "+version+"\n", 0o700)
		}
		e := onPath(home+"/"+version, "npx", "-y", "mcp-remote", web.URL)
		e.Client = client
		return e
	}
	old, current, bare := under("cursor", "v18.19.0"), under("zed", "v22.1.0"), under("kiro", "")
	outcome := outcomeOf(t, New(), old, current, bare)
	expect(t, outcome, health.Dead, health.CauseBridgeNode)
	equal(t, outcome.Affects, []health.Client{"cursor", "kiro"})
	equal(t, outcome.VerdictOf(bare.ID()).Remedy.Advice, health.AdviceInstallNode)

	old.Args[1] = "mcp-remote@0.1.18"
	expect(t, outcomeOf(t, New(), old), health.OK, "")
	_, err := os.Stat(home + "/started")
	equal(t, os.IsNotExist(err), true)
}
