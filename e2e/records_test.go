//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

// holderOf reads the records of the process that has started the test's server "files".
func holderOf(rig *clienttest.Rig, client clienttest.Client) *record.Reader {
	var holder process.ID
	rig.Eventually("a copy of files", func() (found bool) {
		for _, pid := range process.All() {
			if slices.Equal(pid.Args(), []string{mcptest.Command(), "files"}) {
				holder, found = pid.Parent().Identify()
			}
		}
		return found
	})
	return record.NewReader(clients.Find(health.Client(client.ID)).Log,
		record.Process{PID: int(holder.PID), Started: holder.Started(), Folder: holder.PID.Folder(), Environ: holder.PID.Environ})
}

// The declarations of the logs fit what the pinned clients write, and a call shows that what they say is so.
func TestRecordsOfRealClients(t *testing.T) {
	type statuses = map[string]record.Status
	named := statuses{"web": record.Connected, "broken": record.GaveUp, "down": record.GaveUp, "locked": record.NeedsSignIn}
	for name, test := range map[string]struct {
		client clienttest.Client
		want   statuses
	}{
		"claude-code":  {clienttest.ClaudeCode, named},
		"codex":        {clienttest.Codex, named},
		"codex-daemon": {clienttest.CodexDaemon, named},
		"opencode":     {clienttest.OpenCode, statuses{"web": record.Connected, "broken": record.GaveUp, "down": record.GaveUp}},
		"copilot":      {clienttest.Copilot, statuses{"web": record.Unknown, "broken": record.GaveUp, "locked": record.NeedsSignIn}},
		"gemini":       {clienttest.Gemini, statuses{"web": record.Unknown, "broken": record.Unknown}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !clienttest.Isolated(t) {
				return
			}
			rig := clienttest.New(t, newUser(t))
			rig.Configure(test.client, apptest.Servers{
				"files":  {Command: mcptest.Command(), Args: []string{"files"}, Env: map[string]string{mcptest.BehaviourVariable: "healthy"}},
				"broken": {Command: mcptest.Command(), Env: map[string]string{mcptest.BehaviourVariable: "exit"}},
				"web":    {URL: mcptest.NewStreamingServer(t, nil).URL},
				"down":   {URL: "http://" + mcptest.FreeAddress(t) + "/mcp"},
				"locked": {URL: mcptest.NewServer(t, mcptest.Unauthorized).URL, Headers: map[string]string{"Authorization": "Bearer dummy"}},
			})
			terminal := rig.Open(test.client)
			reader := holderOf(rig, test.client)
			rig.Eventually("a call to web is answered", func() bool { return terminal.Call("web", mcptest.GoodTool) == clienttest.Answered })
			if outcome := terminal.Call("broken", mcptest.GoodTool); outcome != clienttest.NotOffered {
				t.Errorf("a call to broken: %s", outcome)
			}
			var records map[string]record.Record
			defer func() { t.Logf("records: %+v", records) }()
			rig.Eventually("the records", func() bool {
				var unreadable bool
				records, unreadable = reader.Read(strings.Fields("files broken web down locked"))
				for server, want := range test.want {
					if records[server].Status != want {
						return false
					}
				}
				return !unreadable
			})
		})
	}
}
