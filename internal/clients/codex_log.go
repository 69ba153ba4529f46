package clients

import (
	"cmp"
	"path/filepath"

	"mcptray/internal/clients/spec"
)

// codexLog is a table that all its processes share, and that also holds prompts. A row's text begins with its spans.
var codexLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{{Folder: cmp.Or(s.Getenv("CODEX_SQLITE_HOME"), s.Folder("CODEX_HOME", ".codex")), Pattern: "logs_2.sqlite"}}
	},
	// The limits bound the work on a table of gigabytes. Of a thread's other rows it takes the first span, which names the terminal.
	Query: `
		SELECT * FROM (
			SELECT id, strftime('%Y-%m-%dT%H:%M:%S', ts, 'unixepoch') || printf('.%09dZ ', ts_nanos) ||
				ifnull(thread_id, '') || ' ' || substr(feedback_log_body, 1, iif(mcp, 8192, instr(feedback_log_body, '}')))
			FROM (
				SELECT *, target IN (
					'rmcp::service', 'codex_mcp_startup', 'codex_mcp::rmcp_client', 'codex_mcp::connection_manager::tool_catalog'
				) AS mcp FROM logs
			)
			WHERE id > max(?1, (SELECT max(id) FROM logs) - 100000) AND process_uuid LIKE 'pid:' || ?2 || ':%'
				AND iif(mcp, instr(feedback_log_body, 'server_name='), thread_id NOTNULL AND feedback_log_body LIKE 'app_server.request{%')
			ORDER BY id DESC LIMIT 2000
		)
		UNION ALL SELECT max(id), NULL FROM logs
		ORDER BY 1`,
	Sessions: func(s spec.LogScope) spec.Place {
		return spec.Place{Folder: filepath.Join(s.Folder("CODEX_HOME", ".codex"), "thread-writer-locks"), Pattern: "[^.]*.lock"}
	},
	Stamp:    `^(?P<time>\S+) (?P<session>\S*) (?:app_server\.request\{[^}]*connection_id=(?P<terminal>\d+))?`,
	Required: true,
	Phrases: []spec.Phrase{
		{
			Pattern: codexThread + `start_server_task\{server_name=(?P<server>[^}]+)\}:serve_inner: Service initialized as client`,
			Means:   spec.LogConnected,
		},
		{Pattern: codexThread + ` ?MCP server unavailable server_name=(?P<server>"[^"]+") reason="authentication req`, Means: spec.LogSignIn},
		{Pattern: codexThread + ` ?MCP server (?:unavailable|startup failed) server_name=(?P<server>"[^"]+")`, Means: spec.LogFailed},
		// These come at each turn.
		{Pattern: codexThread + ` omitting MCP server without an exact ready client server_name=(?P<server>.+)$`, Means: spec.LogAbsent},
		{Pattern: codexThread + ` omitting pending optional MCP server server_name=(?P<server>.+)$`, Means: spec.LogTrying},
		{Pattern: codexThread + ` using cached MCP catalog without waiting for startup server_name=(?P<server>.+)$`, Means: spec.LogRetracted},
	},
}

const (
	codexSpans = `(?:[\w.]+(?:\{[^}]*\})?:)*`
	// codexThread matches the spans of a row about a thread's connection. /mcp makes connections of its own, which say nothing of it.
	codexThread = `^\S+ (?:\S+ ` + codexSpans + `| (?:` + codexSpans + `mcp\.runtime\.refresh:` + codexSpans + `)?)`
)
