package clients

import (
	"slices"
	"testing"
)

// qwenAnswers are what qwen mcp approve and reject wrote in Qwen Code 0.24.4, with BIN=run and another description.
const qwenAnswers = `{"@HOME@/p": {
	"a": {"hash": "e50e5a32d073f447861d50221b154fd327abf9f59018a003734300292500c2c2", "status": "approved"},
	"b": {"hash": "b0b8a1e4429163acb53d8662611b3f307d0914719e47b7334a422f52154fd846", "status": "rejected"},
	"full": {"hash": "612a0dcce7635b3908220bc24fb552890afb64d0b53ec658dd57b6b0495bf09f", "status": "approved"}}}`

func TestQwenKimiWarpAmpKiloAndCrush(t *testing.T) {
	qwenFull := files{".qwen/mcpApprovals.json": qwenAnswers, "p/.qwen/settings.json": `{"mcpServers": {"full": {
		"timeout": 5e3, "description": "new", "command": "$BIN", "args": ["<é&\u2028>", "${UNSET}"],
		"env": {"description": "x", "A": "${BIN}"}, "trust": true}}}`}
	fullAs := func(command, rest string) string { return "qwen:~/p:full " + command + " <é& > " + rest }
	const streamable = `{"mcpServers": {"a": {"transport": "streamable-http", "url": "https://a.test"}, "b": {"command": "b"}}}`
	runScenarios(t, []scenario{
		{
			name: "Qwen's lists take wildcards, and exclusion wins",
			env:  []string{"QWEN_HOME=@HOME@/q", "BIN=run"},
			files: files{"q/settings.json": `{"mcp": {"allowed": ["db-*"], "excluded": ["db-?"]}, "mcpServers": {
				"db-main": {"command": "$BIN"}, "db-2": {"command": "b"}, "web": {"command": "c"}}}`},
			want: []string{"qwen:db-main run", "qwen:db-2 b [off disabled]", "qwen:web c [off disabled]"},
		},
		{
			name: "Kimi needs its token, and forgets the file that it migrated",
			files: files{
				".kimi-code/mcp.json": `{"mcpServers": {"a": {"url": "https://a.test", "bearerTokenEnvVar": "A_KEY"}}}`,
				".kimi/mcp.json":      `{"mcpServers": {"old": {"command": "old"}}}`,
			},
			want: []string{"kimi:a https://a.test [refused unset-variable A_KEY]"},
		},
		{
			name: "a missing token costs Kimi one entry",
			files: files{".kimi-code/mcp.json": `{"mcpServers": {
				"a": {"url": "https://a.test", "bearerTokenEnvVar": "A_KEY"}, "b": {"command": "b"}}}`},
			want: []string{"kimi:a https://a.test [refused unset-variable A_KEY]", "kimi:b b"},
		},
		{
			name:  "an unknown transport costs it all",
			files: files{".kimi-code/mcp.json": streamable},
			want: []string{
				"kimi:a https://a.test [refused bad-transport transport]", "kimi:b b [refused file-refused ~/.kimi-code/mcp.json]",
				"!mcp.json:1 entry-spoils-file a",
			},
		},
		{name: "the older Kimi knew it", files: files{".kimi/mcp.json": streamable}, want: []string{"kimi:a https://a.test", "kimi:b b"}},
		{
			name:     "Kimi reads only a trusted folder",
			projects: []string{"q"},
			files: files{
				".kimi-code/workspace-trust/wd_p_0": `{"root": "@HOME@/p", "trustedAt": 1}`,
				"p/.kimi-code/mcp.json":             oneServer, "q/.kimi-code/mcp.json": oneServer,
			},
			want: []string{"kimi:~/p:a run"},
		},
		{
			name: "Qwen asks about each of a project's servers",
			files: files{
				".qwen/mcpApprovals.json": qwenAnswers,
				"p/.qwen/settings.json":   `{"mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}, "c": {"command": "c"}}}`,
			},
			want: []string{"qwen:~/p:a a", "qwen:~/p:b b [off approval-rejected Qwen Code]", "qwen:~/p:c c [off approval-pending Qwen Code]"},
		},
		{
			name: "Qwen asks again about a changed entry",
			files: files{
				".qwen/mcpApprovals.json": qwenAnswers,
				"p/.qwen/settings.json":   `{"mcpServers": {"a": {"command": "a", "env": {"NODE_OPTIONS": "-r x"}}, "b": {"command": "c"}}}`,
			},
			want: []string{"qwen:~/p:a a [off approval-pending Qwen Code]", "qwen:~/p:b c [off approval-pending Qwen Code]"},
		},
		{name: "but not about a new description", env: []string{"BIN=run"}, files: qwenFull, want: []string{fullAs("run", "${UNSET}")}},
		{
			name: "a new value of a variable is a change", env: []string{"BIN=run", "UNSET=now"}, files: qwenFull,
			want: []string{fullAs("run", "now [off approval-pending Qwen Code]")},
		},
		{
			name: "without a variable that Qwen had, its answer cannot be matched", files: qwenFull, env: []string{"UNSET=now"},
			want: []string{fullAs("$BIN", "now [unknowable unset-variable BIN]")},
		},
		{
			name:     "Kilo, once installed, reads OpenCode's project file too",
			projects: []string{"p"},
			files: files{
				".config/kilo/opencode.json": `{"mcp": {"a": {"type": "local", "command": ["a"]}}}`,
				".kilo/kilo.json":            `{"mcp": {"b": {"type": "local", "command": ["b"]}}}`,
				"p/opencode.json":            `{"mcp": {"c": {"type": "local", "command": ["c"]}}}`,
			},
			want: []string{"opencode:~/p:c c", "kilo:a a", "kilo:b b", "kilo:~/p:c c"},
		},
		{
			name:  "Crush wants a type for a command too",
			files: files{".config/crush/crush.json": `{"mcp": {"a": {"command": "a"}}}`},
			want:  []string{"crush:a a [refused bad-transport type]"},
		},
		{
			name:  "an empty variable stops Warp's whole file",
			env:   []string{"EMPTY="},
			files: files{".warp/.mcp.json": `{"mcpServers": {"a": {"command": "a", "args": ["${EMPTY}"]}}}`},
			want:  []string{"warp:a a ${EMPTY} [refused unset-variable EMPTY]", "!.mcp.json:1 entry-spoils-file a"},
		},
		{
			name:  "Amp names the key that it wants",
			files: files{".config/amp/settings.jsonc": `{"mcpServers": {"a": {"command": "a"}}}`},
			want:  []string{"!settings.jsonc:1 wrong-top-key mcpServers"},
		},
		{
			name:     "Kilo merges a project's entry",
			projects: []string{"p"},
			files: files{
				".config/kilo/kilo.jsonc": `{"mcp": {"a": {"type": "local", "command": ["a", "b"]}}}`,
				"p/.kilo/kilo.json":       `{"mcp": {"a": {"enabled": false}}}`,
			},
			want: []string{"kilo:a a b", "kilo:~/p:a a b [off disabled]"},
		},
		{
			name: "Crush's shell is never run",
			env:  []string{"EMPTY="},
			files: files{
				".config/crush/crush.json": `{"mcp": {
					"a": {"type": "stdio", "command": "a", "env": {"K": "$(pass show k)"}},
					"b": {"type": "stdio", "command": "b", "args": ["${EMPTY:-x}", "y$UNSET"]},
					"c": {"type": "stdio", "command": "c", "env": {"K": "${NEEDED:?set it}"}},
					"d": {"type": "stdio", "command": "$(which d)"}}}`,
				".local/share/crush/crush.json": `{"mcp": {"d": {"disabled": true}}}`,
			},
			want: []string{
				"crush:a a [unknowable client-value $(…)]", "crush:b b x y",
				"crush:c c [refused unset-variable NEEDED]", "crush:d $(which d) [off disabled]",
			},
		},
	})
}

func TestQwenCompletesItsEnvironment(t *testing.T) {
	m := newMachine(t)
	m.setenv("A=real")
	m.write(".qwen/.env", "A=own\nB=own")
	m.write(".env", "B=home\nC=home")
	m.write(".qwen/settings.json", `{"env": {"C": "late", "D": "late"}, "mcpServers": {"a": {"command": "a", "args": ["$A,$B,$C,$D"]}}}`)
	server := m.only()
	equal(t, server.Args, []string{"real,own,home,$D"})
	for _, pair := range []string{"A=real", "B=own", "C=home", "D=late"} {
		if !slices.Contains(server.Inherited, pair) {
			t.Errorf("the child lacks %s", pair)
		}
	}
}
