package spec

import (
	"cmp"
	"path/filepath"
	"runtime"
	"time"
)

// A Log says where a client records its connections to servers, and what the lines mean.
// The zero value is for a client that records nothing.
type Log struct {
	// Run finds what sets this process's files apart from those of other runs. It may be nil. It is asked again, whenever
	// something that it looked at has changed, until it gives more than "".
	Run func(LogScope) (string, error)
	// Files says where the log is. It is asked again whenever something that it looked at has changed.
	Files func(LogScope) []Place
	// Spell gives a server's name as it stands for {server} in a Place, or begins a tool's name. By default, any
	// character may stand for one that a file's name cannot have.
	Spell func(server string) string
	// Query makes Files SQLite databases. Given the last id read and the pid, it selects later rows as an id and a line, in order,
	// and ends with the highest id that the table has.
	Query string
	// Sessions, if set, has a file for each session that is open, named after it. What a line says ends with its session.
	Sessions func(LogScope) Place

	// Stamp is a regular expression that every line of the client's own matches. Its group "time" is in RFC 3339, or else in
	// local time with a space for the T. The groups "run", "session" and "terminal" are for logs that several of them share.
	Stamp string
	// Phrases are tried in order, and the first that matches a line decides.
	Phrases []Phrase
	// Required says that every run writes one of the phrases, so that a log without any has moved or changed its format.
	Required bool
}

// A Place is a pattern below a folder, whose own name may hold anything. A pattern with {server} has a file for each server.
type Place struct{ Folder, Pattern string }

// A Phrase gives a meaning to the lines that match a regular expression. Anchor it, or a server's words that a line quotes could
// match. In a log of several servers the group "server", which may be a quoted string, names one; or the group "tool" does,
// with the server's name, "_" and more; or the group "url" does.
type Phrase struct {
	Pattern string
	Means   LogEvent
}

// A LogEvent is a set of things that a line says.
type LogEvent uint32

// What a line can say.
const (
	LogTrying    LogEvent = 1 << iota // a try has begun, or another is announced
	LogConnected                      // the handshake has passed
	LogFailed                         // a try has failed
	LogSignIn                         // a try has failed for want of a sign-in
	LogAbsent                         // it is not connected, for whatever reason was given before
	LogRetracted                      // an earlier failure no longer holds
	LogStopped                        // the client has closed the connection on purpose
	LogDropped                        // the connection has closed unexpectedly

	LogCallPassed   // a call has its result
	LogCallFailed   // a call has failed: by the tool's own error, unless a fault in transport comes just before
	LogCallTimedOut // the client has stopped waiting for a call
	LogUnreachable  // a fault in transport
	LogRefused      // an HTTP error, just before or after the call that it fails

	LogSomeConnected // a server that the line does not name has connected
	LogRunBegins     // the first line of the run that works in the group "folder"

	LogIfTrying // the line counts only during a try
	LogRetried  // the client tries once more after a server's first failure, and does not say so
)

// A LogScope is a running client, and the means to look for its files. They note what they were asked, to tell when to ask again.
type LogScope struct {
	PID int
	// Started is a little before the process began, as clocks are coarse.
	Started time.Time
	Home    string
	Getenv  func(name string) string
	// Run is what Log.Run gave.
	Run string
	// Glob gives the paths that match, in order. Written keeps those that have changed since Started.
	Glob, Written func(Place) []string
	// Read gives a small file whole, and the two ends of a large one.
	Read func(path string) ([]byte, error)
}

// Folder is the value of a variable, or else a path below the home folder.
func (s LogScope) Folder(variable, fallback string) string {
	return cmp.Or(s.Getenv(variable), filepath.Join(s.Home, fallback))
}

// AppData is where graphical programs keep their settings.
func (s LogScope) AppData() string {
	switch runtime.GOOS {
	case "windows":
		return s.Folder("APPDATA", "AppData/Roaming")
	case "darwin":
		return filepath.Join(s.Home, "Library", "Application Support")
	}
	return s.Folder("XDG_CONFIG_HOME", ".config")
}
