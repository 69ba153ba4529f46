package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"mcptray/internal/output"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

func writeAlerts(user *apptest.User, destinations ...string) {
	user.WriteSettings("language: en\nloginShell: false\nalerts:\n  - " + strings.Join(destinations, "\n  - ") + "\n")
}

// watchServer starts a monitor of one sound server named db, in the user's Cursor config.
func watchServer(t *testing.T, user *apptest.User, flags ...string) (*mcptest.Server, *apptest.Process) {
	t.Helper()
	db := mcptest.NewServer(t, nil)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: db.URL}})
	watch := user.Start(append([]string{"watch"}, flags...)...)
	awaitStatus(t, user, "MCP 1/1")
	return db, watch
}

// changesIn gives each change of an event as "db ok→dead refused".
func changesIn(t *testing.T, event string) (changes []string) {
	t.Helper()
	for _, c := range decode[output.Event](t, event).Changes {
		changes = append(changes, strings.TrimSpace(fmt.Sprintf("%s %s→%s %s", c.Name, c.From, c.To, c.Cause)))
	}
	return changes
}

func TestAlertsTestSaysWhatBecameOfEachDestination(t *testing.T) {
	user, good, bad := newUser(t), hooktest.New(t), hooktest.New(t)
	bad.Answer(http.StatusForbidden)
	user.Env = append(user.Env, "HOOK="+good.URL+"/s3cret-path")
	writeAlerts(user, "webhook: ${HOOK}", "webhook: "+bad.URL+"/s3cret-path", "url: generic+"+good.URL+"/s3cret-path",
		"url: nosuch://s3cret-path", "webhook: ${UNSET}", "command: [no-such-pager, s3cret-path]")
	ending := user.Run("alerts", "test")
	equal(t, ending.Code, 1)
	contains(t, ending.Stdout, "webhook (line 4)  delivered", "webhook (line 5)  not delivered: HTTP 403", "generic (line 6)  delivered",
		"url (line 7)  the address", "variable UNSET", "command (line 9)  not delivered")
	lacks(t, ending.Stdout+ending.Stderr, "s3cret", "127.0.0.1")
	equal(t, len(good.Bodies()), 2)

	writeAlerts(user, "webhook: ${HOOK}")
	equal(t, user.Run("alerts", "test").Code, 0)
	writeAlerts(user, "webhook: ${HOOK}", "hook: "+good.URL)
	equal(t, user.Run("alerts", "test").Code, 2)
	user.WriteSettings("language: en\n")
	ending = user.Run("alerts", "test")
	equal(t, ending.Code, 2)
	contains(t, ending.Stderr, "no destination is set")
}

func TestAFailureAndItsRecoveryAreSentOnceBesideAHungDestination(t *testing.T) {
	user, hook, hung := newUser(t), hooktest.New(t), hooktest.New(t)
	hung.Answer(hooktest.Never)
	writeAlerts(user, "webhook: "+hung.URL, "webhook: "+hook.URL)
	db, watch := watchServer(t, user, "--json")
	db.Stop()
	equal(t, changesIn(t, hook.Await(1)), []string{"db ok→dead refused"})
	equal(t, changesIn(t, watch.Await(`(?m)^\{.*"to":"dead".*$`)), []string{"db ok→dead refused"})
	db.Start()
	equal(t, changesIn(t, hook.Await(2)), []string{"db dead→ok"})
	watch.Stop()
	equal(t, len(hook.Bodies()), 2)
	if runtime.GOOS != "windows" { // where a test can only kill it
		equal(t, watch.ProcessState.ExitCode(), 0)
	}
}

func TestAnUndeliveredAlertIsAProblemAndOutlivesAKill(t *testing.T) {
	user, hook := newUser(t), hooktest.New(t)
	hook.Answer(http.StatusBadGateway)
	writeAlerts(user, "webhook: "+hook.URL+"/s3cret-path")
	db, watch := watchServer(t, user)
	db.Stop()
	watch.Await(`config.yaml: line 4: an alert was not delivered \(webhook\): HTTP 502`)
	mcptest.Eventually(t, "status has the problem", func() bool {
		return strings.Contains(user.Run("status", "--format", "json").Stdout, "alert-undelivered")
	})
	watch.Kill()

	db.Start()
	hook.Answer(http.StatusOK)
	again := user.Start("watch")
	equal(t, changesIn(t, hook.Await(1)), []string{"db ok→dead refused"})
	equal(t, changesIn(t, hook.Await(2)), []string{"db dead→ok"})
	again.Stop()
	for name, content := range filesUnder(t, user.Home) {
		if filepath.Base(name) != "config.yaml" {
			lacks(t, content, "s3cret", hook.URL)
		}
	}
}

func TestAfterSparesAShortRestart(t *testing.T) {
	user, eager, patient := newUser(t), hooktest.New(t), hooktest.New(t)
	writeAlerts(user, "webhook: "+eager.URL, "{webhook: '"+patient.URL+"', after: 10m}")
	db, watch := watchServer(t, user)
	db.Stop()
	eager.Await(1)
	db.Start()
	eager.Await(2)
	equal(t, len(patient.Bodies()), 0)

	writeAlerts(user, "{webhook: '"+patient.URL+"', after: 2s}") // while it runs
	db.Stop()
	equal(t, changesIn(t, patient.Await(1)), []string{"db ok→dead refused"})
	db.Start()
	equal(t, changesIn(t, patient.Await(2)), []string{"db dead→ok"})
	watch.Stop()
}

func TestACommandGetsANameOnlyAsInertInputAndNoneOfAServersWords(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is a shell script")
	}
	user := newUser(t)
	words := "<!channel> @everyone [here](https://evil.example/x) $(touch owned) `touch owned`"
	db := mcptest.NewServer(t, mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Refuse(-32603, "private")) }))
	user.WriteServers(".cursor/mcp.json", apptest.Servers{words: {URL: db.URL}})
	user.Write("pager", "#!/bin/sh\n{ echo \"$@\"; cat; } > ~/part && mv ~/part ~/paged\n")
	writeAlerts(user, "command: [~/pager, 'a;b']")
	user.Start("watch")
	var paged []byte
	mcptest.Eventually(t, "the command runs", func() bool {
		paged, _ = os.ReadFile(filepath.Join(user.Home, "paged"))
		return paged != nil
	})
	arguments, event, _ := strings.Cut(string(paged), "\n")
	equal(t, arguments, "a;b")
	text := decode[output.Event](t, event).Text
	contains(t, text, "everyone", "-32603")
	lacks(t, text, "<!", "@", "](", "://", "evil.example", "$(", "`")
	lacks(t, event, "private")
}

func TestASecondMonitorSendsWhileTheFirstIsGone(t *testing.T) {
	user, hook := newUser(t), hooktest.New(t)
	writeAlerts(user, "webhook: "+hook.URL)
	db, first := watchServer(t, user)
	second := user.Start("watch")
	second.Await("left to")
	db.Stop()
	second.Await("dead")
	equal(t, changesIn(t, hook.Await(1)), []string{"db ok→dead refused"})
	state := filepath.Join(user.Home, cmp.Or(
		map[string]string{"windows": "AppData/Local", "darwin": "Library/Application Support"}[runtime.GOOS], ".local/state"))
	mcptest.Eventually(t, "the delivery is stored", func() bool {
		files, _ := filepath.Glob(filepath.Join(state, "mcptray", "alerts-*", "alerts.json"))
		stored, _ := os.ReadFile(strings.Join(files, ""))
		return strings.Contains(string(stored), `"failures"`) && !strings.Contains(string(stored), `"outbox"`)
	})
	first.Kill()
	db.Start()
	equal(t, changesIn(t, hook.Await(2)), []string{"db dead→ok"})

	// The main monitor has them back, even if it watches other servers.
	config := user.WriteServers("other.json", apptest.Servers{"notes": {URL: closedURL(t)}})
	third := user.Start("watch", "--config", config)
	equal(t, changesIn(t, hook.Await(3)), []string{"notes ok→dead refused"})
	lacks(t, third.Output(), "stores nothing")
}

func TestAConfigThatVanishesForAWhileRepeatsNoFailure(t *testing.T) {
	user, hook := newUser(t), hooktest.New(t)
	writeAlerts(user, "webhook: "+hook.URL)
	gone, other := closedURL(t), mcptest.NewServer(t, nil)
	user.WriteServers(".gemini/settings.json", apptest.Servers{"other": {URL: other.URL}})
	config := user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: gone}})
	watch := user.Start("watch", "--json")
	hook.Await(1)
	watch.Await(`"name":"db"`)
	if err := os.Remove(config); err != nil {
		t.Fatal(err)
	}
	awaitStatus(t, user, "MCP 1/1")
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: gone}})
	awaitStatus(t, user, "MCP 1/2 ✖ db")
	other.Stop() // news about db would come before this, or with it
	equal(t, changesIn(t, hook.Await(2)), []string{"other ok→dead refused"})
	watch.Await(`"name":"other"`)
	equal(t, strings.Count(watch.Output(), `"name":"db"`), 1)
}

func TestWatchTellsOfARenamedTool(t *testing.T) {
	user, hook := newUser(t), hooktest.New(t)
	user.WriteSettings("language: en\nloginShell: false\nnotifyToolChanges: true\nalerts: {webhook: '" + hook.URL + "'}\n")
	db, watch := watchServer(t, user, "--listen", "127.0.0.1:0")
	db.SetTools(strings.Replace(mcptest.Tools(3), "tool_1", "renamed", 1))
	get(t, watch.Await(`Status: +(\S+)`)+"?refresh=1")
	watch.Await(`“db”: its tools have changed  \+renamed -tool_1\n`)
	event := decode[output.Event](t, hook.Await(1))
	equal(t, event.Changes[0].Kind, "tools")
	equal(t, event.Changes[0].Detail, "+renamed -tool_1")
	contains(t, event.Text, "“db”: its tools have changed: +renamed -tool_1")
}

func TestATypoInAConfigIsSentOnce(t *testing.T) {
	user, hook, other := newUser(t), hooktest.New(t), mcptest.NewServer(t, nil)
	writeAlerts(user, "webhook: "+hook.URL)
	user.WriteServers(".gemini/settings.json", apptest.Servers{"other": {URL: other.URL}})
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}})
	user.Start("watch")
	awaitStatus(t, user, "MCP 2/2")
	user.Write(".cursor/mcp.json", `{"mcpServers": {"db": {"url" "x"}}}`)
	event := decode[output.Event](t, hook.Await(1))
	equal(t, event.Changes[0].Kind, "config")
	contains(t, event.Text, "cursor", "mcp", "cannot be read")
	awaitStatus(t, user, "MCP 2/2 ▲ mcp.json")

	user.Write(".cursor/mcp.json", "\n"+`{"mcpServers": {"db": {"url": x}}}`) // a repair that fails is no news
	mcptest.Eventually(t, "the edit is read", func() bool {
		return strings.Contains(user.Run("status", "--format", "json").Stdout, `"line":2`)
	})
	other.Stop()
	equal(t, changesIn(t, hook.Await(2)), []string{"other ok→dead refused"})
}
