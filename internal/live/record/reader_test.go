package record

import (
	"os"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
)

func TestAClientWithNoLogHasNoRecords(t *testing.T) {
	if records, unreadable := NewReader(spec.Log{}, Process{}).Read([]string{"web"}); len(records) > 0 || unreadable {
		t.Errorf("got %v, %v", records, unreadable)
	}
}

func TestUnfinishedAndOverlongLines(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial)
	line := c.line(dialFailed)
	w.add(c.file("web"), line[:len(line)-1])
	w.want("trying", "web")
	w.add(c.file("web"), "\n"+strings.Repeat("x", 3*maxLine))
	w.want("gave-up", "web")
	w.add(c.file("web"), c.line(connected)) // ends the long line
	w.want("gave-up", "web")
	c.log("web", connected)
	w.want("connected", "web")
}

func TestAFailureDoesNotOutliveLinesThatWereMissed(t *testing.T) {
	for name, test := range map[string]struct {
		miss func(*claudeRun)
		want string
	}{
		"removed": {func(c *claudeRun) { c.must(os.Remove(c.file("web"))) }, "unknown"},
		"emptied": {func(c *claudeRun) { c.must(os.Truncate(c.file("web"), 0)) }, "unknown"},
		"rotated": {func(c *claudeRun) {
			c.must(os.Rename(c.file("web"), c.file("web")+".1"))
			c.log("web", noise, noise, noise, noise)
		}, "unknown"},
		"flooded": {func(c *claudeRun) { c.fill(c.file("web"), c.line(noise), 3*maxRead) }, "unknown"},
		"no file": {func(c *claudeRun) {
			c.must(os.Remove(c.file("web")))
			c.must(os.Mkdir(c.file("web"), 0o700))
		}, "unknown unreadable"},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, "claude-code")
			c := w.claude(pid, "a")
			c.log("web", dial, dialFailed)
			w.want("gave-up", "web")
			test.miss(c)
			w.want(test.want, "web")
		})
	}
}

func TestALogThatComesBackIsReadAgain(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	c.log("web", dial, dialFailed)
	w.want("gave-up", "web")
	w.must(os.Rename(c.file("web"), w.path("away")))
	w.want("unknown", "web")
	w.must(os.Rename(w.path("away"), c.file("web")))
	w.want("gave-up", "web")
}

func TestAChangedFormatIsUnreadable(t *testing.T) {
	w := open(t, "opencode")
	w.add(openCodeLog, `{"at": 1, "message": "server unavailable", "key": "files"}`+"\n")
	w.want("unknown unreadable", "files")

	w = open(t, "opencode")
	w.started = time.Now()
	w.restart()
	w.want("unknown", "files") // it has only just started
}

func TestAnIdleReadSearchesNothing(t *testing.T) {
	w := open(t, "claude-code")
	c := w.claude(pid, "a")
	log, searches := clients.Find(w.client).Log, 0
	run, files := log.Run, log.Files
	log.Run = func(s spec.LogScope) (string, error) { searches++; return run(s) }
	log.Files = func(s spec.LogScope) []spec.Place { searches++; return files(s) }
	w.reader = NewReader(log, w.process())
	for _, want := range []string{"unknown", "connected"} {
		time.Sleep(2 * tick)
		w.want(want, "web", "never started")
		searches = 0
		if w.want(want, "web", "never started"); searches > 0 {
			t.Errorf("%d searches while %s", searches, want)
		}
		c.log("web", dial, connected)
	}
}

func (w *window) fill(name, line string, size int) {
	chunk := strings.Repeat(line, 1<<20/len(line)+1)
	for ; size > 0; size -= len(chunk) {
		w.add(name, chunk)
	}
}

// hugeLogs have their first word on the run far from both ends, or at the very start, and the last at the end.
var hugeLogs = map[string]func(t testing.TB, size int) *window{
	"own": func(t testing.TB, size int) *window {
		c := open(t, "claude-code").claude(pid, "a")
		c.log("web", dial, connected)
		c.fill(c.file("web"), c.line(noise), size)
		c.log("web", dial, dialFailed)
		return c.window
	},
	"shared": func(t testing.TB, size int) *window {
		w := open(t, "opencode")
		w.now = w.started.Add(-time.Hour)
		w.fill(openCodeLog, w.openCodeLine("older", "loop"), size/2)
		w.now = w.started
		w.beginOpenCode("own", "my shop")
		w.add(openCodeLog, w.openCodeLine("own", "evaluated permission=web_find pattern=*"))
		w.fill(openCodeLog, w.openCodeLine("own", "loop"), size/2)
		w.add(openCodeLog, w.openCodeLine("own", `"server unavailable" key=web type=local status=failed`))
		return w
	},
}

func TestALargeLogGivesItsLatestState(t *testing.T) {
	for name, write := range hugeLogs {
		t.Run(name, func(t *testing.T) { write(t, 6*maxRead).want("gave-up was-connected", "web") })
	}
}

func BenchmarkGigabyte(b *testing.B) {
	for name, write := range hugeLogs {
		b.Run(name, func(b *testing.B) {
			w := write(b, 1<<30)
			b.ReportAllocs()
			for b.Loop() {
				w.restart()
				w.want("gave-up was-connected", "web")
			}
		})
	}
}

func BenchmarkIdleRead(b *testing.B) {
	c := open(b, "claude-code").claude(pid, "a")
	servers := strings.Split("abcdefghijklmno", "")
	for _, server := range servers {
		c.log(server, dial, connected)
	}
	c.want("connected", servers...)
	b.ReportAllocs()
	for b.Loop() {
		c.reader.Read(servers)
	}
}

// Whatever a log holds, it gives the same records whether it is read at once or as it grows.
func FuzzReadInTwoParts(f *testing.F) {
	var logs []spec.Log
	for _, client := range clients.All() {
		if client.Log.Files != nil {
			logs = append(logs, client.Log)
		}
	}
	const at = "2026-01-02T03:04:05.678Z"
	for i := range logs {
		for _, seed := range []string{
			`{` + dial + `,"timestamp":"` + at + `"}` + "\n{" + dialFailed + `,"timestamp":"` + at + `"}`,
			at + "  " + starting + unavailable + "\n" + at + " t1 " + inTurn + omitted,
			"timestamp=" + at + ` level=INFO run=a message="creating instance" directory=.`,
			at + ` [WARNING] [rust:mcp] MCP server connection failed {"server_name":"web"}`,
			"2026-01-02 03:04:05.678 [info] Connection state: Error Process exited with code 1",
			at + " [web] [error] Server disconnected\r\n" + at + " ERROR web context server failed to start:",
		} {
			f.Add(uint8(i), []byte(seed+"\n"), uint16(100))
		}
	}
	w := open(f, "zed")
	formats := make([]format, len(logs))
	for i, log := range logs {
		formats[i] = compile(log)
	}
	f.Fuzz(func(t *testing.T, client uint8, content []byte, cut uint16) {
		folder, index := t.TempDir(), int(client)%len(logs)
		read := func(name string, parts ...[]byte) (records map[string]Record) {
			r := NewReader(spec.Log{Files: func(spec.LogScope) []spec.Place { return []spec.Place{{Folder: folder, Pattern: name + "{server}"}} }},
				Process{Folder: ".", Environ: w.process().Environ})
			r.format = formats[index]
			for _, part := range parts {
				(&window{TB: t}).add(folder+"/"+name+"web", string(part))
				records, _ = r.Read([]string{"web"})
			}
			return records
		}
		middle := int(cut) % (len(content) + 1)
		whole, parts := read("whole", content)["web"], read("parts", content[:middle], content[middle:])["web"]
		if summary(whole) != summary(parts) || !whole.Since.Equal(parts.Since) || (whole.Faults == 0) != (whole.Fault == NoFault) {
			t.Errorf("got %+v at once, and %+v in parts", whole, parts)
		}
	})
}

func FuzzClaudeCodesSessionFile(f *testing.F) {
	f.Add([]byte(`{"sessionId":"b","cwd":"/code/my shop","startedAt":9999999999999,"sessionSince":1}`))
	f.Add([]byte(`{"sessionId":"b","cwd":"../*","startedAt":9999999999999}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		c := open(t, "claude-code").claude(pid, "not in the corpus")
		c.log("web", dial, dialFailed)
		c.must(os.WriteFile(c.sessionFile(), content, 0o600))
		if records, unreadable := c.reader.Read([]string{"web"}); unreadable && len(records) > 0 {
			t.Errorf("got %v from a file that is not understood", records)
		}
	})
}

func TestAServerThatIsLoggedByItsURL(t *testing.T) {
	w := open(t, "copilot")
	log := func(message string) {
		w.add(".copilot/logs/process-1700000000000-4100.log", w.stamp()+" [WARNING] [rust:mcp::client] "+message+"\n")
	}
	const failed = `server/discover failed; retrying with legacy initialize {"error":"Client error: error sending request for url (`
	log(failed + `http://127.0.0.1:9/other)"}`)
	w.want("unknown", "web")
	log(failed + `http://127.0.0.1:9/mcp)"}`)
	log(failed + `http://127.0.0.1:9/mcp)"}`)
	w.want("gave-up", "web")
	log(`Service initialized as client {"peer_info":"…"}`)
	w.want("maybe", "web")
}
