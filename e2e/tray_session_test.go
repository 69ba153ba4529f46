//go:build e2e && linux

package e2e

import (
	"strings"
	"syscall"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

func TestThePanelComesLateAndRestarts(t *testing.T) {
	d := desktoptest.NewBare(t)
	d.StartNotifications()
	s := sitAt(t, d, "", apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}})
	s.wantNotifications("mcptray has no tray") // which also closes it, the signal that systray trips over
	for range 2 {
		panel := d.StartPanel()
		d.AwaitIcon(desktoptest.Green)
		panel.Stop()
		d.AwaitIcon(desktoptest.None)
	}
}

func TestAHungNotificationDaemonHoldsNothingUp(t *testing.T) {
	d, db := desktoptest.NewBare(t), mcptest.NewServer(t, nil)
	dunst := d.StartNotifications()
	d.StartPanel()
	_ = dunst.Process.Signal(syscall.SIGSTOP)
	defer dunst.Kill()
	db.Stop()
	s := sitAt(t, d, "", apptest.Servers{"db": {URL: db.URL}})
	for range 2 {
		d.AwaitIcon(desktoptest.Red)
		db.Start()
		d.AwaitIcon(desktoptest.Green)
		db.Stop()
	}
	s.quit()
}

func TestTheBusRestartsAndThenTheSessionEnds(t *testing.T) {
	t.Parallel() // it mostly waits
	d, db := desktoptest.NewBare(t), mcptest.NewServer(t, nil)
	panel, dunst := d.StartPanel(), d.StartNotifications()
	s := sitAt(t, d, "", apptest.Servers{"db": {URL: db.URL}})
	d.AwaitIcon(desktoptest.Green)

	d.BusDaemon.Stop()
	panel.Stop()
	dunst.Stop()
	db.Stop()
	s.awaitFile(".local/state/mcptray/mcptray.log", "connection refused") // the icon changes while there is no bus
	d.StartBus()
	d.StartXfce()
	d.StartNotifications()
	d.StartPanel()
	d.AwaitIcon(desktoptest.Red)
	s.wantNotifications("“db” is down")
	d.MenuOf(s.tray).Click("db", "Open config file")
	s.awaitFile(apptest.Opened, "mcp.json")

	d.BusDaemon.Stop()
	if code := s.tray.ExitCode(); code != 0 {
		t.Errorf("exit code %d at the end of the session", code)
	}
}

func TestAMissingTrayIsStillReportedIfTheBusRestartsFirst(t *testing.T) {
	t.Parallel()
	d := desktoptest.NewBare(t)
	s := sitAt(t, d, "", apptest.Servers{})
	s.menu.Await("Quit") // it has joined the first bus
	d.BusDaemon.Stop()
	d.StartBus()
	s.tray.Await("has no tray")
}

func TestAnAlertWaitsForTheNotificationDaemon(t *testing.T) {
	t.Parallel()
	d := desktoptest.NewBare(t)
	d.StartPanel()
	s := sitAt(t, d, "", apptest.Servers{"db": {URL: "http://" + mcptest.FreeAddress(t)}})
	const refusal = "org.freedesktop.Notifications"
	s.awaitFile(".local/state/mcptray/mcptray.log", refusal)
	d.StartNotifications()
	s.wantNotifications("“db” is down")
}

func TestNotificationsLeaveNoGoroutinesBehind(t *testing.T) {
	const count = 40
	d := desktoptest.New(t)
	s := newSeat(t, d, "", apptest.Servers{})
	s.user.Write("bin/xdg-open", "#!/bin/sh\nexit 1\n") // so that each click is answered by a notification
	s.launch()
	for i := range count {
		s.menu.Click("Details…")
		mcptest.Eventually(t, "one more notification has been shown and closed", func() bool { return len(d.Notifications()) > i })
	}
	_ = s.tray.Process.Signal(syscall.SIGQUIT)
	s.tray.ExitCode()
	stacks := s.tray.Output()
	if ofBus := strings.Count(stacks, "created by github.com/godbus/"); ofBus == 0 || ofBus > 5 {
		t.Errorf("the bus library has %d goroutines", ofBus)
	}
}
