//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

// costlyTools have what a model never gets, a description that some clients cut, and parameters.
var costlyTools = `[{"name":"probe_plain","description":"Does one thing.","inputSchema":{"type":"object","properties":{}}},
{"name":"probe_decorated","title":"A tool with much around it","description":"Reads one note.",
 "inputSchema": {"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "required": ["id"], "additionalProperties": false,
   "properties": {"id": {"type": "string", "description": "Имя заметки, as in <folder>/<name>"}}},
 "outputSchema":{"type":"object","description":"` + strings.Repeat("Word after word. ", 100) + `"},
 "icons":[{"src":"data:image/png;base64,` + strings.Repeat("AAAA", 300) + `"}],"annotations":{"readOnlyHint":true},"_meta":{"a":"b"}},
{"name":"probe_wordy","description":"` + strings.Repeat("Word after word. ", 400) + `","inputSchema":{"type":"object","properties":{}}}]`

type windowCost struct {
	Client, Folder string
	Tools, Tokens  int
	Projects       []windowCost
}

// expectCost compares the figures with what the client sends when it is started in the rig's project.
func expectCost(t *testing.T, rig *clienttest.Rig, client clienttest.Client, got windowCost, wantTools int) {
	t.Helper()
	offered, ending := rig.Headless(client)
	offered = slices.DeleteFunc(offered, func(name string) bool { return !strings.Contains(name, "probe_") })
	size := 0
	for _, name := range offered {
		size += rig.Model.SizeOf(name)
	}
	t.Logf("sent %d tools in %d bytes; counted %d tools and %d tokens", len(offered), size, got.Tools, got.Tokens)
	if len(offered) != wantTools || got.Tools != wantTools {
		t.Fatalf("want %d tools; counted %d, and it sent %q\n%+v", wantTools, got.Tools, offered, ending)
	}
	// Codex drops $schema, which is a seventh of tools as small as these.
	if share := float64(4*got.Tokens) / float64(size); share < 0.95 || share > 1.15 {
		t.Errorf("counted %d tokens for %d bytes", got.Tokens, size)
	}
}

func countedCost(t *testing.T, user *apptest.User, client clienttest.Client, flags ...string) windowCost {
	t.Helper()
	ending := user.Run(append([]string{"tools", "--json", "--client", client.ID}, flags...)...)
	var counted struct{ Clients []windowCost }
	if err := json.Unmarshal([]byte(ending.Stdout), &counted); err != nil || len(counted.Clients) != 1 {
		t.Fatalf("%v: %+v", err, ending)
	}
	return counted.Clients[0]
}

func serveCostlyTools(t *testing.T) apptest.Entry {
	list := mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Healthy(costlyTools)) })
	return apptest.Entry{Type: "http", URL: mcptest.NewServer(t, list).URL}
}

// Each client has one URL under two names. Where it can, it switches off the wordy tool of both.
func TestContextCostIsWhatRealClientsSend(t *testing.T) {
	for _, test := range []struct {
		client            clienttest.Client
		file, key, filter string
	}{
		{client: clienttest.ClaudeCode},
		{client: clienttest.DSH},
		{client: clienttest.OpenCode},
		{clienttest.Codex, ".codex/config.toml", "\nurl =", "\nenabled_tools = ['probe_plain', 'probe_decorated']"},
		{clienttest.Gemini, ".gemini/settings.json", `"url":`, `"excludeTools": ["probe_wordy"], `},
		{clienttest.Copilot, ".copilot/mcp-config.json", `"url":`, `"tools": ["probe_plain", "probe_decorated"], `},
	} {
		t.Run(test.client.ID, func(t *testing.T) {
			if !clienttest.Isolated(t) {
				return
			}
			rig, server := clienttest.New(t, newUser(t)), serveCostlyTools(t)
			rig.Configure(test.client, apptest.Servers{"notes": server, "notes-again": server})
			if test.client.ID == clienttest.DSH.ID {
				rig.Headless(test.client) // it makes its profile at its first start
			}
			expectCost(t, rig, test.client, countedCost(t, rig.User, test.client), 6)
			if test.file == "" {
				return
			}
			config, err := os.ReadFile(filepath.Join(rig.User.Home, test.file))
			if err != nil {
				t.Fatal(err)
			}
			rig.User.Write(test.file, strings.ReplaceAll(string(config), test.key, test.filter+test.key))
			expectCost(t, rig, test.client, countedCost(t, rig.User, test.client), 4)
		})
	}
}

func TestContextCostOfAProjectIsThatOfAWindowThere(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	rig, server := clienttest.New(t, newUser(t)), serveCostlyTools(t)
	shop, blog := filepath.Dir(rig.User.Write("shop/README", "")), filepath.Dir(rig.User.Write("blog/README", ""))
	config, _ := json.Marshal(map[string]any{
		"mcpServers": apptest.Servers{"notes": server, "wiki": server},
		"projects": map[string]any{
			shop: map[string]any{"mcpServers": apptest.Servers{"notes": server, "orders": server}},
			blog: map[string]any{"disabledMcpServers": []string{"wiki"}},
		},
	})
	rig.User.Write(".claude.json", string(config))
	counted := countedCost(t, rig.User, clienttest.ClaudeCode)
	expectCost(t, rig, clienttest.ClaudeCode, counted, 6)
	if len(counted.Projects) != 2 {
		t.Fatalf("got %+v", counted)
	}
	for _, project := range counted.Projects {
		rig.Project = project.Folder
		expectCost(t, rig, clienttest.ClaudeCode, project, map[string]int{shop: 9, blog: 3}[project.Folder])
	}
}
