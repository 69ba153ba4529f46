package main

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %v %s", response.Status, err, body)
	}
	return string(body)
}

func TestWatchPrintsEachChangeOnce(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start("watch", "--config", config)
	watch.Await("1 of 1 answering")
	db.Stop()
	watch.Await("db  ok → dead  connection refused")
	db.Start()
	watch.Await("db  dead → ok  3 tools")

	user.Write("mcp.json", `{"mcpServers": {"db": `)
	watch.Await("mcp.json: line 1")
	user.WriteServers("mcp.json", apptest.Servers{"notes": stdio("healthy", nil)})
	watch.Await("notes  ok  3 tools")
	watch.Await("db  removed")
	watch.Stop()
	equal(t, strings.Count(watch.Output(), " db "), 4)

	var log string
	for name, content := range filesUnder(t, user.Home) {
		if path.Base(name) == "mcptray.log" {
			log = content
		}
	}
	contains(t, log, "started", "db  ok → dead")
}

func TestRouteAnswersFromTheCacheAndCoalescesRefreshes(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start("watch", "--listen", "127.0.0.1:0", "--timeout", "5m", "--config", config)
	route := watch.Await(`Status: +(\S+)`)
	type envelope struct {
		Refreshing bool
		Data       apptest.Report
	}
	watch.Await("1 of 1 answering")
	get(t, route)
	equal(t, db.Checks(), 1)

	release := make(chan struct{})
	db.SetTools(mcptest.Tools(5))
	db.SetHook(func(mcptest.Exchange) bool { <-release; return false })
	for range 50 {
		answer := decode[envelope](t, get(t, route+"?refresh=1"))
		equal(t, answer.Refreshing, true)
		equal(t, answer.Data.Verdicts()["db"], "ok 3")
	}
	close(release)
	mcptest.Eventually(t, "the round ends", func() bool {
		answer := decode[envelope](t, get(t, route))
		return !answer.Refreshing && answer.Data.Verdicts()["db"] == "ok 5"
	})
	if db.Checks() > 3 {
		t.Errorf("%d checks for one flood", db.Checks())
	}
}

func TestABusyPortIsReportedAndMonitoringGoesOn(t *testing.T) {
	user := newUser(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	db := mcptest.NewServer(t, nil)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start("watch", "--listen", taken.Addr().String(), "--config", config)
	watch.Await("cannot listen on " + taken.Addr().String() + ".*choose another port")
	watch.Await("1 of 1 answering")
	_ = taken.Close()
	db.Stop()
	contains(t, get(t, watch.Await(`Status: +(\S+)`)), `"name":"db"`)
	equal(t, strings.Count(watch.Output(), "cannot listen"), 1)
}

func TestOtherCommandsWorkBesideAMonitor(t *testing.T) {
	user := newUser(t)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}})
	first := user.Start("watch", "--config", config)
	first.Await("1 of 1 answering")
	second := user.Start("watch", "--config", config)
	second.Await("stores nothing")
	second.Await("1 of 1 answering")
	equal(t, user.Check("--config", config).Verdicts()["db"], "ok 3")

	first.Kill()
	third := user.Start("watch", "--config", config)
	third.Await("1 of 1 answering")
	lacks(t, third.Output(), "stores nothing")
}

func TestASecondWatchPassesItsChoicesToTheFirst(t *testing.T) {
	user := newUser(t)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}})
	user.Start("watch").Await("1 of 1 answering")
	second := user.Start("watch", "--listen", "127.0.0.1:0")
	page := second.Await(`Details: (\S+)`)
	second.Await("1 of 1 answering")
	handle := regexp.MustCompile(`name="mute" value="([^"]+)"`).FindStringSubmatch(get(t, page))[1]
	for _, step := range []struct{ verb, stored string }{
		{"mute", `{"muted":true}`}, {"pause", `{"automatic":false,"muted":true}`}, {"unmute", `{"automatic":false}`},
	} {
		response, err := http.PostForm(page, url.Values{step.verb: {handle}})
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		mcptest.Eventually(t, "the first has stored "+step.stored, func() bool {
			for name, content := range filesUnder(t, user.Home) {
				if filepath.Base(name) == "choices.json" {
					return strings.Contains(content, step.stored)
				}
			}
			return false
		})
	}
	contains(t, get(t, page), `name="resume"`)
}
