package clients

import (
	"slices"
	"testing"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestClaudeCodeApprovals(t *testing.T) {
	const (
		trusted   = `{"projects": {"@HOME@/p": {"hasTrustDialogAccepted": true}}}`
		untrusted = `{"projects": {"@HOME@/p": {}}}`
		approve   = `{"enableAllProjectMcpServers": true}`
		reject    = `{"disabledMcpjsonServers": ["a"]}`
		user      = ".claude/settings.json"
		shared    = "p/.claude/settings.json"
		local     = "p/.claude/settings.local.json"
	)
	home := func(name, record string, settings files, want ...string) scenario {
		settings[".claude.json"], settings["p/.mcp.json"] = record, oneServer
		return scenario{name: name, files: settings, projects: []string{"p"}, want: want}
	}
	const on = "claude-code:~/p:a run"
	const pending, rejected = on + " [off approval-pending Claude Code]", on + " [off approval-rejected Claude Code]"
	runScenarios(t, []scenario{
		home("naming a folder approves nothing", "{}", files{}, pending),
		home("a stranger cannot approve itself", untrusted, files{shared: approve, local: approve}, pending),
		home("a trusted project can", trusted, files{shared: approve}, on),
		home("the user can", untrusted, files{user: approve}, on),
		home("the nearest setting wins", trusted, files{user: approve, local: `{"enableAllProjectMcpServers": false}`}, pending),
		home("a rejection counts anywhere", untrusted, files{user: approve, shared: reject}, rejected),
		home("broken settings may hold a rejection", trusted, files{user: approve, local: reject[:9]},
			pending, "settings.local.json:1 config-cut-short"),
		home("a managed file replaces all", trusted,
			files{user: approve, "root/etc/claude-code/managed-mcp.json": `{"mcpServers": {"m": {"command": "x"}}}`},
			"claude-code:m x"),
		{name: "a project that is gone", files: files{".claude.json": `{"projects": {"@HOME@/p": ` + oneServer + `}}`},
			want: []string{on + " [unknowable project-missing]"}},
	})
}

func TestProjectGates(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "one client's record shows another's file", files: files{
			".claude.json": `{"projects": {"@HOME@/p": {}, "@HOME@": {}, "relative": {}}}`, cursorFile: oneServer,
			"p/" + cursorFile: oneServer, "p/" + codexFile: "[mcp_servers.a]\ncommand = 'x'", "p/" + geminiUser: oneServer,
			"p/.github/mcp.json": oneServer,
		}, want: []string{"cursor:a run", "cursor:~/p:a run"}},
		{name: "Codex merges key by key, from the repository's root down", projects: []string{"p/sub"}, files: files{
			codexFile: "[projects.'@HOME@/p']\ntrust_level = 'trusted'\n[mcp_servers.a]\ncommand = 'x'\nargs = ['1']\n" +
				"[mcp_servers.b]\ncommand = 'y'",
			"p/.git/HEAD": "", "p/" + codexFile: "mcp_servers.a.args = ['2']", "p/sub/" + codexFile: "mcp_servers.a.command = 'z'",
		}, want: []string{"codex:a x 1", "codex:b y", "codex:~/p/sub:a z 2", "codex:~/p:a x 2"}},
		{name: "Gemini follows the nearest rule", projects: []string{"src/b", "other"}, files: files{
			".gemini/trustedFolders.json": `{"@HOME@/src/a": "TRUST_PARENT", "@HOME@/src/c": "DO_NOT_TRUST"}`,
			"src/b/" + geminiUser:         oneServer, "src/c/" + geminiUser: oneServer, "other/" + geminiUser: oneServer,
		}, want: []string{"gemini:~/src/b:a run"}},
		{name: "Gemini's system file outranks all", projects: []string{"p"}, files: files{
			"root/etc/gemini-cli/settings.json": `{"security": {"folderTrust": {"enabled": false}}, "mcpServers": {"a": {"command": "system"}}}`,
			geminiUser:                          oneServer, "p/" + geminiUser: `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "y"}}}`,
		}, want: []string{"gemini:a system", "gemini:~/p:b y"}},
		{name: "Gemini's switches", files: files{
			geminiUser: `{"mcp": {"allowed": ["a", "B"]},
				"mcpServers": {"a": {"command": "x"}, "B": {"command": "x"}, "c": {"command": "x"}}}`,
			".gemini/mcp-server-enablement.json": `{"b": {"enabled": false}}`,
		}, want: []string{"gemini:a x", "gemini:B x [off disabled]", "gemini:c x [off disabled]"}},
		{name: "Copilot in a trusted folder", files: files{
			".copilot/config.json": `{"trustedFolders": ["@HOME@/p"]}`, "p/.github/mcp.json": `{"a": {"command": "x"}}`,
		}, want: []string{"copilot:~/p:a x"}},
		{name: "OpenCode merges key by key", projects: []string{"p"}, files: files{
			".config/opencode/opencode.json": `{"mcp": {"a": {"type": "local", "command": ["x"]}}}`,
			"p/.opencode/opencode.jsonc":     `{"mcp": {"a": {"enabled": false}}}`,
		}, want: []string{"opencode:a x", "opencode:~/p:a x [off disabled]"}},
		{name: "the rest have no gate to read", projects: []string{"p"}, files: files{
			"p/.vscode/mcp.json":   `{"servers": {"a": {"command": "${workspaceFolderBasename}"}}}`,
			"p/all.code-workspace": `{"settings": {"mcp": {"servers": {"w": {"command": "x"}}}}}`,
			"p/.zed/settings.json": `{"context_servers": {"a": {"command": "run"}}}`,
			"p/.roo/mcp.json":      oneServer, "p/" + kiroFile: oneServer, "p/.devin/mcp_config.json": oneServer,
		}, want: []string{"vscode:~/p:w x", "vscode:~/p:a p", "windsurf:~/p:a run", "zed:~/p:a run", "roo:~/p:a run", "kiro:~/p:a run"}},
	})
}

func TestVSCodeReadsTheSharedFileOnlyWhereItHasBeen(t *testing.T) {
	m := newMachine(t)
	m.Clients, m.Projects = []health.Client{"vscode"}, []string{m.path("p")}
	m.write("p/.mcp.json", `{"mcpServers": {"a": {"command": "${UNSET:-run}"}}}`)
	m.expect()
	m.write(".config/Code/User/globalStorage/storage.json",
		`{"profileAssociations": {"workspaces": {"`+read.FileURL(m.path("p")).String()+`": "default"}}}`)
	m.expect("vscode:~/p:a run")
}

func TestScopes(t *testing.T) {
	m := newMachine(t)
	folder := m.path("p")
	m.write(".claude.json", `{"projects": {"@HOME@/p": `+oneServer+"},"+oneServer[1:])
	m.write("p/"+cursorFile, oneServer)
	m.write("p/"+kiroFile, "{")
	inventory := m.load()
	user, local, project := inventory.Entries[0], inventory.Entries[1], inventory.Entries[2]
	equal(t, []spec.Scope{user.Scope, local.Scope, project.Scope}, []spec.Scope{spec.User, spec.Local, spec.Project})
	equal(t, []string{user.DefaultCwd, local.DefaultCwd, project.DefaultCwd}, []string{"", folder, folder})
	equal(t, slices.Contains(local.Inherited, "CLAUDE_PROJECT_DIR="+folder), true)
	equal(t, inventory.Problems[0].Project, folder)
}
