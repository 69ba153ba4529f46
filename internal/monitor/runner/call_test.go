package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/testkit/mcptest"
)

// serverWith gives the first entry's server under one line of the settings' servers.
func serverWith(t *testing.T, line string, entries ...spec.Entry) *roster.Server {
	t.Helper()
	file := settings.File{Path: filepath.Join(t.TempDir(), "config.yaml")}
	if err := os.WriteFile(file.Path, []byte("timeout: 1m\nservers:\n  "+line), 0o600); err != nil {
		t.Fatal(err)
	}
	set, problems := file.Read()
	equal(t, problems, nil)
	return roster.Build(spec.Inventory{Entries: entries}, set, store.Choices{AllProjects: true}).Servers[0]
}

func TestACallsErrorIsAWarningAndItsResultIsNotKept(t *testing.T) {
	const token, private = "dummy-Zq7Kx4Vb9Lm2Pw8", "private-result"
	var result atomic.Value
	web := mcptest.NewServer(t, mcptest.On("tools/call", func(x mcptest.Exchange) { x.JSON(x.Reply(fmt.Sprint(result.Load()))) }))
	web.SetTools("[" + mcptest.Tool("me", "") + "]")
	e := remote("cursor", web.URL)
	e.Name, e.Headers = "a", map[string]string{"Authorization": "Bearer " + token}
	for _, c := range []struct {
		tool, result string
		want         health.Reason
	}{
		{"me", `{"content":[{"type":"text","text":"` + private + `"}]}`, health.Reason{}},
		{"me", `{"isError":true,"content":[{"type":"text","text":"bad key ` + token + `"}],"structuredContent":"` + private + `"}`,
			health.CauseCallFailed.With("me").At(health.StageCall).Quoting("bad key ***")},
		{"you", "", health.CauseCallUnknown.With("you").At(health.StageCall)},
	} {
		result.Store(c.result)
		outcome := New().Server(t.Context(), serverWith(t, "a: {call: "+c.tool+"}", e), Memory{})
		equal(t, outcome.Reason, c.want)
		equal(t, outcome.State == health.Warn, !c.want.IsZero())
		equal(t, outcome.ToolCount, new(1))
		equal(t, strings.Contains(fmt.Sprintf("%#v", outcome), private), false)
	}
	web.SetHook(mcptest.On("tools/call", func(x mcptest.Exchange) { x.JSON(x.Refuse(-32603, "no database")) }))
	expect(t, New().Server(t.Context(), serverWith(t, "a: {call: me}", e), Memory{}), health.Warn, health.CauseCallFailed)
	equal(t, web.OpenSessions(), 0)
}

func TestAProjectsEntryIsCalledOnlyByItsID(t *testing.T) {
	for _, c := range []struct {
		scope   spec.Scope
		project string
		key     string
		called  bool
	}{
		{spec.User, "", "a", true},
		{spec.User, "", "b", false},
		{spec.Project, "shop", "a", false},
		{spec.Local, "shop", "a", false},
		{spec.Project, "shop", "cursor:a", false},
		{spec.Project, "shop", "cursor:shop:a", true},
	} {
		web := mcptest.NewServer(t, nil)
		web.SetTools("[" + mcptest.Tool("me", "") + "]")
		e := remote("cursor", web.URL)
		e.Name, e.Scope, e.Project = "a", c.scope, c.project
		New().Server(t.Context(), serverWith(t, "'"+c.key+"': {call: me}", e), Memory{})
		if web.Checks() != 1 || slices.Contains(web.Methods(), "tools/call") != c.called {
			t.Errorf("%+v: the server got %v", c, web.Methods())
		}
	}
}

func TestAnotherCallMakesAnEarlierResultStale(t *testing.T) {
	e := remote("cursor", "http://127.0.0.1/mcp")
	e.Name = "a"
	seen := map[uint64]bool{}
	for _, call := range []string{"", "me", "you", "{tool: me, arguments: {n: 1}}", "{tool: me, arguments: {}}"} {
		seen[serverWith(t, "a: {call: "+call+"}", e).Fingerprint] = true
	}
	equal(t, len(seen), 4) // the last is the second, spelled out
}

func TestAnErrorDoesNotEchoASecretArgument(t *testing.T) {
	web := mcptest.NewServer(t, mcptest.On("tools/call", func(x mcptest.Exchange) {
		x.JSON(x.Refuse(-32602, "orders refused opensesame and swordfish"))
	}))
	web.SetTools("[" + mcptest.Tool("me", "") + "]")
	e := remote("cursor", web.URL)
	e.Name = "a"
	const line = "a: {call: {tool: me, arguments: {table: orders, logins: [{password: opensesame}], dsn: 'postgres://ann:swordfish@db/x'}}}"
	equal(t, New().Server(t.Context(), serverWith(t, line, e), Memory{}).Reason.Quote, "orders refused *** and ***")
}

func TestAlikeEntriesEachGetTheResultOfTheirOwnCall(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		routed   bool // the second entry has a route of its own, which leads the same way
		calls    int32
	}{
		"after an entry without one": {settings: "b: {call: me}", calls: 1},
		"by another route":           {settings: "b: {call: me}", routed: true, calls: 1},
		"after another tool":         {settings: "a: {call: you}\n  b: {call: me}", calls: 2},
		"after other arguments":      {settings: "a: {call: me}\n  b: {call: {tool: me, arguments: {n: 1}}}", calls: 2},
		"after the same call":        {settings: "a: {call: me}\n  b: {call: me}", calls: 1},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			web := mcptest.NewServer(t, mcptest.On("tools/call", func(x mcptest.Exchange) {
				isLast := calls.Add(1) >= c.calls
				x.JSON(x.Reply(fmt.Sprintf(`{"content":[],"isError":%t}`, isLast)))
			}))
			web.SetTools("[" + mcptest.Tool("me", "") + "," + mcptest.Tool("you", "") + "]")
			a, b := remote("cursor", web.URL), remote("vscode", web.URL)
			a.Name, b.Name = "a", "b"
			server := serverWith(t, c.settings, a, b)
			if c.routed { // on loopback all routes are one, so the launches are parted here
				server.Launches = []roster.Launch{{Entries: []int{0}}, {Entries: []int{1}, Call: server.Launches[0].Call}}
			}
			outcome := New().Server(t.Context(), server, Memory{})
			expect(t, outcome, health.Warn, health.CauseCallFailed)
			_, spared := outcome.ByEntry[b.ID()]
			equal(t, spared, false)
			equal(t, calls.Load(), c.calls)
		})
	}
}
