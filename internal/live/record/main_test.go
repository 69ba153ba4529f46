package record

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const pid = 4100

// A window is a client that began an hour ago in a scratch home, with a reader.
type window struct {
	testing.TB
	client  health.Client
	home    string
	env     []string
	started time.Time
	now     time.Time // of the latest line
	reader  *Reader
}

func open(t testing.TB, client health.Client) *window {
	w := &window{TB: t, client: client, home: t.TempDir(), started: time.Now().Add(-time.Hour).Truncate(time.Second)}
	w.env, w.now = []string{"HOME=" + w.home, "USERPROFILE=" + w.home}, w.started
	w.restart()
	return w
}

// restart is mcptray's.
func (w *window) restart() {
	w.reader = NewReader(clients.Find(w.client).Log, w.process())
}

func (w *window) process() Process {
	return Process{
		PID: pid, Started: w.started, Folder: filepath.Join(w.home, "my shop"), Environ: func() []string { return w.env },
		ServerAt: func(url string) string { return map[string]string{"http://127.0.0.1:9/mcp": "web"}[url] },
	}
}

func (w *window) scope() spec.LogScope { return scopeOf(w.process()) }

func (w *window) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// path takes a name below the home folder, or a whole path.
func (w *window) path(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(w.home, name)
	}
	w.must(os.MkdirAll(filepath.Dir(name), 0o700))
	return name
}

func (w *window) add(name, text string) {
	w.Helper()
	file, err := os.OpenFile(w.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	w.must(err)
	_, err = file.WriteString(text)
	w.must(err)
	w.must(file.Close())
}

// stamp is the time of the next line.
func (w *window) stamp() string {
	w.now = w.now.Add(10 * time.Millisecond)
	return w.now.UTC().Format("2006-01-02T15:04:05.000Z")
}

func summary(r Record) string {
	words := []string{[]string{"unknown", "trying", "connected", "gave-up", "sign-in", "maybe"}[r.Status]}
	if r.WasConnected && r.Status != Connected {
		words = append(words, "was-connected")
	}
	if !r.Stopped.IsZero() {
		words = append(words, "stopped")
	}
	if !r.Dropped.IsZero() {
		words = append(words, "dropped")
	}
	if r.Faults > 0 || r.Fault != NoFault {
		words = append(words, fmt.Sprint(r.Faults, []string{"-none", "-refused", "-unreachable", "-timed-out"}[r.Fault]))
	}
	return strings.Join(words, " ")
}

// want reads, and compares the first server's summary.
func (w *window) want(want string, servers ...string) Record {
	w.Helper()
	records, unreadable := w.reader.Read(servers)
	got := summary(records[servers[0]])
	if unreadable {
		got += " unreadable"
	}
	if got != want {
		w.Errorf("%s: got %q, want %q", servers[0], got, want)
	}
	return records[servers[0]]
}

// A claudeRun writes as one run of Claude Code does.
type claudeRun struct {
	*window
	pid                   int
	began, since          time.Time
	id, folder, spelt, in string
}

func (w *window) claude(pid int, id string) *claudeRun {
	c := &claudeRun{window: w, pid: pid, began: w.now, id: id, folder: "/code/my shop", spelt: "-code-my-shop", in: ".claude"}
	c.save()
	return c
}

func (c *claudeRun) save() {
	session := map[string]any{"pid": c.pid, "sessionId": c.id, "cwd": c.folder, "startedAt": c.began.UnixMilli()}
	if !c.since.IsZero() {
		session["sessionSince"] = c.since.UnixMilli()
	}
	content, err := json.Marshal(session)
	c.must(err)
	c.must(os.WriteFile(c.sessionFile(), content, 0o600))
}

func (c *claudeRun) sessionFile() string {
	return c.path(fmt.Sprintf("%s/sessions/%d.json", c.in, c.pid))
}

func (c *claudeRun) switchTo(id string) {
	c.now = c.now.Add(time.Minute)
	c.id, c.since = id, c.now
	c.save()
}

func (c *claudeRun) file(server string) string {
	root := map[string]string{"windows": "AppData/Local/claude-cli-nodejs/Cache", "darwin": "Library/Caches/claude-cli-nodejs"}[runtime.GOOS]
	if root == "" {
		root = c.scope().Folder("XDG_CACHE_HOME", ".cache") + "/claude-cli-nodejs"
	}
	name := regexp.MustCompile(`[:.]`).ReplaceAllString(c.began.Add(300*time.Millisecond).UTC().Format("2006-01-02T15:04:05.000Z"), "-")
	return c.path(fmt.Sprintf("%s/%s/mcp-logs-%s/%s.jsonl", root, c.spelt, server, name))
}

// line takes a debug message, or the fields of another line if they begin with a quote.
func (c *claudeRun) line(message string) string {
	if message[0] != '"' {
		message = `"debug":` + quote(message)
	}
	return fmt.Sprintf(`{%s,"timestamp":%q,"sessionId":%q,"cwd":%s}`+"\n", message, c.stamp(), c.id, quote(c.folder))
}

func (c *claudeRun) log(server string, messages ...string) {
	for _, message := range messages {
		c.add(c.file(server), c.line(message))
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Lines of Claude Code.
const (
	dial       = `"debug":"Starting connection with timeout of 30000ms","event":"dial_start"`
	dialFailed = `"error":"Connection failed (ECONNREFUSED): no","event":"dial_failed"`
	connected  = "Successfully connected (transport: http) in 9ms"
	goodCall   = "Tool 'find' completed successfully in 3ms"
	failedCall = "Tool 'find' failed after 0s: no"
	slowCall   = `Tool 'find' failed after 1m 4s: MCP server "web" tool "find" timed out after 64s`
	broken     = "HTTP connection dropped after 2s uptime"
	httpError  = "Connection error: Error POSTing to endpoint: no"
	noise      = "No token data found"
)
