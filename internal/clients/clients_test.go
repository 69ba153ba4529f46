package clients

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// sampleFor wraps the fields of one server, "a", as a client's file does.
func sampleFor(id health.Client, fields string) string {
	if id == "codex" {
		return "[mcp_servers.a]\n" + fields
	}
	keys := map[health.Client]string{"vscode": "servers", "zed": "context_servers", "opencode": "mcp", "goose": "extensions"}
	return `{"` + cmp.Or(keys[id], "mcpServers") + `": {"a": {` + fields + `}}}`
}

func commandFor(id health.Client) string {
	own := map[health.Client]string{"codex": `command = "run"`, "opencode": `"type": "local", "command": ["run"]`, "goose": `"cmd": "run"`}
	return cmp.Or(own[id], `"command": "run"`)
}

// withServer writes one server to a client's main file on Linux.
func withServer(t *testing.T, id health.Client, fields string, env ...string) *machine {
	m := newMachine(t)
	m.Clients = []health.Client{id}
	m.setenv(env...)
	path, _ := filepath.Rel(m.Home, m.load().Searched[0].File)
	m.write(path, sampleFor(id, fields))
	return m
}

func TestPlaces(t *testing.T) {
	const mac, roaming = "Library/Application Support/", "AppData/Roaming/"
	for _, c := range []struct {
		id              health.Client
		goos, env, path string
	}{
		{"claude-desktop", "darwin", "", mac + "Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "AppData=@HOME@/r", "r/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "", "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json"},
		{"claude-code", "linux", "", "root/etc/claude-code/managed-mcp.json"},
		{"claude-code", "darwin", "", "root/" + mac + "ClaudeCode/managed-mcp.json"},
		{"claude-code", "windows", "", "root/Program Files/ClaudeCode/managed-mcp.json"},
		{"vscode", "darwin", "", mac + "Code/User/mcp.json"},
		{"vscode", "windows", "", roaming + "Code - Insiders/User/mcp.json"},
		{"vscode", "linux", "XDG_CONFIG_HOME=@HOME@/x", "x/Code/User/profiles/1a/mcp.json"},
		{"windsurf", "darwin", "", ".config/devin/mcp_config.json"},
		{"windsurf", "windows", "", roaming + "devin/mcp_config.json"},
		{"codex", "linux", "CODEX_HOME=@HOME@/x", "x/config.toml"},
		{"codex", "darwin", "", "root/etc/codex/config.toml"},
		{"codex", "windows", "", "root/ProgramData/OpenAI/Codex/config.toml"},
		{"gemini", "linux", "GEMINI_CLI_HOME=@HOME@/x", "x/.gemini/settings.json"},
		{"gemini", "darwin", "", "root/" + mac + "GeminiCli/settings.json"},
		{"gemini", "windows", "", "root/ProgramData/gemini-cli/settings.json"},
		{"zed", "darwin", "XDG_CONFIG_HOME=@HOME@/x", ".config/zed/settings.json"},
		{"zed", "linux", "XDG_CONFIG_HOME=@HOME@/x", "x/zed/settings.json"},
		{"zed", "windows", "", roaming + "Zed/settings.json"},
		{"cline", "linux", "CLINE_DIR=@HOME@/x", "x/data/settings/cline_mcp_settings.json"},
		{"cline", "linux", "CLINE_DATA_DIR=@HOME@/x", "x/settings/cline_mcp_settings.json"},
		{"cline", "linux", "CLINE_MCP_SETTINGS_PATH=@HOME@/x", "x"},
		{"cline", "darwin", "", mac + "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"},
		{"roo", "windows", "", roaming + "Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
		{"opencode", "windows", "", ".config/opencode/config.json"},
		{"opencode", "linux", "OPENCODE_CONFIG=@HOME@/x", "x"},
		{"opencode", "linux", "OPENCODE_CONFIG_DIR=@HOME@/x", "x/opencode.json"},
		{"goose", "darwin", "", gooseFile},
		{"goose", "windows", "", roaming + "Block/goose/config/config.yaml"},
		{"goose", "linux", "GOOSE_PATH_ROOT=@HOME@/x", "x/config/config.yaml"},
		{"copilot", "linux", "COPILOT_HOME=@HOME@/x", "x/mcp-config.json"},
		{"lmstudio", "linux", "", ".cache/lm-studio/mcp.json"},
	} {
		t.Run(string(c.id)+" on "+c.goos, func(t *testing.T) {
			m := newMachine(t)
			m.GOOS = c.goos
			m.setenv(c.env)
			path := m.write(c.path, sampleFor(c.id, commandFor(c.id)))
			got := m.only()
			equal(t, []string{string(got.Client), got.Source, got.Command, string(got.Standing)}, []string{string(c.id), path, "run", ""})
		})
	}
	runScenarios(t, []scenario{
		{name: "LM Studio's pointer", files: files{".lmstudio-home-pointer": "@HOME@/x\n", "x/mcp.json": oneServer, ".lmstudio/mcp.json": "{"},
			want: []string{"lmstudio:a run"}},
		{name: "Roo's storage", files: files{".config/Code/User/settings.json": `{"roo-cline.customStoragePath": "@HOME@/x"}`,
			"x/settings/mcp_settings.json": oneServer}, want: []string{"roo:a run"}},
	})
}

func TestChildEnvironments(t *testing.T) {
	const all = "PATH LANG OTHER MY_TOKEN DATABASE_URL LINK"
	for id, want := range map[health.Client]string{
		"claude-desktop": "PATH", "cline": "PATH", "roo": "PATH", "copilot": all,
		"codex": "PATH LANG", "gemini": "PATH LANG OTHER", "claude-code": all + " CLAUDECODE",
		"cursor": all, "vscode": all, "windsurf": all, "zed": all, "opencode": all, "goose": all, "kiro": all, "lmstudio": all,
	} {
		m := withServer(t, id, commandFor(id), "PATH=/bin", "LANG=C", "OTHER=1", "MY_TOKEN=t", "DATABASE_URL=d", "LINK=https://u:p@h")
		equal(t, string(id)+": "+names(m.only().Inherited), string(id)+": "+want)
	}

	got := withServer(t, "copilot", `"command": "run", "args": ["$A", "${B}"]`, "A=1", "B=2", "C=3").only()
	equal(t, append(got.Args, got.Inherited...), []string{"1", "2", "A=1", "B=2", "C=3"})
	got = withServer(t, "vscode", `"command": "run", "env": {"PATH": "/x", "A": null}`, "PATH=/bin", "A=1").only()
	equal(t, []string{got.Env["PATH"], names(got.Inherited)}, []string{"/bin:/x", "PATH"})
	got = withServer(t, "claude-code", `"command": "run"`, "PATH=/bin", "CLAUDE_CODE_MCP_ALLOWLIST_ENV=1").only()
	equal(t, names(got.Inherited), "PATH CLAUDECODE")
	got = withServer(t, "goose", `"cmd": "run"`, "PATH=/bin", `GOOSE_SEARCH_PATHS=["/x"]`).only()
	equal(t, got.Inherited[1], "PATH=/x:/bin")

	m := withServer(t, "gemini", `"command": "run", "env": {"A": "%other%"}`, "Path=p", "OTHER=1", "api_key=k")
	m.GOOS = "windows"
	equal(t, []string{m.only().Env["A"], names(m.only().Inherited)}, []string{"1", "Path OTHER"})
}

func names(environ []string) string {
	found := make([]string, len(environ))
	for i, pair := range environ {
		found[i], _, _ = strings.Cut(pair, "=")
	}
	return strings.Join(found, " ")
}

func TestEntryRules(t *testing.T) {
	for _, c := range []struct {
		id           health.Client
		fields, want string
	}{
		{"claude-desktop", `"type": "http", "url": "http://h"`, "http://h [refused stdio-only Claude Desktop]"},
		{"claude-code", `"url": "http://h"`, "http://h [refused bad-transport type]"},
		{"claude-code", `"type": "ws", "url": "wss://h"`, "wss://h [unknowable unsupported-transport WebSocket]"},
		{"claude-code", `"type": "http", "url": "http://h", "headersHelper": "x"`, "http://h [unknowable client-value headersHelper]"},
		{"claude-code", `"command": "$SET", "disabled": true`, "$SET"},
		{"cursor", `"command": "${workspaceFolder}/x"`, "${workspaceFolder}/x [unknowable needs-open-folder]"},
		{"cursor", `"command": "${env:UNSET}"`, "${env:UNSET} [unknowable unset-variable UNSET]"},
		{"vscode", `"command": "x", "env": {"A": "${input:key}"}`, "x [unknowable client-value ${input:key}]"},
		{"vscode", `"command": "x", "envFile": "@HOME@/gone"`, "x [refused named-file-missing envFile]"},
		{"vscode", `"command": "x", "sandboxEnabled": true`, "x [unknowable sandboxed sandboxEnabled]"},
		{"vscode", `"url": "unix:///s"`, "unix:///s [unknowable unsupported-transport unix://]"},
		{"windsurf", `"command": "x${env:UNSET}", "disabled": true`, "x [off disabled]"},
		{"codex", "url = 'http://h'\nbearer_token_env_var = 'UNSET'", "http://h [refused unset-variable UNSET]"},
		{"codex", "url = 'http://h'\nbearer_token_env_var = 'sk-pasted'", "http://h [refused value-for-name bearer_token_env_var]"},
		{"gemini", `"command": "x", "url": "http://h"`, "http://h"},
		{"gemini", `"command": "x${EMPTY:-y}", "args": ["~/$SET"]`, "xy ~/v"},
		{"zed", `"command": {"path": "x", "args": ["y"]}`, "x y"},
		{"zed", `"command": "npx -y", "args": ["z"]`, `/bin/sh -c npx -y "$@" sh z`},
		{"roo", `"type": "http", "url": "http://h"`, "http://h [refused bad-transport type]"},
		{"claude-code", `"command": "x", "args": [1]`, "x 1 [refused want-text args]"},
		{"gemini", `"command": "x", "args": [1]`, "x 1"},
		{"gemini", `"command": "x", "env": {"A": 1}`, "x [refused want-text env.A]"},
		{"copilot", `"type": "streamableHttp", "url": "http://h"`, "http://h [refused bad-transport type]"},
		{"copilot", `"command": "x", "disabled": true`, "x [off disabled]"},
		{"goose", `"type": "sse", "uri": "http://h"`, "http://h [refused bad-transport type]"},
		{"goose", `"type": "stdio", "cmd": "x", "env_keys": ["UNSET"]`, "x [unknowable client-value env_keys]"},
		{"kiro", `"type": "registry"`, "[unknowable client-value registry]"},
		{"kiro", `"url": "http://h"`, "http://h [refused needs-https Kiro]"},
		{"kiro", `"url": "http://[::1]:1"`, "http://[::1]:1"},
	} {
		t.Run(string(c.id), func(t *testing.T) {
			withServer(t, c.id, c.fields, "SET=v", "EMPTY=").expect(string(c.id) + ":a " + c.want)
		})
	}
	withServer(t, "codex", "command = 'x'\nurl = 'http://h'").expect(
		"codex:a x [refused mixed-fields url]", "!config.toml:1 entry-spoils-file a")
	withServer(t, "opencode", `"type": "local", "command": ["x", "{file:gone}"]`).expect(
		"opencode:a x {file:gone} [refused named-file-missing {file:…}]", "!opencode.json:1 named-file-missing {file:…}")
	withServer(t, "opencode", `"enabled": true`).expect()

	m := withServer(t, "vscode", `"command": "${config:my.tool}"`)
	m.write(".config/Code/User/settings.json", `{"my.tool": "x"}`)
	m.expect("vscode:a x")
}

func TestTraitsAndTimeouts(t *testing.T) {
	const limit = 30 * time.Second
	for _, c := range []struct {
		id      health.Client
		fields  string
		timeout time.Duration
		traits  spec.Traits
	}{
		{"codex", "url = 'http://h'", 0, spec.Traits{LenientReplies: true, NoShebang: true, NoSSEFallback: true, StartupTimeout: limit}},
		{"codex", "command = 'x'\nstartup_timeout_sec = 1.5\nstartup_timeout_ms = 9", 1500 * time.Millisecond,
			spec.Traits{LenientReplies: true, NoShebang: true, StartupTimeout: 1500 * time.Millisecond}},
		{"claude-code", `"command": "x", "timeout": 5`, 0, spec.Traits{IgnoresCwd: true, StartupTimeout: limit}},
		{"gemini", `"url": "http://h"`, 0, spec.Traits{}},
		{"gemini", `"url": "http://h", "type": "http", "timeout": 2000`, 2 * time.Second,
			spec.Traits{NoSSEFallback: true, StartupTimeout: 2 * time.Second}},
		{"cline", `"url": "http://h", "transportType": "http", "timeout": 1e30`, 10 * time.Minute, spec.Traits{NoSSEFallback: true}},
		{"opencode", `"type": "remote", "url": "http://h", "oauth": false`, 0, spec.Traits{NoSignIn: true}},
	} {
		got := withServer(t, c.id, c.fields).only()
		equal(t, got.Timeout, c.timeout)
		got.Traits.TakesFlaws = 0 // the real clients are the test of those
		equal(t, got.Traits, c.traits)
	}
	equal(t, withServer(t, "claude-code", `"command": "x"`, "MCP_TIMEOUT=90000").only().Traits.StartupTimeout, 3*limit)
}

func TestSubstitutedSecretsAreListed(t *testing.T) {
	got := withServer(t, "claude-code", `"command": "${BIN}/x", "args": ["${API_KEY}", "${LEVEL}", "${ODD}"]`,
		"BIN=/opt/tools/bin", "API_KEY=k1", "LEVEL=debug", "ODD=9f8e7d6c5b4a").only()
	equal(t, got.Secrets, []string{"k1", "9f8e7d6c5b4a"})

	m := withServer(t, "windsurf", `"serverUrl": "http://h/${file:~/token}"`)
	m.write("token", "abc\n")
	equal(t, append(m.only().Secrets, m.only().URL), []string{"abc", "http://h/abc"})

	got = withServer(t, "goose", `"uri": "http://h", "envs": {"KEY": "k2"}, "headers": {"A": "$KEY ${OTHER}"}`, "OTHER=1").only()
	equal(t, append(got.Secrets, got.Headers["A"]), []string{"k2", "k2 ${OTHER}"})
}

func TestMistakes(t *testing.T) {
	for fields, want := range map[string]health.Cause{
		`"command": "npx -y server"`:                health.CauseArgsInCommand,
		`"command": "/usr/bin/node /srv/server.js"`: health.CauseArgsInCommand,
		`"command": "C:\\Program Files\\x.exe"`:     "",
		`"command": "x", "args": ["~/notes"]`:       health.CauseLiteralTilde,
		`"command": "x", "env": {"A": "${B}"}`:      health.CauseLiteralVar,
	} {
		equal(t, withServer(t, "claude-desktop", fields).only().Mistake.Cause, want)
	}
	equal(t, withServer(t, "claude-code", `"command": "${B}"`).only().Mistake, health.CauseUnsetVar.With("B"))
}
