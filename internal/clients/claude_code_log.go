package clients

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"mcptray/internal/clients/spec"
)

// claudeCodeLog has a file for each server and run, in a folder named after the working directory. All the files of a run have
// one name, the time of its first line, which stays through /clear, /resume and /cd.
var claudeCodeLog = spec.Log{
	Run: claudeRun,
	Files: func(s spec.LogScope) []spec.Place {
		session, err := readClaudeSession(s, claudeSessionFile(s))
		if err != nil {
			return nil
		}
		return []spec.Place{session.logs(s, "mcp-logs-{server}/"+s.Run)}
	},
	Spell:    claudeFileName,
	Stamp:    `"timestamp":"(?P<time>[^"]+)"`,
	Required: true,
	Phrases: []spec.Phrase{
		{Pattern: claudeSays + `(?:Starting connection with|Transient \S+ on initial connect|Scheduling reconnection)`, Means: spec.LogTrying},
		{Pattern: claudeSays + `\w+ transport closed/disconnected, attempting automatic`, Means: spec.LogTrying | spec.LogDropped},
		{Pattern: claudeSays + `Successfully connected \(transport`, Means: spec.LogConnected},
		{Pattern: claudeSays + `Skipping connection \(recent failure cached`, Means: spec.LogFailed},
		{Pattern: claudeSays + `(?:Authentication required for \S+ server|Skipping connection \(cached needs-auth)`, Means: spec.LogSignIn},
		{Pattern: claudeSays + `Skipping connection `},
		{Pattern: claudeSays + `Sending SIGINT to MCP server process`, Means: spec.LogStopped},

		{Pattern: claudeSays + `Tool '[^']*' completed successfully`, Means: spec.LogCallPassed},
		{Pattern: claudeCallFailed + `MCP server \\"[^"]*" tool \\"[^"]*" (?:timed out after|sent no response)`, Means: spec.LogCallTimedOut},
		{Pattern: claudeCallFailed, Means: spec.LogCallFailed},
		// It keeps the connection: the line stands for any error of the transport.
		{Pattern: claudeSays + `\w+ connection dropped after`, Means: spec.LogUnreachable},
		{
			Pattern: claudeSays + `(?:Connection error: (?:Error POSTing to endpoint|Dynamic Client Registration rejected)|Tool call returned 401)`,
			Means:   spec.LogRefused,
		},

		// A tool's error is written as it is, with the same key, but never during a try.
		{Pattern: `^\{"error":"Server rejected the configured Authorization header`, Means: spec.LogSignIn | spec.LogIfTrying},
		{Pattern: `"event":"dial_failed"`, Means: spec.LogFailed | spec.LogIfTrying},
	},
}

const (
	claudeSays       = `^\{"debug":"`
	claudeCallFailed = claudeSays + `Tool '[^']*' failed after [^:]*: `
)

// A claudeSession is the file that a process keeps once its dialogs of trust are answered. Times are in Unix milliseconds.
type claudeSession struct {
	ID      string `json:"sessionId"`
	Folder  string `json:"cwd"`
	Started int64  `json:"startedAt"`
	IDSince int64  `json:"sessionSince"` // 0 until /clear or /resume changes the id
}

func claudeSessionFile(s spec.LogScope) string {
	return filepath.Join(s.Folder("CLAUDE_CONFIG_DIR", ".claude"), "sessions", strconv.Itoa(s.PID)+".json")
}

func readClaudeSession(s spec.LogScope, path string) (session claudeSession, err error) {
	content, err := s.Read(path)
	if err != nil {
		return session, err
	}
	if json.Unmarshal(content, &session) != nil || session.ID == "" || session.Folder == "" || session.Started == 0 {
		return session, fs.ErrInvalid
	}
	return session, nil
}

func (c claudeSession) logs(s spec.LogScope, pattern string) spec.Place {
	root := filepath.Join(s.Folder("XDG_CACHE_HOME", ".cache"), "claude-cli-nodejs")
	switch runtime.GOOS {
	case "windows":
		root = filepath.Join(s.Folder("LOCALAPPDATA", "AppData/Local"), "claude-cli-nodejs", "Cache")
	case "darwin":
		root = filepath.Join(s.Home, "Library", "Caches", "claude-cli-nodejs")
	}
	return spec.Place{Folder: root, Pattern: claudeFileName(c.Folder) + "/" + pattern}
}

// claudeFileName is a pattern, since a long name is cut and ends with a hash.
func claudeFileName(name string) string {
	const longest = 200
	var spelt []byte
	for _, unit := range utf16.Encode([]rune(name)) {
		if plain := 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9'; !plain {
			unit = '-'
		}
		spelt = append(spelt, byte(unit))
	}
	if len(spelt) > longest {
		return string(spelt[:longest]) + "-*"
	}
	return string(spelt)
}

// claudeRun finds the run that has written under the session's id. After /clear there may be none yet: then it is the run that
// began with the session, if no other did.
func claudeRun(s spec.LogScope) (string, error) {
	const mostRuns = 16 // a script may start thousands in the same folder
	session, err := readClaudeSession(s, claudeSessionFile(s))
	started := time.UnixMilli(session.Started)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case started.Before(s.Started): // left by a process that had the same pid
		return "", nil
	}
	files := map[string][]string{}
	for _, path := range s.Glob(session.logs(s, "mcp-logs-*/*.jsonl")) {
		if run := filepath.Base(path); claudeRunBegan(run).After(s.Started) {
			files[run] = append(files[run], path)
		}
	}
	runs := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Compare(claudeRunBegan(a).Sub(started).Abs(), claudeRunBegan(b).Sub(started).Abs())
	})
	runs = runs[:min(len(runs), mostRuns)]
	for _, run := range runs {
		if session.wrote(s, files[run]) {
			return run, nil
		}
	}
	if session.IDSince == 0 {
		return "", nil
	}
	others := s.Glob(spec.Place{Folder: filepath.Dir(claudeSessionFile(s)), Pattern: "*.json"})
	runs = slices.DeleteFunc(runs, func(run string) bool {
		delay := claudeRunBegan(run).Sub(started)
		return delay < 0 || delay > 3*time.Second || slices.ContainsFunc(others, func(path string) bool {
			other, err := readClaudeSession(s, path)
			return err == nil && other.wrote(s, files[run])
		})
	})
	if len(runs) != 1 {
		return "", nil
	}
	return runs[0], nil
}

// claudeRunBegan reads a name such as 2026-01-02T03-04-05-678Z.jsonl, and gives the zero time for any other.
func claudeRunBegan(run string) time.Time {
	dash := strings.LastIndex(run, "-")
	began, _ := time.Parse("2006-01-02T15-04-05.000Z.jsonl", run[:max(dash, 0)]+"."+run[dash+1:])
	return began
}

// wrote passes over the lines from before the session took its id: they are those of the run that it has resumed.
func (c claudeSession) wrote(s spec.LogScope, files []string) bool {
	for _, path := range files {
		content, _ := s.Read(path) // a file that cannot be read shows nothing
		for text := range bytes.Lines(content) {
			var line struct {
				SessionID string
				Timestamp time.Time
			}
			if bytes.Contains(text, []byte(c.ID)) && json.Unmarshal(text, &line) == nil &&
				line.SessionID == c.ID && line.Timestamp.UnixMilli() >= c.IDSince {
				return true
			}
		}
	}
	return false
}
