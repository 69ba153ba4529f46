package runner

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
	"mcptray/internal/testkit/mcptest"
)

// tools makes a folder with the files and a healthy server.exe, and gives entries that have it on their PATH.
func tools(t *testing.T, files map[string]string) (dir string, start func(words ...string) spec.Entry) {
	dir = filepath.Join(t.TempDir(), "my tools")
	server, err := os.ReadFile(mcptest.Command())
	equal(t, err, nil)
	equal(t, os.Mkdir(dir, 0o700), nil)
	equal(t, os.WriteFile(filepath.Join(dir, "server.exe"), server, 0o700), nil)
	for name, text := range files {
		equal(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700), nil)
	}
	return dir, func(words ...string) spec.Entry {
		e := command(health.UnknownClient, "healthy", words[1:]...)
		e.Command, e.Env["PATH"] = words[0], dir+";"+filepath.Join(os.Getenv("SystemRoot"), "system32")
		return e
	}
}

func TestAProgramThatCmdLacksIsNotFound(t *testing.T) {
	dir, start := tools(t, map[string]string{
		"shim.cmd":  "@echo off\r\nSET \"_prog=node\"\r\n\"%_prog%\" a.js %*\r\n",
		"fails.cmd": "@echo off\r\nexit 1\r\n",
	})
	for missing, e := range map[string]spec.Entry{"npx": start("cmd", "/c", "npx", "-y", "a"), "node": start("shim")} {
		outcome := outcomeOf(t, New(), e)
		expect(t, outcome, health.Dead, health.CauseNotFound)
		equal(t, healthtest.FirstArg(outcome.Reason), missing)
		equal(t, outcome.Remedy.Advice, health.AdviceInstallNode)
	}
	expect(t, outcomeOf(t, New(), start("cmd", "/c", "server")), health.OK, "")
	expect(t, outcomeOf(t, New(), start("cmd", "/c", "exit", "1")), health.Dead, health.CauseExited)
	expect(t, outcomeOf(t, New(), start("cmd", "/c", filepath.Join(dir, "fails.cmd"))), health.Dead, health.CauseExited)
}

func TestAScriptRunsForTheClientsThatReadItsFirstLine(t *testing.T) {
	dir, start := tools(t, map[string]string{"a.js": "#!/usr/bin/env server\r\n", "bare": "#!/usr/bin/server\n", "b.py": "#!/bin/gone\n"})
	for _, script := range []string{filepath.Join(dir, "a.js"), "bare"} {
		reads, ignores := start(script), start(script)
		ignores.Client, ignores.Traits.NoShebang = "codex", true
		expect(t, outcomeOf(t, New(), reads), health.OK, "")
		alone := outcomeOf(t, New(), ignores)
		expect(t, alone, health.Dead, health.CauseNoShebang)
		equal(t, alone.CPU, 0) // it was not started
		expect(t, outcomeOf(t, New(), reads, ignores), health.Dead, health.CauseNoShebang)
	}
	outcome := outcomeOf(t, New(), start("b.py"))
	expect(t, outcome, health.Dead, health.CauseNotFound)
	equal(t, healthtest.FirstArg(outcome.Reason), "gone")
}

func TestALockedProgramIsInUse(t *testing.T) {
	dir, start := tools(t, nil)
	const shareNothing = 0
	name := windows.StringToUTF16Ptr(filepath.Join(dir, "server.exe"))
	lock, err := windows.CreateFile(name, windows.GENERIC_WRITE, shareNothing, nil, windows.OPEN_EXISTING, 0, 0)
	equal(t, err, nil)
	defer func() { _ = windows.CloseHandle(lock) }()
	expect(t, outcomeOf(t, New(), start("server")), health.Skipped, health.CauseInUse)
}
