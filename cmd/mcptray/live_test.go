package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/holdertest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// heldByClaude starts a stand-in for Claude Code, and serve has that start its server "held". "idle" is a closed client's.
func heldByClaude(t *testing.T, user *apptest.User) (client *holdertest.Holder, serve func() (pid int)) {
	held, idle := stdio("healthy", nil), stdio("healthy", nil)
	held.Args, idle.Args = []string{t.Name(), "held"}, []string{t.Name(), "idle"}
	user.WriteServers(".claude.json", apptest.Servers{"held": held})
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"idle": idle})
	client = holdertest.Start(t, user.Home, "claude")
	return client, func() int {
		return client.Serve([]string{mcptest.BehaviourVariable + "=healthy"}, held.Command, t.Name(), "held")
	}
}

func TestCheckListsTheCopiesThatRun(t *testing.T) {
	user := newUser(t)
	client, serve := heldByClaude(t, user)
	pid := serve()
	copies := func() (held, idle []livetest.Copy) {
		var report struct{ Servers []livetest.Row }
		if err := json.Unmarshal([]byte(user.Check("--no-edt").Stdout), &report); err != nil || len(report.Servers) != 2 {
			t.Fatalf("got %+v, %v", report, err)
		}
		return report.Servers[0].Live, report.Servers[1].Live
	}

	held, idle := copies()
	if len(held) != 1 || held[0].MemoryBytes < 1<<20 {
		t.Fatalf("got %+v", held)
	}
	folder, _ := filepath.EvalSymlinks(user.Home)
	equal(t, held[0], livetest.Copy{
		Client: "claude-code", State: "connected", Folder: folder, PID: pid, ClientPID: client.PID(), MemoryBytes: held[0].MemoryBytes,
	})
	equal(t, idle, []livetest.Copy{}) // and not null

	user.WriteSettings("loginShell: false\nwatchClients: false\n")
	held, _ = copies()
	equal(t, held, []livetest.Copy{})
}

func TestWatchTellsOfALostCopyOnce(t *testing.T) {
	user := newUser(t)
	client, serve := heldByClaude(t, user)
	watch := livetest.Start(t, livetest.Command(user))
	watch.Await("held", "ok")
	serve()
	watch.Signal(watch.Await("held", "ok connected").Live[0], os.Kill)
	lost := watch.Await("held", "warn lost")
	if lost.Cause != "client-lost" || !strings.Contains(lost.Hint, "/mcp reconnect held") {
		t.Errorf("got %+v", lost)
	}
	watch.WantAlarms("held client-lost")

	serve()
	watch.Await("held", "ok connected")
	watch.Process.Await("“held” works again: Connected again in")
	client.Kill()
	watch.Await("held", "ok")
	watch.WantAlarms("held client-lost")
}

func TestEverySurfaceGivesOneAnswerAboutALoss(t *testing.T) {
	user := newUser(t)
	_, serve := heldByClaude(t, user)
	watch := livetest.Start(t, livetest.Command(user))
	watch.Await("held", "ok")
	serve()
	watch.Signal(watch.Await("held", "ok connected").Live[0], os.Kill)
	watch.Await("held", "warn lost")
	awaitStatus(t, user, "MCP 1/2 ▲ held")

	// Only the monitor has seen the process end.
	for name := range filesUnder(t, user.Home) {
		if filepath.Base(name) == "results.json" {
			user.Write(name, `{"version":1}`)
		}
	}
	for _, command := range []string{"check", "why"} {
		ending := user.Run(command, "held", "--json", "--strict")
		var report struct{ Servers []livetest.Row }
		if err := json.Unmarshal([]byte(ending.Stdout), &report); err != nil || ending.Code != 1 {
			t.Fatalf("%s: %+v", command, ending)
		}
		equal(t, report.Servers, []livetest.Row{watch.Row("held")})
	}
	contains(t, user.Run("why").Stdout,
		"▲ held — warn since", "Claude Code (~): disconnected since", "1. in Claude Code, type /mcp reconnect held")
	contains(t, user.Run("status", "--format", "route").Stdout, `"cause":"client-lost"`)
	contains(t, get(t, watch.Process.Await(`Details: (\S+)`)), "1 of 2 answering", "/mcp reconnect held")
	contains(t, get(t, "http://"+watch.Address+"/metrics"), `mcptray_server_up{id="claude-code:held",name="held",transport="stdio"} 0`)
}
