package record

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestClaudeCodesLines(t *testing.T) {
	const rejected = `"error":"Server rejected the configured Authorization header (HTTP 401). Check it"`
	up := func(more ...string) []string { return append([]string{dial, connected}, more...) }
	pause := slices.Repeat([]string{noise}, 30)
	forged := `"},{"debug":"` + connected + `","event":"dial_failed","timestamp":"2001-01-01T00:00:00Z"}` + "\n" + `{"debug":"` + connected
	stderr := `"error":` + quote("Server stderr: "+forged) + `,"event":"server_stderr"`
	for _, test := range []struct {
		name, want string
		lines      []string
	}{
		{"starting", "trying", []string{dial, noise}},
		{"failed", "gave-up", []string{dial, dialFailed}},
		{"will retry", "trying", []string{dial, dialFailed, "Transient ECONNREFUSED on initial connect — retry 3/3 in 4259ms"}},
		{"reconnected by hand", "connected", []string{dial, dialFailed, dial, connected}},
		{"a good call", "connected", []string{dial, dialFailed, goodCall}},
		{"reconnecting", "trying was-connected dropped", up(
			"HTTP transport closed/disconnected, attempting automatic reconnection", dial, dialFailed, "Scheduling reconnection attempt 5")},
		{"lost", "gave-up was-connected", up(dial, dialFailed, "Giving up after reconnection attempt 5/5")},
		{"switched off", "unknown was-connected stopped", up("Sending SIGINT to MCP server process")},
		{"switched off while starting", "unknown stopped", []string{dial, "Sending SIGINT to MCP server process", dialFailed}},
		{"header refused", "sign-in", []string{dial, rejected}},
		{"needs a sign-in", "sign-in", []string{dial, "Authentication required for HTTP server"}},
		{"known to need one", "sign-in", []string{"Skipping connection (cached needs-auth)"}},
		{"not allowed", "unknown", []string{"Skipping connection (blocked by managed policy)"}},
		{"stderr as a success", "gave-up", []string{dial, dialFailed, stderr}},
		{"stderr as a failure", "trying", []string{dial, stderr}},
		{"a tool's error as the client's", "connected", up(rejected, "Tool 'find' failed after 0s: ECONNREFUSED, 401, timed out after 5s")},
		{"a late answer", "connected", up(broken)},
		{"refused", "connected 3-refused", up(slices.Repeat([]string{broken, httpError, failedCall}, 3)...)},
		{"401", "connected 2-refused", up(slices.Repeat([]string{broken, failedCall, "Tool call returned 401 Unauthorized - token"}, 2)...)},
		{"refused, then away", "connected 2-unreachable", up(broken, httpError, failedCall, broken, failedCall)},
		{"timeouts", "connected 2-timed-out", up(broken, failedCall, slowCall, slowCall)},
		{"the tool's own error ends a run", "connected", up(slices.Concat([]string{broken, failedCall}, pause, []string{failedCall})...)},
		{"a good call ends a run", "connected", up(slowCall, slowCall, goodCall)},
		{"a reconnect ends a run", "connected", up(slowCall, slowCall, dial, connected)},
		{"calls side by side", "connected 2-unreachable", up(broken, broken, failedCall, failedCall)},
		{"reworded", "unknown unreadable", []string{"Dialling", dialFailed[:len(dialFailed)-2] + `"`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := open(t, "claude-code")
			w.claude(pid, "a").log("web", test.lines...)
			w.want(test.want, "web")
		})
	}
}

func TestARecordHasItsLinesTimes(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial, connected)
	since := w.now
	c.log("web", slowCall)
	if r := w.want("connected 1-timed-out", "web"); !r.Since.Equal(since) || !r.LastCall.Equal(w.now) {
		t.Errorf("got %+v, want since %v", r, since)
	}
}

func TestOtherRunsOfClaudeCodeSayNothing(t *testing.T) {
	w := open(t, "claude-code")
	w.now = w.started.Add(-time.Hour)
	w.claude(pid, "a").log("web", dial, dialFailed) // had the same pid
	w.now = w.started
	w.want("unknown", "web") // the trust dialog

	w.now = w.started.Add(10 * time.Minute)
	own := w.claude(pid, "a")
	for i := range 30 { // claude -p --continue in a loop
		w.now = w.now.Add(time.Second)
		w.claude(5000+i, []string{"b", "a"}[i/29]).log("web", dial, dialFailed)
	}
	w.want("unknown", "web") // --strict-mcp-config
	own.log("web", dial, connected)
	w.want("connected", "web")
}

func TestClaudeCodeIsFollowedThroughClearAndCd(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial, dialFailed)
	w.now = w.now.Add(time.Second)
	second := w.claude(4200, "second window")
	second.log("web", dial, connected)
	w.want("gave-up", "web")

	c.switchTo("cleared")
	w.want("gave-up", "web")
	w.restart()
	w.want("gave-up", "web")

	second.log("web", goodCall)
	w.must(os.Remove(second.sessionFile()))
	c.switchTo("second window") // /resume
	w.restart()
	w.want("unknown", "web") // two runs began together, and nothing tells which is this one
	c.log("files", dial, connected)
	w.want("gave-up", "web", "files")

	c.folder, c.spelt = "/code/other", "-code-other"
	c.save()
	c.log("web", dial, connected)
	w.want("connected", "web", "files")
}

func TestClaudeCodesFilesAreFoundByItsOwnVariablesAndSpelling(t *testing.T) {
	w := open(t, "claude-code")
	w.env = append(w.env, "CLAUDE_CONFIG_DIR="+w.path("work"), "XDG_CACHE_HOME="+w.path("cache"))
	w.restart()
	c := &claudeRun{window: w, pid: pid, began: w.now, id: "a", in: "work"}
	c.folder, c.spelt = "/я😀/"+strings.Repeat("a", 220), "-----"+strings.Repeat("a", 195)+"-x1lqt1"
	c.save()
	c.log("plugin-kit-db", dial, dialFailed)
	c.log("a-b", dial, dialFailed)
	w.want("gave-up", "plugin:kit:db", "a.b", "a b")
	w.want("unknown", "a.b", "a b", "plugin:kit:db") // they share a file
}

func TestAChangedSessionFileIsUnreadable(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial, dialFailed)
	w.must(os.WriteFile(c.sessionFile(), []byte(`{"session": {"id": "a"}}`), 0o600))
	w.want("unknown unreadable", "web")
	c.save()
	w.want("gave-up", "web")
}

func TestOnlyAFirstTryShowsThatAnEntryWasLoaded(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial)
	loaded := w.now
	c.log("web", dialFailed, "Sending SIGINT to MCP server process", dial)
	w.want("trying stopped", "web", "swept")
	w.must(os.Remove(c.file("web")))
	w.want("unknown stopped", "web", "swept")
	c.log("web", dial)
	if r := w.want("trying stopped", "web", "swept"); !r.Loaded.Equal(loaded.Truncate(time.Millisecond)) {
		t.Errorf("loaded at %v, want %v", r.Loaded, loaded)
	}
	c.log("swept", "HTTP transport closed/disconnected, attempting automatic reconnection", dial)
	if r := w.want("trying dropped", "swept", "web"); !r.Loaded.IsZero() {
		t.Errorf("a log that begins with a retry: %+v", r)
	}
}
