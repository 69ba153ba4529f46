package main

import (
	"net/http"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

func awaitStatus(t *testing.T, user *apptest.User, line string) (ending apptest.Ending) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("last status: %+v", ending)
		}
	}()
	mcptest.Eventually(t, "the status "+line, func() bool {
		ending = user.Run("status")
		return ending.Stdout == line+"\n"
	})
	return ending
}

func TestStatusDoesNotPassTheLastRunsResultsForFresh(t *testing.T) {
	user := newUser(t)
	db, watch := watchServer(t, user)
	watch.Stop()
	db.SetHook(mcptest.On("initialize", mcptest.Exchange.Hang))
	user.Start("watch", "--timeout", "5m")
	equal(t, awaitStatus(t, user, "MCP …").Code, 0)
}

func TestTheMetricsPortHasMetricsAndNothingElse(t *testing.T) {
	user := newUser(t)
	db := mcptest.NewServer(t, nil)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{
		"db": {URL: db.URL + "?token=s3cret-value"}, "index": {URL: brokenListing(t).URL}, "gone": {URL: closedURL(t)},
	})
	watch := user.Start("watch", "--metrics-listen", "127.0.0.1:0", "--listen", "127.0.0.1:0")
	base := watch.Await(`Metrics: (\S+)/metrics`)
	watch.Await("1 of 3 answering")
	scraped := get(t, base+"/metrics")
	contains(t, scraped, `mcptray_server_up{id="cursor:db",name="db",transport="http"} 1`,
		`mcptray_server_up{id="cursor:gone",name="gone",transport="http"} 0`, `mcptray_server_tools{id="cursor:db",name="db",transport="http"} 3`)
	lacks(t, scraped, "127.0.0.1", "s3cret", "no index", "connection")
	contains(t, get(t, watch.Await(`Status: +(http://[^/]+)`)+"/metrics"), `name="db"`)
	equal(t, get(t, base+"/healthz"), "ok\n")
	equal(t, db.Checks(), 1)

	for _, path := range []string{"/", watch.Await(`Status: +http://[^/]+(\S+)`), "/debug/pprof/"} {
		response, err := http.Get(base + path)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		equal(t, response.StatusCode, http.StatusNotFound)
	}
}
