package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"mcptray/internal/clients/read"
	"mcptray/internal/health"
)

const (
	oneServer  = `{"mcpServers": {"a": {"command": "run"}}}`
	clineFile  = ".cline/data/settings/cline_mcp_settings.json"
	vscodeFile = ".config/Code/User/mcp.json"
	codexFile  = ".codex/config.toml"
	geminiUser = ".gemini/settings.json"
	gooseFile  = ".config/goose/config.yaml"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	samples := map[string]string{
		"json":  "{\n\"mcpServers\": {\n\"файлы\": {\"command\": \"/мой путь/run\", \"args\": [\"-p\", 80], \"note\": {}}}}\n",
		"jsonc": "/* a, */ {\n\"mcpServers\": { // b\n\"файлы\": {\"command\": \"/мой путь/run\", \"args\": [\"-p\", 80,],},},} // end",
		"yaml":  "# note\nmcpServers:\n  файлы:\n    command: /мой путь/run\n    args: [-p, 80]\n",
		"toml":  "# note\n\n[mcpServers.'файлы']\ncommand = '/мой путь/run'\nargs = ['-p', 80]\n",
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	ways := map[string]func(string) string{
		"plain":    strings.Clone,
		"bom":      func(text string) string { return "\ufeff" + text },
		"crlf":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"utf-16le": utf16(unicode.LittleEndian),
		"utf-16be": utf16(unicode.BigEndian),
	}
	for syntax, text := range samples {
		for way, save := range ways {
			t.Run(syntax+"/"+way, func(t *testing.T) {
				m := newMachine(t)
				m.Only = []string{m.write("servers", save(text))}
				m.expect("config:файлы /мой путь/run -p 80")
				equal(t, m.only().Line, 3)
			})
		}
	}
}

func TestBadFiles(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "one bad file hides no other", files: files{cursorFile: "{\n\"a\": 1\n\"b\": 2}", kiroFile: oneServer},
			want: []string{"kiro:a run", "!mcp.json:3 config-syntax JSON"}},
		{name: "blank files", files: files{cursorFile: "", vscodeFile: "// nothing\n", codexFile: "", gooseFile: "\n"}},
		{name: "a folder", files: files{cursorFile + "/x": ""}, want: []string{"!mcp.json:0 config-not-file"}},
		{name: "not an object", files: files{cursorFile: "[]"}, want: []string{"!mcp.json:1 config-not-object"}},
		{name: "servers in a list", files: files{cursorFile: `{"mcpServers": [{"command": "x"}]}`},
			want: []string{"!mcp.json:1 want-map mcpServers"}},
		{name: "another client's key", files: files{vscodeFile: oneServer, codexFile: "[mcpServers.a]\ncommand = 'x'"},
			want: []string{"!mcp.json:1 wrong-top-key mcpServers", "!config.toml:1 wrong-top-key mcpServers"}},
		{name: "servers in Claude Code's settings", files: files{".claude/settings.json": oneServer},
			want: []string{"settings.json:1 wrong-file Claude Code"}},
		{name: "broken settings that are not about servers", files: files{".config/Code/User/settings.json": `{"a": 1 "b": 2}`}},
		{name: "what a client is known to reject",
			files: files{clineFile: "// x\n" + oneServer, geminiUser: `{"mcpServers": {"a": {"command": "run",}}}`},
			want: []string{"gemini:a run [refused file-refused ~/" + geminiUser + "]", "cline:a run [refused file-refused ~/" + clineFile + "]",
				"!settings.json:1 client-trailing-comma Gemini CLI", "!cline_mcp_settings.json:1 client-comment Cline"}},
		{name: "what a client is said to reject", files: files{".config/Claude/claude_desktop_config.json": "\ufeff" + oneServer},
			want: []string{"claude-desktop:a run", "claude_desktop_config.json:1 client-bom Claude Desktop"}},
		{name: "one entry spoils Cline's file",
			files: files{clineFile: `{"mcpServers": {"a": {"command": "run", "args": [1]}, "b": {"command": "x"}}}`},
			want: []string{"cline:a run 1 [refused want-text args]", "cline:b x [refused file-refused ~/" + clineFile + "]",
				"!cline_mcp_settings.json:1 entry-spoils-file a"}},
		{name: "bad entries", files: files{cursorFile: `{"mcpServers": {"_note": "hi", "a": {}, "b": null, "c": {"command": "x", "args": "y"},
			"d": {"command": ["x"]}, "e": {"command": "x", "env": ["A=1"]}, "f": {"command": "run", "url": "", "args": null}}}`},
			want: []string{"cursor:a [refused no-command]", "cursor:b [refused no-command]", "cursor:c x [refused want-list args]",
				"cursor:d [refused want-text command]", "cursor:e x [refused want-map env]", "cursor:f run"}},
	})
}

func TestNamedFiles(t *testing.T) {
	named := func(name, file, content string, want ...string) scenario {
		return scenario{name: name, files: files{file: content, kiroFile: oneServer}, only: []string{file}, want: want}
	}
	runScenarios(t, []scenario{
		named("every spelling", "f", `{"mcpServers": {"a": {"serverUrl": "http://a"}, "b": {"httpUrl": "http://b"},
			"c": {"command": ["x", "y"]}, "d": {"transport": {"type": "sse", "url": "http://d"}}, "e": {"type": "odd", "cmd": "x"},
			"f": {"command": "x", "enabled": false}, "g": {"command": "${input:k}"}, "h": {"command": {"path": "x", "args": ["z"]}}}}`,
			"config:a http://a", "config:b http://b", "config:c x y", "config:d http://d", "config:e x", "config:f x [off disabled]",
			"config:g ${input:k} [unknowable client-value ${input:k}]", "config:h x z"),
		named("VS Code", "f", `{"servers": {"a": {"command": "x"}}}`, "vscode:a x"),
		named("a workspace", "f", `{"settings": {"mcp": {"servers": {"a": {"command": "x"}}}}}`, "vscode:a x"),
		named("Zed", "f", `{"context_servers": {"a": {"command": "x"}}}`, "zed:a x"),
		named("OpenCode", "f", `{"mcp": {"a": {"type": "local", "command": ["x"]}}}`, "opencode:a x"),
		named("Codex", "f", "model = 'm'\n[mcp_servers.a]\ncommand = 'x'", "codex:a x"),
		named("Goose", "f", "extensions:\n  a: {type: stdio, cmd: x}", "goose:a x"),
		named("DSH", "f", "- insert:\n"+dshRow("a", "command: x"), "dsh:a x"),
		named("DSH rows", "f", dshRow("a", "command: x"), "dsh:a x"),
		named("a bare map", "f", `{"a": {"command": "x"}}`, "config:a x"),
		named("a project's file is consent", "p/.mcp.json", `{"mcpServers": {"a": {"url": "http://a"}}}`, "config:a http://a"),
		named("by its path", "p/.cursor/mcp.json", `{"mcpServers": {"a": {"command": "${workspaceFolder}/x"}}}`, "cursor:a ~/p/x"),
		named("no servers", "f", `{"name": "x"}`, "f:0 no-server-list"),
		named("prose", "f", "hello", "!f:1 config-not-object"),
		named("no braces", "f", `"mcpServers": {}`, "!f:1 second-document"),
		{name: "missing", only: []string{"gone"}, want: []string{"!gone:0 config-missing"}},
		{name: "namesakes", files: files{"one": oneServer, "two": oneServer}, only: []string{"one", "two", "one"},
			want: []string{"config:a run", "config:~/two:a run"}},
		{name: "follows no project", only: []string{"f"}, files: files{"p/.mcp.json": oneServer,
			"f": `{"projects": {"@HOME@/p": {"mcpServers": {"mine": {"command": "x"}}}}}`},
			want: []string{"claude-code:~/p:mine x"}},
	})
}

func TestSelection(t *testing.T) {
	m := newMachine(t)
	m.write(kiroFile, oneServer)
	m.Extra = []string{m.write(cursorFile, oneServer), "~/team.json"}
	m.write("team.json", oneServer)
	for _, profile := range []string{"web", "desktop"} {
		m.write(".dsh/profiles/"+profile+"/package.json", "{}")
		m.write(".dsh/profiles/"+profile+"/cordis.patch.yml", "- insert:\n"+dshRow("a", "command: x"))
	}
	m.expect("dsh:desktop:a x", "dsh:web:a x", "cursor:a run", "kiro:a run", "config:a run")
	equal(t, m.load().Read[0], m.path(".dsh/profiles/desktop/cordis.patch.yml"))

	m.Clients = []health.Client{"kiro"}
	m.expect("kiro:a run", "cursor:a run", "config:a run")
	m.Extra = nil
	m.expect("kiro:a run")
	m.Profile = "web"
	m.expect("dsh:web:a x", "kiro:a run")
	m.Clients, m.Profile = nil, m.path(".dsh/profiles/desktop")
	m.expect("dsh:desktop:a x", "cursor:a run", "kiro:a run")
	m.Clients = []health.Client{"dsh"}
	m.expect("dsh:desktop:a x")
	m.Profile = "nope"
	m.expect("!nope:0 dsh-no-profile nope")
}

func TestLastGoodServersOutliveABadEdit(t *testing.T) {
	m := newMachine(t)
	path := m.write(cursorFile, oneServer)
	m.expect("cursor:a run")
	m.write(cursorFile, oneServer[:20])
	m.expect("cursor:a run", "!mcp.json:1 config-cut-short")
	m.expect("cursor:a run", "!mcp.json:1 config-cut-short")
	m.write(cursorFile, "")
	m.expect("cursor:a run", "!mcp.json:0 config-empty")
	m.write(cursorFile, strings.Replace(oneServer, "run", "new", 1))
	m.expect("cursor:a new")
	equal(t, os.Remove(path), nil)
	m.expect()
	m.write(cursorFile, "{")
	m.expect("!mcp.json:1 config-cut-short")
}

func TestOnlyChangedFilesAreReadAgain(t *testing.T) {
	m := newMachine(t)
	save := func(command string, at time.Time) {
		equal(t, os.Chtimes(m.write(cursorFile, strings.Replace(oneServer, "run", command, 1)), at, at), nil)
	}
	longAgo := time.Now().Add(-time.Hour)
	save("one", longAgo)
	m.expect("cursor:a one")
	save("two", longAgo)
	m.expect("cursor:a one")
	save("two", longAgo.Add(time.Minute))
	m.expect("cursor:a two")
}

func TestConsultedHasEveryFileThatMatters(t *testing.T) {
	m := newMachine(t)
	m.write(".claude.json", `{"projects": {"@HOME@/p": {}, "@HOME@/gone": {}}}`)
	m.write("p/.mcp.json", oneServer)
	m.write(vscodeFile, `{"servers": {"a": {"command": "x", "envFile": "@HOME@/vars"}}}`)
	m.write(".dsh/profiles/web/package.json", `{"dsh": {"profile": {"bundles": ["extra"]}}}`)
	m.write(".dsh/cordis.patch.yml", "- insert: [{name: 'cordis:include', config: {path: more.yml}}]")
	inventory := m.load()
	for _, name := range []string{
		cursorFile, "gone", "vars", "p/.cursor/mcp.json", "p/.claude/settings.local.json", ".config/Code/User/profiles",
		".dsh/profiles", ".dsh/.env", ".dsh/profiles/web/cordis.patch.yml", ".dsh/profiles/web/more.yml",
		".dsh/profiles/node_modules/extra/package.json",
	} {
		if !slices.Contains(inventory.Consulted, m.path(name)) {
			t.Errorf("%s is not consulted", name)
		}
	}
	equal(t, len(inventory.Searched), len(All())-1)
}

func manyServers(count int) string {
	servers := make([]string, count)
	for i := range servers {
		servers[i] = fmt.Sprintf(`"s%d": {"type": "http", "url": "http://127.0.0.1:1/%d"}`, i, i)
	}
	return `{"mcpServers": {` + strings.Join(servers, ",\n") + "}}"
}

func TestLimits(t *testing.T) {
	m := newMachine(t)
	path := m.write(cursorFile, manyServers(read.MaxServers))
	equal(t, len(m.load().Entries), read.MaxServers)
	m.write(kiroFile, oneServer)
	m.expect("kiro:a run", "!mcp.json:0 too-many-servers")
	m.write(cursorFile, manyServers(read.MaxServers+1))
	m.expect("kiro:a run", "!mcp.json:0 too-many-servers")

	m.loader = Loader{}
	equal(t, os.Truncate(path, read.MaxFileBytes+1), nil)
	m.expect("kiro:a run", "!mcp.json:0 config-too-large")
}

// writeLargeClaudeFile saves a ~/.claude.json that is nearly all history.
func (m *machine) writeLargeClaudeFile(megabytes int) {
	const projects = 200
	line := `{"display": "fix the \"failing\" test, пожалуйста \ud83d", "pastedContents": {"1": {"id": 1, "type": "text"}}},`
	history := strings.Repeat(line+"\n", megabytes<<20/projects/len(line))
	records := make([]string, projects)
	for i := range records {
		records[i] = fmt.Sprintf(`"@HOME@/p%d": {"history": [%s{}], "mcpServers": {}}`, i, history)
		m.write(filepath.Join(fmt.Sprint("p", i), "README"), "")
	}
	m.write(".claude.json", `{"projects": {`+strings.Join(records, ",")+"},"+oneServer[1:])
}

func TestALargeFileIsNotRetained(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	m := newMachine(t)
	m.writeLargeClaudeFile(10)
	before := heap()
	m.expect("claude-code:a run")
	if kept := heap() - before; kept > 1<<20 {
		t.Errorf("the loader keeps %d bytes", kept)
	}
	runtime.KeepAlive(m)
}

func BenchmarkClaudeFileOf50MB(b *testing.B) {
	m := newMachine(b)
	m.writeLargeClaudeFile(50)
	for b.Loop() {
		m.loader = Loader{}
		m.only()
	}
}

func Benchmark2000Servers(b *testing.B) {
	m := newMachine(b)
	m.Only = []string{m.write("many.json", manyServers(read.MaxServers))}
	for b.Loop() {
		equal(b, len(new(Loader).Load(m.Options).Entries), read.MaxServers)
	}
}
