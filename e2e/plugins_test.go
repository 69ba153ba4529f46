//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

// A shop is where a real client installs plugins from. Every server in it is the program "server",
// which notes how it was started.
type shop struct {
	*clienttest.Rig
	t      *testing.T
	client clienttest.Client
}

func inShop(t *testing.T, client clienttest.Client, own apptest.Servers, story func(shop)) {
	if !clienttest.Isolated(t) {
		return
	}
	s := shop{clienttest.New(t, newUser(t)), t, client}
	server := s.User.Write("bin/server", "#!/bin/sh\n"+
		`echo "server $* in $(pwd) with" $(env | grep -E 'PLUGIN_|^KIT_' | sort) >> ~/starts`+"\n"+
		mcptest.BehaviourVariable+"=healthy exec '"+mcptest.Command()+"'\n")
	path := filepath.Dir(server) + ":" + filepath.Join(clienttest.Installed(t), "node", "bin") + ":/usr/bin:/bin"
	s.User.Env = append(s.User.Env, "PATH="+path)
	s.User.WriteSettings("loginShell: false\n")
	s.Configure(client, own)
	story(s)
}

func (s shop) path(name string) string { return filepath.Join(s.User.Home, name) }

func (s shop) run(args ...string) {
	s.t.Helper()
	if ending := s.Run(s.client, args...); ending.Code != 0 {
		s.t.Fatalf("%q: %+v", args, ending)
	}
}

func (s shop) takeStarts() []string {
	content, _ := os.ReadFile(s.path("starts"))
	_ = os.Remove(s.path("starts"))
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(content), s.User.Home, "~")), "\n")
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// agree wants a session and a check to start the same servers, with the same arguments, folders and variables.
func (s shop) agree(want map[string]string) {
	s.t.Helper()
	s.takeStarts()
	_, ending := s.Headless(s.client)
	theirs := s.takeStarts()
	for i := range theirs { // where the client uses its own folder, a check uses the home folder, wherever it is run
		theirs[i] = strings.Replace(theirs[i], " in ~/project with", " in ~ with", 1)
	}
	check := s.User.Command(s.User.Program, "check", "--json", "--client", s.client.ID)
	check.Dir = s.Project
	output, _ := check.Output()
	var report apptest.Report
	if err := json.Unmarshal(output, &report); err != nil {
		s.t.Fatal(err)
	}
	if ours := s.takeStarts(); !slices.Equal(ours, theirs) {
		s.t.Errorf("the client started:\n%s\nand mcptray:\n%s\n%+v", strings.Join(theirs, "\n"), strings.Join(ours, "\n"), ending)
	}
	got := map[string]string{}
	for _, row := range report.Servers {
		got[row.Name] = strings.TrimSpace(row.State + " " + row.Cause)
	}
	if !maps.Equal(got, want) || len(report.Problems) > 0 {
		s.t.Errorf("got %v and %v, want %v", got, report.Problems, want)
	}
}

func TestClaudeCodesPlugins(t *testing.T) {
	inShop(t, clienttest.ClaudeCode, apptest.Servers{"own": {Command: "server", Args: []string{"own"}}}, func(s shop) {
		s.User.Write("shop/.claude-plugin/marketplace.json", `{"name": "shop", "owner": {"name": "me"}, "plugins": [
			{"name": "kit", "source": "./kit"}, {"name": "idle", "source": "./idle"}]}`)
		s.User.Write("shop/kit/.claude-plugin/plugin.json", `{"name": "kit", "version": "1.0.0",
			"userConfig": {"zone": {"type": "string", "title": "Zone", "description": "Where", "default": "west"},
				"team": {"type": "string", "title": "Team", "description": "Who", "required": true}},
			"mcpServers": {"zone": {"command": "server", "args": ["${user_config.zone}"]},
				"team": {"command": "server", "args": ["${user_config.team}"]}}}`)
		s.User.Write("shop/kit/.mcp.json", `{"paths": {"command": "server", "args": ["${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}"]},
			"twin": {"command": "server", "args": ["own"]}, "denied": {"command": "server", "args": ["denied"]}}`)
		s.User.Write("shop/idle/.claude-plugin/plugin.json", `{"name": "idle", "mcpServers": {"a": {"command": "server", "args": ["idle"]}}}`)
		s.User.Write(".claude/skills/s/.claude-plugin/plugin.json", `{"name": "skill", "mcpServers": {"a": {"command": "server"}}}`)
		s.User.Write(".claude/settings.json", `{"deniedMcpServers": [{"serverCommand": ["server", "denied"]}]}`)
		s.run("plugin", "marketplace", "add", s.path("shop"))
		s.run("plugin", "install", "kit@shop")
		s.run("plugin", "install", "idle@shop")
		s.run("plugin", "disable", "idle@shop")
		s.agree(map[string]string{
			"own": "ok", "plugin:kit:paths": "ok", "plugin:kit:zone": "ok", "plugin:skill:a": "ok",
			"plugin:kit:team": "off plugin-option-unset", "plugin:kit:denied": "off blocked-by-list", "plugin:idle:a": "off disabled",
		})
	})
}

func TestGeminisExtensions(t *testing.T) {
	inShop(t, clienttest.Gemini, apptest.Servers{"changed": {Env: map[string]string{"KIT_B": "mine"}}}, func(s shop) {
		s.User.Write(".gemini/trustedFolders.json", `{"`+s.User.Home+`": "TRUST_FOLDER"}`)
		s.User.Write("kit/gemini-extension.json", `{"name": "kit", "version": "1.0.0",
			"settings": [{"name": "Zone", "description": "Where", "envVar": "KIT_ZONE"}], "mcpServers": {
			"paths": {"command": "server", "args": ["${extensionPath}${/}a", "$KIT_ZONE", "$KIT_UNDECLARED", "$KIT_HOME"]},
			"changed": {"command": "server", "args": ["changed"], "env": {"KIT_A": "theirs", "KIT_B": "theirs"}}}}`)
		for _, name := range []string{"linked", "idle"} {
			s.User.Write(name+"/gemini-extension.json", `{"name": "`+name+`", "version": "1.0.0",
				"mcpServers": {"`+name+`": {"command": "server", "cwd": "${extensionPath}"}}}`)
			s.run("extensions", "link", s.path(name), "--consent")
		}
		s.run("extensions", "install", s.path("kit"), "--consent", "--skip-settings")
		s.run("extensions", "disable", "idle")
		s.User.Write(".gemini/extensions/kit/.env", "KIT_ZONE=west\nKIT_UNDECLARED=1\n")
		s.User.Write(".gemini/.env", "KIT_HOME=home\n")
		s.agree(map[string]string{"paths": "ok", "changed": "ok", "linked": "ok", "idle": "off disabled"})
	})
}

func TestCodexsPlugins(t *testing.T) {
	inShop(t, clienttest.Codex, apptest.Servers{"own": {Command: "server", Args: []string{"own"}}}, func(s shop) {
		s.User.Write("shop/.agents/plugins/marketplace.json", `{"name": "shop", "plugins": [
			{"name": "kit", "source": {"source": "local", "path": "./kit"}},
			{"name": "portable", "source": {"source": "local", "path": "./portable"}}]}`)
		s.User.Write("shop/kit/.codex-plugin/plugin.json", `{"name": "kit", "version": "1.2.0", "mcpServers": "./.mcp.json"}`)
		s.User.Write("shop/kit/.mcp.json", `{"mcpServers": {"here": {"command": "server", "args": ["here"], "cwd": "."},
			"own": {"command": "server", "args": ["hidden"]}, "idle": {"command": "server", "args": ["idle"]}}}`)
		const schemas = `{"$schema": "https://agent-plugins.org/schemas/1.0.0/`
		s.User.Write("shop/portable/plugin.json", schemas+`plugin.schema.json", "name": "portable"}`)
		s.User.Write("shop/portable/mcp.json", schemas+`mcp.schema.json", "mcpServers": {
			"paths": {"type": "stdio", "command": "server", "args": ["${PLUGIN_ROOT}", "${PLUGIN_DATA}"]},
			"untyped": {"command": "server", "args": ["untyped"]}}}`)
		s.run("plugin", "marketplace", "add", s.path("shop"))
		s.run("plugin", "add", "kit@shop")
		s.run("plugin", "add", "portable@shop")
		config, _ := os.ReadFile(s.path(".codex/config.toml"))
		s.User.Write(".codex/config.toml", string(config)+"\n[plugins.\"kit@shop\".mcp_servers.idle]\nenabled = false\n")
		s.agree(map[string]string{"own": "ok", "here": "ok", "paths": "ok", "idle": "off disabled"})
	})
}
