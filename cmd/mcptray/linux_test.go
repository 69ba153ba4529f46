//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

// The sample homes have Linux's paths.
func TestSampleHomesListAsExpected(t *testing.T) {
	type listing struct {
		Env          map[string]string
		CommentedOut []string
		Servers      []struct {
			Name, Client, Transport, Command, Cwd, URL string
			Args                                       []string
			Env, Headers                               map[string]string
			Disabled                                   bool
		}
	}
	lines := func(l listing) (lines []string) {
		for _, server := range l.Servers {
			lines = append(lines, fmt.Sprintf("%+v", server))
		}
		slices.Sort(lines)
		return append(lines, l.CommentedOut...)
	}
	samples, _ := filepath.Glob("../../internal/clients/testdata/cases/*/*")
	if len(samples) == 0 {
		t.Fatal("no sample homes")
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			user := newUser(t)
			var want listing
			for name, content := range filesUnder(t, sample) {
				content = strings.ReplaceAll(content, "@HOME@", user.Home)
				if inHome, ok := strings.CutPrefix(name, "home/"); ok {
					user.Write(inHome, content)
				} else if name == "expect.json" {
					want = decode[listing](t, content)
				}
			}
			for name, value := range want.Env {
				user.Env = append(user.Env, name+"="+value)
			}
			equal(t, lines(decode[listing](t, user.Run("list", "--json", "--show-secrets").Stdout)), lines(want))
		})
	}
}

func TestWithNoTerminalTheLoginShellSuppliesPathAndVariables(t *testing.T) {
	user := newUser(t)
	user.Write("tools/my-server", "#!/bin/sh\nexec '"+mcptest.Command()+"'\n")
	user.Write(".profile", "export PATH=\"$HOME/tools:$PATH\" HOW=healthy\n")
	variables := map[string]string{mcptest.BehaviourVariable: "${env:HOW}"}
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"mine": {Command: "my-server", Env: variables}})
	if verdict := user.Check().Verdicts()["mine"]; strings.HasPrefix(verdict, "ok") {
		t.Errorf("%s with loginShell: false", verdict)
	}
	user.WriteSettings("")
	report := user.Check()
	equal(t, report.Verdicts()["mine"], "ok 3")
	contains(t, report.Stdout, "use the full path "+filepath.Join(user.Home, "tools/my-server"))
}

func TestOutKeepsALink(t *testing.T) {
	user := newUser(t)
	target, link := user.Write("real.json", "old"), filepath.Join(user.Home, "link.json")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	equal(t, user.Run("check", "--demo", "--out", link).Code, 0)
	contains(t, filesUnder(t, user.Home)["real.json"], `"generatedAt"`)

	equal(t, os.Remove(target), nil)
	equal(t, user.Run("check", "--demo", "--out", link).Code, 0)
	contains(t, filesUnder(t, user.Home)["real.json"], `"generatedAt"`)
}

func TestWithNoDesktopTheDemoPlaysAndStoresNothing(t *testing.T) {
	user := newUser(t)
	user.Env = append(user.Env, "DISPLAY=:987") // a display, but no session bus
	before := filesUnder(t, user.Home)
	ending := user.Run("--demo")
	equal(t, ending.Code, 0)
	equal(t, strings.Count(ending.Stderr, "\n"), 1)
	contains(t, ending.Stderr, "no desktop")
	contains(t, ending.Stdout, "▲ search", "● files", "postgres  ok → dead", "postgres  dead → ok")
	equal(t, filesUnder(t, user.Home), before)
}

func TestRefreshWaitsForAMonitorThatIsStillReadingItsConfigs(t *testing.T) {
	user := newUser(t)
	user.WriteSettings("language: en\n")
	user.Env = append(user.Env, "SHELL="+user.Write("slow-shell", "#!/bin/sh\nsleep 2\nexec /bin/sh \"$@\"\n"))
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"files": stdio("healthy", nil)})
	user.Start("watch", "--no-edt")
	mcptest.Eventually(t, "the monitor runs", func() bool { return user.Run("status").Code != 3 })
	equal(t, user.Run("refresh", "--wait", "files"), apptest.Ending{})
}
