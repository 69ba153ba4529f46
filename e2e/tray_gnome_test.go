//go:build e2e && linux

package e2e

import (
	"image"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

// The steps share a shell, which is slow to start.
func TestOnGNOME(t *testing.T) {
	g := desktoptest.NewGNOME(t)
	withNoTrayANotificationLeadsToThePage(t, g)
	g.EnableTray()
	g.CloseNotifications()
	aProblemCanBeReadAndStaysPut(t, g)
	twoHundredServersAreCheap(t, g.Desktop)
}

func withNoTrayANotificationLeadsToThePage(t *testing.T, g desktoptest.GNOME) {
	servers, _ := numbered(t, 1)
	s := newSeat(t, g.Desktop, "", servers)
	g.Install("mcptray", "env HOME="+s.user.Home+" "+binary)
	s.launch()
	defer s.quit()
	g.ClickLabel("mcptray has no tray")
	if page, _ := s.awaitPage(); !strings.Contains(page, "server-000") {
		t.Errorf("the page: %s", page)
	}
}

func aProblemCanBeReadAndStaysPut(t *testing.T, g desktoptest.GNOME) {
	servers, mortal := numbered(t, 22, 1)
	gone := "http://" + mcptest.FreeAddress(t)
	servers["db"], servers["SENTRY_AUTH_TOKEN"] = apptest.Entry{URL: gone + "/db"}, apptest.Entry{URL: gone + "/sentry"}
	noTools := mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Reply(`{}`)) })
	servers["empty"] = apptest.Entry{URL: mcptest.NewServer(t, noTools).URL}
	s := sitAt(t, g.Desktop, "", servers)
	defer s.quit()
	s.menu.Await("22 of 25 answering")
	g.AwaitIcon(desktoptest.Red)
	g.AwaitLabel("2 servers are down: “SENTRY_AUTH_TOKEN”, “db”; 1 server")
	g.Save("gnome-summary", image.Rectangle{})
	g.CloseNotifications()

	g.OpenMenu()
	g.ClickLabel("✖ SENTRY_AUTH_TOKEN — connection refused")
	g.AwaitLabel("nothing listens on port")
	g.AwaitLabel("Notify me")
	g.Save("gnome-problem", image.Rectangle{})
	g.ClickLabel("Answering (22)")
	before := g.AwaitLabel("● server-003 — 3 tools")
	g.Point(before.Point)
	mortal[1].Stop()
	g.AwaitLabel("“server-001” is down")
	if after := g.AwaitLabel("● server-003"); after != before {
		t.Errorf("%v has become %v under the pointer", before, after)
	}
	g.Save("gnome-answering", image.Rectangle{})
	g.ClickLabel("● server-003")
	s.wantCard("server-003")

	s.menu.Await("✖ server-001")
	g.CloseNotifications()
	g.OpenMenu()
	g.AwaitLabel("✖ server-001 — connection refused")
	g.AwaitLabel("Answering (21)")
	g.Press("Escape")
}

func twoHundredServersAreCheap(t *testing.T, d *desktoptest.Desktop) {
	servers, mortal := numbered(t, 200, 7)
	signals := d.CountMenuSignals()
	s := sitAt(t, d, "interval: 1h", servers)
	defer s.quit()
	s.menu.Await("200 of 200 answering")
	d.AwaitIcon(desktoptest.Green)
	atStart := signals.Take()
	mortal[7].Stop()
	s.menu.Await("✖ server-007", "Check now")
	d.AwaitIcon(desktoptest.Red)
	atDeath := signals.Take()
	t.Logf("menu signals: %d at the start, %d at a death", atStart, atDeath)
	if atStart > 600 || atDeath > 100 || atDeath == 0 {
		t.Error("want at most 600 and 100")
	}
}
