//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

const helpersVariable = "MCPTRAY_TEST_HELPERS"

// With helpersVariable, a server first starts a helper in a session of its own, and adds its pid to that file.
func init() {
	path := os.Getenv(helpersVariable)
	if path == "" {
		return
	}
	helper := exec.Command("/bin/sleep", "120")
	helper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if helper.Start() == nil {
		_ = os.WriteFile(path, fmt.Appendln([]byte(contentOf(path)), helper.Process.Pid), 0o600)
	}
}

func TestADetachedHelperIsLeftAloneAndGetsNoCompany(t *testing.T) {
	user, server := newUser(t), stdio("healthy", nil)
	list := filepath.Join(user.Home, "helpers")
	server.Env[helpersVariable] = list
	helpers := func() (running []process.ID) {
		for _, word := range strings.Fields(contentOf(list)) {
			var pid process.PID
			_, _ = fmt.Sscan(word, &pid)
			if id, found := pid.Identify(); found && id.Runs() {
				running = append(running, id)
			}
		}
		return running
	}
	t.Cleanup(func() {
		for _, id := range helpers() {
			_ = id.Signal(os.Kill)
		}
	})
	config := user.WriteServers("mcp.json", apptest.Servers{"browser": server})
	for range 2 {
		watch := user.Start("watch", "--config", config)
		watch.Await(`browser .*skipped .*left a helper running \(\w+, process \d+\)`)
		watch.Stop()
	}
	equal(t, user.Check("--config", config).Verdicts()["browser"], "skipped leaves-helper")
	equal(t, len(helpers()), 1)
}

func TestRemovedPackagesAreNoticedBehindAWrapper(t *testing.T) {
	user, server := newUser(t), stdio("healthy", nil)
	user.Write("app/node_modules/sdk/index.js", "")
	user.Write("app/main.sh", "[ -d app/node_modules ] && '"+mcptest.Command()+"'\nexit $?\n")
	server.Command = user.Write("bin/start", "#!/bin/sh\ncd ~ && exec sh \"$(echo app)/main.sh\"\n")
	config := user.WriteServers("mcp.json", apptest.Servers{"notes": server})
	watch := user.Start("watch", "--config", config)
	watch.Await("1 of 1 answering")
	watch.Stop()
	equal(t, os.RemoveAll(filepath.Join(user.Home, "app", "node_modules")), nil)
	user.Start("watch", "--config", config).Await("notes .*dead")
}
