package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func command() spec.Entry {
	return spec.Entry{Client: "cursor", Name: "a", Graphical: true, Launch: spec.Launch{Transport: health.Stdio, Command: "server"}}
}

func failed(failure health.Reason) *Check { return &Check{Result: check.Result{Failure: failure}} }

func brief(v health.Verdict) string {
	return strings.TrimSpace(fmt.Sprint(v.State, " ", v.Reason.Cause, " ", v.Remedy.Advice))
}

func TestOnlyAPortOrLockHeldElsewhereIsInUse(t *testing.T) {
	const dead, inUse = "dead exited", "skipped in-use"
	for stderr, want := range map[string]string{
		"Error: logger already initialized":                                                                             dead,
		"thread 'main' panicked: global default trace dispatcher already initialized":                                   dead,
		"Error: Already connected to a transport.":                                                                      dead,
		"ValueError: tool name search is already in use":                                                                dead,
		"TypeError: expected another instance of Config":                                                                dead,
		"warn: database is locked, retrying\nready\nTypeError: x is undefined":                                          dead,
		"Error: listen EADDRINUSE: address already in use :::9009\n    at listen (net:1:1) {\n  code: 'EADDRINUSE',\n}": inUse,
		"ERROR: [Errno 98] address already in use\nINFO: Waiting for application shutdown.":                             inUse,
		"sqlite3.OperationalError: database is locked":                                                                  inUse,
		"PermissionError: [WinError 32] \x8f\xe0\xae\xe6\xa5\xe1\xe1: 'db'":                                             inUse,
		"ERROR: [Errno 10048] error while attempting to bind on address: \xae\xa1\xeb\xe7":                              inUse,
		"error: failed to remove file `a.exe`: Der Prozess kann nicht zugreifen. (os error 32)":                         inUse,
		"Unhandled exception. System.Net.Sockets.SocketException (10048): Normalerweise":                                inUse,
		"Error: EBUSY: resource busy or locked, open 'C:\\db'":                                                          inUse,
		"Error: Broken pipe (os error 32)":                                                                              dead,
		"BrokenPipeError: [Errno 32] Broken pipe":                                                                       dead,
		"Another instance is already running":                                                                           inUse,
		`docker: Conflict. The container name "/db" is already in use by container "1f"`:                                inUse,
	} {
		seen := failed(health.CauseExited.With(1).At(health.StageHandshake))
		seen.Stderr = stderr
		if got := brief(Entry(command(), Facts{Check: seen})); got != want {
			t.Errorf("%q: got %s, want %s", stderr, got, want)
		}
	}
}

func TestRemedies(t *testing.T) {
	for reason, want := range map[health.Reason]string{
		health.CauseNotFound.With(`C:\node\NPX.cmd`):           "dead not-found install-node",
		health.CauseNotFound.With("x"):                         "dead not-found",
		health.CauseHTTP.With(502):                             "dead http behind-proxy",
		health.CauseTimeout.With("http"):                       "dead timeout restart-server",
		health.CauseTimeout.With("stdio").At(health.StageList): "warn timeout",
	} {
		if got := brief(Entry(command(), Facts{Check: failed(reason)})); got != want {
			t.Errorf("%+v: got %s, want %s", reason, got, want)
		}
	}
}

func TestBeingOfflineExcusesOnlyAServerThatWasNotReached(t *testing.T) {
	for cause, want := range map[health.Cause]string{health.CauseDNS: "skipped offline", health.CauseNotMCP: "dead not-mcp"} {
		seen := failed(health.Reason{Cause: cause})
		seen.Offline = true
		if got := brief(Entry(command(), Facts{Check: seen})); got != want {
			t.Errorf("%s: got %s, want %s", cause, got, want)
		}
	}
}

func TestARowShowsItsWorstEntryAndKeepsTheOthers(t *testing.T) {
	server := health.Identity{Uses: []health.Use{{ID: "a", Client: "zed"}, {ID: "b", Client: "codex"}, {ID: "c", Client: "dsh"}}}
	note := health.Reason{Cause: health.CauseNoTools}
	row := Row(health.Outcome{}, server, []health.Verdict{
		{State: health.OK, Notes: []health.Reason{note}}, {State: health.Dead}, {State: health.Warn},
	})
	got := fmt.Sprintln(row.State, row.Affects, row.VerdictOf("a").State, row.VerdictOf("b").State, row.VerdictOf("c").State, len(row.Notes))
	if want := "dead [codex] ok dead warn 1\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
