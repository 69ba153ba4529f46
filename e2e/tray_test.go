//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

func TestARealServerDiesAndReturns(t *testing.T) {
	address := mcptest.FreeAddress(t)
	server, origin := serveEverything(t, "streamableHttp", address)
	s := sitAt(t, desktoptest.New(t), "watchPorts: false", apptest.Servers{
		"everything": {URL: origin + "/mcp"},
		"files":      {Command: npmFile(t, ".bin/mcp-server-filesystem"), Args: []string{"/tmp"}},
		"memory":     {Command: npmFile(t, ".bin/mcp-server-memory")},
	})
	s.menu.Await("3 of 3 answering")
	s.menu.Await("● everything — 13 tools")
	s.AwaitIcon(desktoptest.Green)
	s.Screenshot("green")

	server.Kill()
	s.menu.Click("Refresh now")
	s.AwaitIcon(desktoptest.Red)
	s.menu.Await("✖ everything — connection refused", "nothing listens on port")
	s.wantNotifications("“everything” is down | Cursor: connection refused")
	s.menu.Click("Refresh now") // an unchanged state is no news
	s.Screenshot("red", "Down", "Down", "Right")

	serveEverything(t, "streamableHttp", address)
	s.menu.Click("Refresh now")
	s.AwaitIcon(desktoptest.Green)
	s.wantNotifications("“everything” is down", "“everything” works again | Your client may need to reconnect")
	s.quit()
	mcptest.Eventually(t, "nothing is left running", func() bool { return processesOf(s.user) == 0 })
}

func TestChangesShowWithoutAClick(t *testing.T) {
	a, b := mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	servers := apptest.Servers{"a": {URL: a.URL}, "b": {URL: b.URL}}
	s := sitAt(t, desktoptest.New(t), "", servers)
	s.menu.Await("2 of 2 answering")
	a.Stop()
	b.Stop()
	s.AwaitIcon(desktoptest.Red)
	s.wantNotifications("2 servers are down: “a”, “b”")
	a.Start()
	b.Start()
	s.AwaitIcon(desktoptest.Green)
	s.wantNotifications("2 servers are down", "2 servers work again")

	s.user.Write(".cursor/mcp.json", `{"mcpServers": {"a": `)
	s.AwaitIcon(desktoptest.Amber)
	s.menu.Await("● a — 3 tools")
	s.user.WriteServers(".cursor/mcp.json", servers)
	s.user.WriteSettings("language: ru")
	s.AwaitIcon(desktoptest.Green)
	s.menu.Await("● b — 3 инструмента")
}

func TestQuitEndsChecksInFlight(t *testing.T) {
	witness := mcptest.NewWitness(t)
	hung := mcptest.NewServer(t, mcptest.On("tools/list", mcptest.Exchange.Hang))
	s := sitAt(t, desktoptest.New(t), "timeout: 5m\nstdioTimeout: 5m", apptest.Servers{
		"hung": {URL: hung.URL}, "fine": {URL: mcptest.NewServer(t, nil).URL},
		"stuck": {Command: mcptest.Command(), Env: map[string]string{
			mcptest.BehaviourVariable: "stubborn-mute", mcptest.WitnessVariable: witness.Address,
		}},
	})
	s.menu.Await("● fine — 3 tools")
	s.menu.Await("Checking…")
	mcptest.Eventually(t, "both checks are stuck", func() bool {
		return witness.Alive() == 2 && slices.Contains(hung.Methods(), "tools/list")
	})
	s.quit()
	if hung.OpenSessions() != 0 {
		t.Error("a session is left open")
	}
	mcptest.Eventually(t, "the tree is gone", func() bool { return witness.Alive() == 0 })
}

func TestChoicesAndResultsSurviveAKill(t *testing.T) {
	db, notes, gone := mcptest.NewServer(t, nil), mcptest.NewServer(t, nil), "http://"+mcptest.FreeAddress(t)
	notes.Stop()
	s := sitAt(t, desktoptest.New(t), "timeout: 5m", apptest.Servers{"db": {URL: db.URL}, "notes": {URL: notes.URL}, "wiki": {URL: gone}})
	s.menu.Await("1 of 3 answering")
	s.menu.Click("wiki", "Notify me")
	s.menu.Click("Options", "for 1 hour")
	s.menu.Click("notes", "Check automatically")
	s.menu.Await("Not checked (1)", "notes — paused")
	s.awaitFile(".local/state/mcptray/results.json", `"tools"`)

	s.tray.Kill()
	notes.Start()
	db.SetHook(mcptest.On("initialize", mcptest.Exchange.Hang))
	s.launch()
	s.menu.Await("Not checked (1)", "notes — paused")
	s.menu.Await("snoozed until")
	s.menu.Await("db — old result: 3 tools")
	if s.menu.Await("wiki", "Notify me").Ticked || notes.Checks() != 0 {
		t.Errorf("a choice is lost; notes was checked %d times", notes.Checks())
	}
}

func TestOnlyTheFirstStartSaysWhatItFound(t *testing.T) {
	servers, _ := numbered(t, 2)
	s := newSeat(t, desktoptest.New(t), "", servers)
	if err := os.Remove(filepath.Join(s.user.Home, instanceLock)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		s.launch()
		s.menu.Await("2 of 2 answering")
		s.wantNotifications("mcptray is running | Found 2 servers in Cursor. Its icon is on the panel")
		if quit := s.user.Run("quit"); quit.Code != 0 || s.tray.ExitCode() != 0 {
			t.Fatalf("quit: %+v", quit)
		}
	}
}

func TestASecondLaunchOpensTheRunningOnesPage(t *testing.T) {
	servers, _ := numbered(t, 1)
	s := sitAt(t, desktoptest.New(t), "", servers)
	s.menu.Await("1 of 1 answering")
	if second := s.user.Run(); second.Code != 0 || !strings.Contains(second.Stderr, "already running. Opening its page") {
		t.Errorf("second launch: %+v", second)
	}
	if page, _ := s.awaitPage(); !strings.Contains(page, "server-000") {
		t.Errorf("the page: %s", page)
	}
	if atLogin := s.user.Run("--at-login"); atLogin.Code != 0 || strings.Contains(atLogin.Stderr, "page") {
		t.Errorf("a launch at login: %+v", atLogin)
	}
	s.wantNotifications()

	s.quit()
	s.user.Start("watch").Await("server-000")
	s.user.Run()
	s.wantNotifications("mcptray is already running | It did not open its page")
}

func TestMenuCommandsReachTheDesktop(t *testing.T) {
	servers, mortal := numbered(t, 3, 0)
	mortal[0].Stop()
	s := sitAt(t, desktoptest.New(t), "watchPorts: false", servers)
	s.menu.Await("2 of 3 answering")
	s.menu.Click("Details…")
	if _, card := s.awaitPage(); card != "" {
		t.Errorf("the page opens at %s", card)
	}
	s.menu.Click("server-002")
	s.wantCard("server-002")
	s.menu.Click("server-000", "Open config file")
	s.awaitFile(apptest.Opened, ".cursor/mcp.json")
	mortal[0].Start()
	s.menu.Click("server-000", "Check now")
	s.menu.Await("3 of 3 answering")
	_ = os.Remove(s.user.WriteSettings(""))
	s.menu.Click("Options", "Edit settings")
	s.awaitFile(apptest.Opened, "mcptray/config.yaml")
	s.awaitFile(".config/mcptray/config.yaml", "interval:")

	s.menu.Click("Options", "Start at login")
	s.awaitFile(".config/autostart/mcptray.desktop", binary)
	mcptest.Eventually(t, "the tick shows", func() bool { return s.menu.Await("Options", "Start at login").Ticked })
	for _, step := range []struct{ command, want string }{{"status", "on"}, {"off", "off"}, {"status", "off"}} {
		if got := s.user.Run("autostart", step.command).Stdout; !strings.HasPrefix(got, step.want) {
			t.Errorf("autostart %s: %s", step.command, got)
		}
	}
}

func TestManyServersAndAHostileName(t *testing.T) {
	servers, _ := numbered(t, 200)
	servers["<b>a_b</b>\x00\n&"] = apptest.Entry{URL: "http://" + mcptest.FreeAddress(t)}
	s := sitAt(t, desktoptest.New(t), "", servers)
	s.menu.Await("200 of 201 answering")
	s.menu.Await("✖ <b>a__b</b>")
	if rows := s.menu.Rows(); len(rows) > 14 {
		t.Errorf("%d rows", len(rows))
	}
	s.wantNotifications("“‹b›a_b‹/b› ＆” is down")
	s.AwaitIcon(desktoptest.Red)
	s.Screenshot("many", "Down", "Down", "Down", "Right")
}
