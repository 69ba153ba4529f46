package check_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func stdioTarget(behaviour string, environ ...string) check.Target {
	environ = append(append(os.Environ(), mcptest.BehaviourVariable+"="+behaviour), environ...)
	return check.Target{Transport: health.Stdio, Command: mcptest.Command(), Environ: environ, Timeout: patient}
}

func TestStdioBehaviours(t *testing.T) {
	for behaviour, want := range map[string]outcome{
		"healthy":         ok(3),
		"noisy":           ok(3),
		"asks":            ok(3),
		"refuses-notices": ok(3),
		"fragile":         ok(3),
		"megabytes-5":     ok(1),
		"megabytes-11":    warnAtList(health.CauseLongLine, 1),
		"megabytes-33":    warnAtList(health.CauseTooLarge, -1),
		"hang-at-list":    warnAtList(health.CauseTimeout, -1),
		"exit-at-list":    {health.Dead, health.CauseExited, health.StageList, -1},
		"exit":            deadAtHandshake(health.CauseExited),
		"mute":            deadAtHandshake(health.CauseTimeout),
		"framed":          deadAtHandshake(health.CauseTimeout),
		"port-taken":      {health.Skipped, health.CauseInUse, health.StageHandshake, -1},
	} {
		t.Run(behaviour, func(t *testing.T) {
			target := stdioTarget(behaviour)
			target.Timeout = want.timeout()
			expect(t, check.Run(t.Context(), target), spec.Traits{}, want)
		})
	}
}

func TestExitGivesCodeAndTellingLine(t *testing.T) {
	got := check.Run(t.Context(), stdioTarget("exit"))
	said := expect(t, got, spec.Traits{}, deadAtHandshake(health.CauseExited)).Reason.Quote
	if got.ExitCode == nil || *got.ExitCode != 3 || said != "Error: DATABASE_URL is not set" || !strings.Contains(got.Stderr, "loading") {
		t.Errorf("got %+v", got)
	}
}

func TestStartFailures(t *testing.T) {
	missing := stdioTarget("healthy")
	missing.Command = "no-such-command-anywhere"
	expect(t, check.Run(t.Context(), missing), spec.Traits{}, outcome{health.Dead, health.CauseNotFound, health.StageStart, -1})

	homeless := stdioTarget("healthy")
	homeless.Dir = filepath.Join(t.TempDir(), "gone")
	expect(t, check.Run(t.Context(), homeless), spec.Traits{}, outcome{health.Dead, health.CauseNoDir, health.StageStart, -1})
}

// behindLauncher starts the server through a script found on the child's PATH, as npx is.
func behindLauncher(t *testing.T, target check.Target) check.Target {
	dir := filepath.Join(t.TempDir(), "my tools")
	name, script := "launcher", "#!/bin/sh\n'"+target.Command+"' \"$@\"\nexit $?\n"
	if runtime.GOOS == "windows" {
		name, script = "launcher.cmd", "@echo off\r\n\""+target.Command+"\" %*\r\n"
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	target.Command, target.Environ = "launcher", append(target.Environ, "PATH="+dir)
	return target
}

func TestLauncherGetsArgumentsFolderAndEnvironmentAsWritten(t *testing.T) {
	target := behindLauncher(t, stdioTarget("report", "GREETING=привет"))
	target.Args = []string{"-y", "two words", "a&echo b", "x|y>z", "(a)", `C:\my dir\`, "", "k=v,w", "$(id)", `say"hi`}
	target.Dir, _ = filepath.EvalSymlinks(t.TempDir())
	got := check.Run(t.Context(), target)
	if len(got.Tools) != 3 {
		t.Fatalf("got %+v", got)
	}
	args, dir, environ := got.Tools[0].Description, got.Tools[1].Description, got.Tools[2].Description
	if args != strings.Join(target.Args, "\n") || dir != target.Dir || !strings.Contains(environ, "GREETING=привет") {
		t.Errorf("args %q, folder %q", args, dir)
	}
}

func TestStubbornTreeEnds(t *testing.T) {
	for _, ending := range []string{"success", "timeout", "cancel"} {
		t.Run(ending, func(t *testing.T) {
			witness := mcptest.NewWitness(t)
			behaviour := map[bool]string{true: "stubborn", false: "stubborn-mute"}[ending == "success"]
			target := behindLauncher(t, stdioTarget(behaviour, mcptest.WitnessVariable+"="+witness.Address))
			if ending == "timeout" {
				target.Timeout = 2 * brief
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan check.Result, 1)
			go func() { done <- check.Run(ctx, target) }()
			mcptest.Eventually(t, "server and grandchild start", func() bool { return witness.Started() == 2 })
			if ending == "cancel" {
				cancel()
			}
			want := map[string]health.Cause{"timeout": health.CauseTimeout, "cancel": health.CauseCancelled}[ending]
			if got := <-done; got.Failure.Cause != want {
				t.Errorf("failure: %#v", got.Failure)
			}
			mcptest.Eventually(t, "both end", func() bool { return witness.Alive() == 0 })
		})
	}
}
