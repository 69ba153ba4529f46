package main

import (
	"os"
	"path/filepath"
	"runtime"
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
