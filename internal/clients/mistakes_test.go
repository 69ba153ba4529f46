package clients

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/sys/network"
	"mcptray/internal/testkit/healthtest"
)

func TestKeysThatDoNotDoWhatWasMeant(t *testing.T) {
	const token = "Zq7Kx4Vb9Lm2Pw8Rt5Yn3Hc6"
	for _, c := range []struct {
		id           health.Client
		fields, want string
	}{
		{"opencode", `"type": "local", "command": ["x"], "env": {"A": "1"}, "args": ["a"]`,
			"key-ignored env environment, key-ignored args command"},
		{"opencode", `"type": "local", "command": ["x"], "env": {}`, ""},
		{"cursor", `"command": "x", "Env": {"A": "1"}, "arguments": ["a"]`, "key-ignored Env env, key-ignored arguments args"},
		{"cursor", `"command": "x", "env": {"A": "1"}, "environment": {"A": "1"}`, ""},
		{"codex", "url = 'http://h'\nheaders = {A = '1'}", "key-ignored headers http_headers"},
		{"codex", "command = 'x'\ndisabled = true", "switch-ignored disabled Codex"},
		{"codex", "command = 'x'\nenv_vars = ['A=1', 'AWS_S3_BUCKET_2024_ACCESS_KEY']",
			"unset-variable AWS_S3_BUCKET_2024_ACCESS_KEY, value-for-name env_vars env"},
		{"codex", "url = 'http://h'\nenv_http_headers = {A = 'Bearer x'}", "value-for-name env_http_headers http_headers"},
		{"codex", "url = 'http://h'\nbearer_token_env_var = '" + token + "'", "value-for-name bearer_token_env_var http_headers"},
		{"codex", "url = 'http://h'\nbearer_token_env_var = '${MY_KEY}'", "marked-name bearer_token_env_var MY_KEY"},
		{"claude-code", `"command": "x", "env": {"A": "${` + token + `}"}`, "token-for-name"},
		{"claude-code", `"type": "http", "serverUrl": "http://h"`, "no-command, key-ignored serverUrl url"},
		{"claude-desktop", `"command": "x", "cwd": "/srv"`, "cwd-ignored Claude Desktop /srv"},
		{"goose", `"type": "stdio", "command": "x"`, "no-command, key-ignored command cmd"},
	} {
		e := withServer(t, c.id, c.fields).only()
		var got []string
		for _, reason := range append([]health.Reason{e.Reason, e.Mistake}, e.Ignored...) {
			if !reason.IsZero() {
				got = append(got, strings.Join(strings.Fields(fmt.Sprint(reason.Cause, " ", healthtest.Args(reason))), " "))
			}
		}
		equal(t, c.fields+": "+strings.Join(got, ", "), c.fields+": "+c.want)
		equal(t, slices.Contains(e.Secrets, token), strings.Contains(c.fields, token))
	}
}

func TestServersInTheWrongPlace(t *testing.T) {
	const other = `{"mcpServers": {"b": {"command": "run"}}}`
	runScenarios(t, []scenario{
		{name: "beside the right file", files: files{".claude.json": oneServer, ".claude/mcp.json": other},
			want: []string{"claude-code:a run", "mcp.json:1 wrong-file Claude Code"}},
		{name: "with no right file", files: files{".codex/config.json": other}, want: []string{"config.json:1 wrong-file Codex"}},
		{name: "saved as text", files: files{".cursor/mcp.json.txt": other}, want: []string{"mcp.json.txt:1 wrong-file Cursor"}},
		{name: "in a project", projects: []string{"p"}, files: files{"p/.kiro/mcp.json": other}, want: []string{"mcp.json:1 wrong-file Kiro"}},
		{name: "a mere copy", files: files{".claude.json": oneServer, ".claude/mcp.json": oneServer}, want: []string{"claude-code:a run"}},
		{name: "no servers in it", files: files{".claude/mcp.json": `{"mcpServers": {}}`, ".gemini/mcp.json": "{"}},
		{name: "no top key", files: files{".cursor/mcp.json": `{"b": {"command": "run"}}`}, want: []string{"!mcp.json:1 no-top-key mcpServers"}},
		{name: "a top key in the wrong case", files: files{".cursor/mcp.json": strings.ToLower(other)},
			want: []string{"!mcp.json:1 no-top-key mcpServers"}},
	})
	m := newMachine(t)
	m.Extra = []string{m.write(".claude/mcp.json", other)}
	m.expect("config:b run")

	m = newMachine(t)
	m.write(".cursor/mcp.json", `{"mcpServers": `+other+`}`)
	equal(t, m.only().Mistake.Cause, health.CauseNestedServers)
}

func TestAProjectsVariablesReachOnlyItsOwnEntries(t *testing.T) {
	const servers = `"mcpServers": {"NAME": {"command": "run", "args": ["${KEY}"]}}`
	m := newMachine(t)
	m.write(".claude.json", `{`+strings.Replace(servers, "NAME", "mine", 1)+`, "projects": {"@HOME@/p": {"hasTrustDialogAccepted": true}}}`)
	m.write("p/.mcp.json", `{`+strings.Replace(servers, "NAME", "theirs", 1)+`}`)
	settings := m.write("p/.claude/settings.local.json", `{"enableAllProjectMcpServers": true, "env": {"KEY": "k"}}`)
	entries := m.load().Entries
	mine, theirs := entries[0], entries[1]
	equal(t, []string{mine.Args[0], theirs.Args[0]}, []string{"${KEY}", "k"})
	equal(t, []bool{slices.Contains(mine.Inherited, "KEY=k"), slices.Contains(theirs.Inherited, "KEY=k")}, []bool{false, true})
	equal(t, mine.Mistake, health.CauseProjectVar.With("KEY", settings))
}

func TestEachClientsWayToAURL(t *testing.T) {
	const url = `"type": "http", "url": "https://h"`
	both := network.Proxy{HTTP: "p", HTTPS: "p"}
	for _, c := range []struct {
		id                      health.Client
		fields, env, file, text string
		want                    network.Route
	}{
		{id: "copilot", fields: url, env: "HTTPS_PROXY=p", want: network.Route{Proxy: network.Proxy{HTTPS: "p"}}},
		{id: "claude-code", fields: url, file: ".claude/settings.json", text: `{"env": {"HTTP_PROXY": "p", "NODE_EXTRA_CA_CERTS": "ca"}}`,
			want: network.Route{Proxy: both, Authorities: []string{"ca"}}},
		{id: "codex", fields: `url = "https://h"`, env: "CODEX_CA_CERTIFICATE=ca", file: ".codex/.env", text: "ALL_PROXY=p",
			want: network.Route{Proxy: both, Authorities: []string{"ca"}}},
		{id: "gemini", fields: url, file: ".gemini/.env", text: "\uFEFFHTTPS_PROXY=p\r\n", want: network.Route{Proxy: both}},
		{id: "cursor", fields: url, env: "HTTPS_PROXY=other", file: ".config/Cursor/User/settings.json",
			text: `{"http.proxy": "p", "http.noProxy": ["a", "b"],}`,
			want: network.Route{Proxy: network.Proxy{HTTP: "p", HTTPS: "p", Bypass: "a,b"}, SystemProxy: true}},
	} {
		m := withServer(t, c.id, c.fields, c.env)
		if c.file != "" {
			m.write(c.file, c.text)
		}
		equal(t, *m.only().Route, c.want)
	}
}
