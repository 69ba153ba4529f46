package clients

import (
	"runtime"
	"slices"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// The values in this file are those that the real clients gave. e2e/oracle_test.go asks six of them again.

func TestValuesOfTheWrongType(t *testing.T) {
	const run, local = `"command": "x", `, `"type": "local", "command": ["x"], `
	for _, c := range []struct {
		id           health.Client
		fields, want string
		spoilsFile   bool
	}{
		{"claude-code", run + `"args": null`, "null-value", false},
		{"claude-code", run + `"env": {"A": null}`, "null-value", false},
		{"claude-code", run + `"env": []`, "want-map", false},
		{"claude-code", run + `"timeout": "5"`, "want-number", false},
		{"claude-code", run + `"timeout": 0`, "want-number", false},
		{"claude-code", run + `"url": null, "headers": null, "cwd": null`, "", false},
		{"copilot", run + `"disabled": "true"`, "want-boolean", false},
		{"copilot", `"type": "streamable-http", "url": "http://h/${UNSET}"`, "", false},
		{"gemini", run + `"timeout": "5", "args": null, "env": ["A=1"]`, "", false},
		{"gemini", `"url": "http://h", "headers": {"A": 1}`, "want-text", false},
		{"cursor", run + `"timeout": "5", "args": null`, "", false},
		{"codex", "command = 'x'\nenabled = 'false'", "want-boolean", true},
		{"codex", "command = 'x'\ntool_timeout_sec = '5'", "want-number", true},
		{"opencode", `"command": ["x"]`, "bad-transport", true},
		{"opencode", local + `"timeout": "5"`, "want-number", true},
		{"opencode", local + `"timeout": "5", "enabled": true`, "want-number", false},
	} {
		inventory := withServer(t, c.id, c.fields).load()
		equal(t, c.fields+": "+string(inventory.Entries[0].Reason.Cause), c.fields+": "+c.want)
		if spoils := len(inventory.Problems) > 0; spoils != c.spoilsFile {
			t.Errorf("%s: the problems are %+v", c.fields, inventory.Problems)
		}
	}
}

func TestGeminiHandsOddValuesToNode(t *testing.T) {
	e := withServer(t, "gemini", `"command": "x", "args": [null], "env": {"A": null}`).only()
	equal(t, []string{e.Args[0], e.Env["A"]}, []string{"null", "null"})

	e = withServer(t, "gemini", `"command": "x", "args": "a b", "env": {"A": "1"}`, "MY_TOKEN=t").only()
	equal(t, len(e.Args)+len(e.Env), 0)
	equal(t, slices.Contains(e.Inherited, "MY_TOKEN=t"), true)
	equal(t, e.Ignored[0].Cause, health.CauseWantList)
}

func TestFilesAboveAndBesideAProject(t *testing.T) {
	const (
		forOpenCode = `{"mcp": {"a": {"type": "local", "command": ["run"]}}}`
		approveAll  = `{"enableAllProjectMcpServers": true}`
	)
	only := func(id health.Client, content files, named bool, want ...string) {
		t.Helper()
		m := newMachine(t)
		m.Clients = []health.Client{id}
		m.write("code/p/README", "")
		for name, text := range content {
			m.write(name, text)
		}
		if named {
			m.Projects = []string{m.path("code/p")}
		}
		var got []string
		for _, e := range m.load().Entries {
			got = append(got, e.Source)
		}
		for i := range want {
			want[i] = m.path(want[i])
		}
		equal(t, got, want)
	}
	only("claude-code", files{".mcp.json": oneServer, ".claude/settings.json": approveAll}, true, ".mcp.json")
	only("claude-code", files{".mcp.json": oneServer, "code/.mcp.json": oneServer}, true, "code/.mcp.json")
	only("claude-code", files{".mcp.json": oneServer, ".claude.json": `{"projects": {"@HOME@/code/p": {}}}`}, false)
	only("opencode", files{"opencode.json": forOpenCode}, true, "opencode.json")
	only("opencode", files{"opencode.json": forOpenCode, "code/.git/HEAD": ""}, true)
	only("opencode", files{".opencode/opencode.json": forOpenCode}, true, ".opencode/opencode.json")
	only("copilot", files{
		".copilot/config.json": `{"trustedFolders": ["@HOME@/code/p"]}`, "code/p/.mcp.json": oneServer,
		"code/p/.github/mcp.json": `{"mcpServers": {"b": {"command": "run"}}}`,
	}, false, "code/p/.mcp.json")
}

func TestNoFileAboveTheHomeIsRead(t *testing.T) {
	m := newMachine(t)
	m.write("../.mcp.json", oneServer)
	m.write("p/README", "")
	m.Projects = []string{m.path("p")}
	m.expect()
}

func TestSettingsThatAClientDoesNotFollow(t *testing.T) {
	equal(t, *withServer(t, "codex", `url = "https://h"`, "NODE_EXTRA_CA_CERTS=ca").only().Route, network.Route{})

	m := withServer(t, "gemini", `"url": "https://h"`)
	m.write(".gemini/.env", "NODE_EXTRA_CA_CERTS=ca")
	equal(t, *m.only().Route, network.Route{})
}

func TestClinesCLIHasItsOwnRulesWhereItIsAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the sample machine splits PATH at a drive's colon")
	}
	m := withServer(t, "cline", `"command": "x", "args": ["${env:A}"], "timeout": 5`, "A=1")
	m.setenv("PATH=" + m.path("bin"))
	expect := func(arg string, isCLI bool) {
		t.Helper()
		e := m.only()
		equal(t, e.Args[0], arg)
		equal(t, []bool{slices.Contains(e.Inherited, "A=1"), e.Traits.LenientReplies, e.Traits.StartupTimeout > 0}, []bool{isCLI, isCLI, isCLI})
	}
	expect("1", false)
	m.write("bin/cline", "")
	expect("${env:A}", true)
	m.write(".config/Cursor/User/globalStorage/"+clineExtension+"/state", "")
	expect("1", false)
}
