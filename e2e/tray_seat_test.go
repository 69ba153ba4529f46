//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

// A seat is a user at a desktop, with servers in Cursor's config.
type seat struct {
	*desktoptest.Desktop
	t    *testing.T
	user *apptest.User
	tray *apptest.Process
	menu desktoptest.Menu
}

func sitAt(t *testing.T, d *desktoptest.Desktop, settings string, servers apptest.Servers) *seat {
	s := newSeat(t, d, settings, servers)
	s.launch()
	return s
}

func newSeat(t *testing.T, d *desktoptest.Desktop, settings string, servers apptest.Servers) *seat {
	s := &seat{Desktop: d, t: t, user: newUser(t)}
	d.Join(s.user)
	s.user.WriteSettings(settings)
	s.user.WriteServers(".cursor/mcp.json", servers)
	s.user.RecordOpening()
	s.user.Write(instanceLock, "") // it is not the first start
	return s
}

const instanceLock = ".local/state/mcptray/instance.lock"

func (s *seat) launch() {
	s.tray = s.user.Start()
	s.menu = s.MenuOf(s.tray)
}

func (s *seat) quit() {
	s.t.Helper()
	s.menu.Click("Quit")
	if code := s.tray.ExitCode(); code != 0 {
		s.t.Errorf("exit code %d", code)
	}
}

// wantNotifications waits for as many as are given, and wants no others.
func (s *seat) wantNotifications(beginnings ...string) {
	s.t.Helper()
	var shown []string
	mcptest.Eventually(s.t, fmt.Sprint("notifications ", beginnings), func() bool {
		shown = s.Notifications()
		return len(shown) >= len(beginnings)
	})
	if !slices.EqualFunc(shown, beginnings, strings.HasPrefix) {
		s.t.Fatalf("notifications %q, want %q", shown, beginnings)
	}
}

// awaitFile waits for a file in the home folder to have a text, and gives all of it.
func (s *seat) awaitFile(name, text string) string {
	s.t.Helper()
	var content []byte
	mcptest.Eventually(s.t, name+" has "+text, func() bool {
		content, _ = os.ReadFile(filepath.Join(s.user.Home, name))
		return strings.Contains(string(content), text)
	})
	return string(content)
}

// awaitPage waits for the browser to be given a link, and gives the page and the id of the card that it opens at.
func (s *seat) awaitPage() (page, card string) {
	s.t.Helper()
	response, err := http.Get(apptest.LinkIn(s.awaitFile(apptest.Opened, "\n")))
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("the page: %s", content)
	}
	_ = os.Remove(filepath.Join(s.user.Home, apptest.Opened))
	return string(content), response.Request.URL.Fragment
}

// wantCard wants the browser to be sent to the card of a server whose name is like server-007.
func (s *seat) wantCard(name string) {
	s.t.Helper()
	page, card := s.awaitPage()
	_, fromCard, _ := strings.Cut(page, ` id="`+card+`"`)
	if got := regexp.MustCompile(`server-\d+`).FindString(fromCard); card == "" || got != name {
		s.t.Errorf("the page opens at %q, the card of %q, not of %s", card, got, name)
	}
}

// numbered gives healthy servers, of which those with the given numbers can be stopped.
func numbered(t *testing.T, count int, mortal ...int) (apptest.Servers, map[int]*mcptest.Server) {
	shared, servers, own := mcptest.NewServer(t, nil), apptest.Servers{}, map[int]*mcptest.Server{}
	for i := range count {
		address := fmt.Sprint(shared.URL, "?", i)
		if slices.Contains(mortal, i) {
			own[i] = mcptest.NewServer(t, nil)
			address = own[i].URL
		}
		servers[fmt.Sprintf("server-%03d", i)] = apptest.Entry{URL: address}
	}
	return servers, own
}
