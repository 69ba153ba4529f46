package record

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testkit/mcptest"
)

// A codexRun writes as Codex does, and keeps its database open.
type codexRun struct {
	*window
	db  *sql.DB
	pid int
}

const codexHome = "codex #1 100%"

func openCodex(t testing.TB) *codexRun {
	w, usual := open(t, "codex"), slowQuery
	slowQuery = queryTimeout
	t.Cleanup(func() { slowQuery = usual })
	w.env = append(w.env, "CODEX_HOME="+w.path(codexHome))
	w.restart()
	db, err := sql.Open("sqlite", w.path(codexHome+"/logs_2.sqlite"))
	w.must(err)
	t.Cleanup(func() { _ = db.Close() })
	c := &codexRun{w, db, pid}
	c.exec(`PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;
		CREATE TABLE logs (id INTEGER PRIMARY KEY AUTOINCREMENT, ts INTEGER, ts_nanos INTEGER, target TEXT,
			feedback_log_body TEXT, thread_id TEXT, process_uuid TEXT)`)
	return c
}

func (c *codexRun) exec(statements string) {
	_, err := c.db.Exec(statements)
	c.must(err)
}

func (c *codexRun) log(thread, target, text string) {
	c.stamp()
	c.exec(fmt.Sprintf(`INSERT INTO logs VALUES (NULL, %d, %d, '%s', '%s', nullif('%s', ''), 'pid:%d:5f0c')`,
		c.now.Unix(), c.now.Nanosecond(), target, text, thread, c.pid))
}

func (c *codexRun) beginThread(name string) (end func()) {
	lock := codexHome + "/thread-writer-locks/" + name + ".lock"
	c.add(lock, "")
	c.must(os.Chtimes(c.path(lock), c.now, c.now))
	return func() { c.must(os.Remove(c.path(lock))) }
}

const (
	listing     = `app_server.request{otel.name="mcpServerStatus/list"}:mcp.request:`
	starting    = `app_server.request{otel.name="thread/start"}:session_init:mcp.runtime.refresh:mcp.request:`
	inTurn      = `session_loop{thread_id=t1}:run_turn{cwd=/my shop}:mcp.binding.catalog_capture:`
	initialized = `start_server_task{server_name=web}:serve_inner: Service initialized as client peer_info=Some(…)`
	unavailable = ` MCP server unavailable server_name="web" reason="HTTP request failed"`
	omitted     = ` omitting MCP server without an exact ready client server_name=web`
	catalog     = "codex_mcp::connection_manager::tool_catalog"
)

func TestCodexsRows(t *testing.T) {
	c := openCodex(t)
	c.want("unknown", "web")
	c.log("", "codex_mcp_startup", listing+unavailable)
	c.log("", "codex_rmcp_client::stdio_server_launcher", unavailable[1:])
	c.log("", "rmcp::service", starting+"start_server_task{server_name=x}:serve_inner: received notification "+starting+unavailable)
	c.log("", "rmcp::service", "server_name=x\n9 "+c.stamp()+"  "+starting+unavailable)
	c.pid = 41000
	c.log("", "codex_mcp_startup", starting+unavailable)
	c.pid = pid
	c.want("unknown", "web")

	c.log("", "codex_mcp_startup", starting+` MCP server unavailable server_name="web" reason="authentication required; sign in"`)
	since := c.now
	c.log("", "rmcp::service", listing+initialized)
	c.log("t1", catalog, inTurn+omitted)
	if r := c.want("sign-in", "web"); !r.Since.Equal(since) {
		t.Errorf("got %v, want %v", r.Since, since)
	}
	c.log("t1", catalog, inTurn+" using cached MCP catalog without waiting for startup server_name=web")
	c.want("unknown", "web")
	c.log("t1", catalog, inTurn+" omitting pending optional MCP server server_name=web")
	c.want("trying", "web")
	c.log("", "codex_mcp::rmcp_client", `MCP server startup failed server_name="web" error=timed out`)
	c.want("gave-up", "web")
	c.log("", "rmcp::service", starting+initialized)
	c.want("connected", "web")
	c.log("t1", catalog, inTurn+omitted)
	c.want("gave-up was-connected", "web")
}

func TestWhatCodexsDaemonRecordedEndsWithTheThread(t *testing.T) {
	c := openCodex(t)
	c.beginThread("t0")
	c.now = c.now.Add(10 * time.Minute)
	end := c.beginThread("t1")
	c.log("", "codex_mcp_startup", starting+unavailable)
	c.want("gave-up", "web")
	end()
	c.want("unknown", "web")

	c.now = c.now.Add(10 * time.Minute)
	end = c.beginThread("t1") // resumed
	c.now = c.now.Add(10 * time.Minute)
	c.log("t1", catalog, inTurn+omitted)
	c.want("gave-up", "web")
	end()
	c.restart()
	c.want("unknown", "web")
}

func TestEachTerminalOfCodexsDaemonHasItsOwnRecords(t *testing.T) {
	c := openCodex(t)
	from := func(terminal string) string {
		return strings.Replace(starting, "}", " app_server.connection_id="+terminal+"}", 1)
	}
	want := func(want string) {
		t.Helper()
		c.reader.Read([]string{"web"})
		var got []string
		for _, terminal := range c.reader.Terminals() {
			got = append(got, terminal.ID+" "+summary(terminal.Records["web"]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const cached = inTurn + " using cached MCP catalog without waiting for startup server_name=web"
	c.log("", "codex_mcp_startup", from("2")+unavailable)
	c.log("t2", "codex_core::shell_snapshot", from("5")+unavailable) // only its first span is read
	want("2 gave-up, 5 unknown")
	c.log("t2", catalog, cached)
	c.log("t2", "rmcp::service", inTurn+initialized)
	want("2 gave-up, 5 connected")
	c.restart()
	want("2 gave-up, 5 connected")
	c.log("nobodys", catalog, inTurn+omitted)
	want("2 gave-up, 5 connected")
	c.log("nobodys", catalog, cached)
	want("2 unknown, 5 connected")
	c.log("", "codex_mcp_startup", from("2")+unavailable)
	c.log("t3", "codex_core::shell_snapshot", from("2"))
	want("2 gave-up, 5 connected")
	c.now = c.now.Add(time.Minute)
	c.log("t4", "codex_core::shell_snapshot", from("2"))
	want("2 unknown, 5 connected")
}

func TestCodexsDatabaseIsLeftAsItWas(t *testing.T) {
	c := openCodex(t)
	c.log("", "codex_mcp_startup", starting+unavailable)
	c.must(c.db.Close())
	before := versionOf(c.path(codexHome + "/logs_2.sqlite"))
	c.want("gave-up", "web")
	if files, _ := os.ReadDir(c.path(codexHome)); len(files) != 1 || versionOf(filepath.Join(c.path(codexHome), files[0].Name())) != before {
		t.Errorf("got %v", files)
	}
}

func TestAChangedDatabaseEndsInSilence(t *testing.T) {
	c := openCodex(t)
	c.log("", "codex_mcp_startup", starting+unavailable)
	c.want("gave-up", "web")
	c.exec(`ALTER TABLE logs RENAME feedback_log_body TO body`)
	c.want("gave-up", "web") // one failure may pass
	c.want("unknown unreadable", "web")
	open(t, "codex").want("unknown unreadable", "web") // it has none
}

func TestASlowQueryIsAnsweredAtALaterRead(t *testing.T) {
	c := openCodex(t)
	c.log("", "codex_mcp_startup", starting+unavailable)
	slowQuery = 0
	c.want("gave-up", "web")
	c.log("", "rmcp::service", starting+initialized)
	c.want("gave-up", "web")
	mcptest.Eventually(t, "the answer", func() bool {
		records, _ := c.reader.Read([]string{"web"})
		return records["web"].Status == Connected
	})
}

func BenchmarkCodexsNewRow(b *testing.B) {
	c := openCodex(b)
	for b.Loop() {
		c.log("", "codex_mcp_startup", starting+unavailable)
		c.want("gave-up", "web")
	}
}

func BenchmarkCodexsGigabyte(b *testing.B) {
	c := openCodex(b)
	c.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 1000000)
		INSERT INTO logs SELECT NULL, 1, 1, 'rmcp::service', printf('%1000s', 'server_name='), NULL, 'pid:1:5f0c' FROM n;
		PRAGMA wal_checkpoint(TRUNCATE)`)
	c.log("", "codex_mcp_startup", starting+unavailable)
	for b.Loop() {
		c.restart()
		c.want("gave-up", "web")
	}
}
