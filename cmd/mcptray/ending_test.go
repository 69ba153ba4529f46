package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

func contentOf(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func TestAServerGetsTimeToSaveAsItLeaves(t *testing.T) {
	for _, ending := range []string{"success", "timeout", "quit", "kill"} {
		t.Run(ending, func(t *testing.T) {
			if ending == "quit" && runtime.GOOS == "windows" {
				t.Skip("no signal asks a program to quit")
			}
			user, witness := newUser(t), mcptest.NewWitness(t)
			server, saved := stdio("mute", witness), filepath.Join(user.Home, "saved")
			if ending == "success" {
				server = stdio("healthy", witness)
			}
			server.Env[mcptest.SaveVariable] = saved
			config := user.WriteServers("mcp.json", apptest.Servers{"notes": server})
			switch ending {
			case "success":
				equal(t, user.Check("--config", config).Verdicts()["notes"], "ok 3")
			case "timeout":
				equal(t, user.Check("--config", config, "--stdio-timeout", "2s").Verdicts()["notes"], "dead timeout")
			case "quit":
				watch := user.Start("watch", "--config", config)
				mcptest.Eventually(t, "it starts", func() bool { return witness.Started() == 1 })
				watch.Stop()
			case "kill":
				watch := user.Start("watch", "--config", config)
				mcptest.Eventually(t, "it starts", func() bool { return witness.Started() == 1 })
				watch.Kill()
				mcptest.Eventually(t, "it ends", func() bool { return witness.Alive() == 0 })
			}
			equal(t, contentOf(saved), "saved")
		})
	}
}

func TestALockedDatabasePausesNothing(t *testing.T) {
	user := newUser(t)
	db := mcptest.NewServer(t, mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(500, "text/plain", "database is locked") }))
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start("watch", "--config", config)
	watch.Await("db +skipped")
	db.Stop()
	watch.Await("db  skipped → dead")
	equal(t, user.Check("--config", config).Code, 1)
}

func TestACheckThatDisagreesHasTheMonitorLookForItself(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start("watch", "--config", config)
	watch.Await("1 of 1 answering")
	mcptest.Eventually(t, "the result is stored", func() bool {
		stored, _ := filepath.Glob(filepath.Join(user.Home, "*", "*", "mcptray", "results.json"))
		return len(stored) == 1 && strings.Contains(contentOf(stored[0]), `"state":"ok"`)
	})
	db.SetHook(mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(500, "text/plain", "for check alone") }))
	equal(t, user.Check("--config", config).Verdicts()["db"], "dead http")
	db.SetHook(mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(500, "text/plain", "for the monitor") }))
	watch.Await("db  ok → dead .*for the monitor")
}
