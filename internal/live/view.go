// Package live watches the AI clients that run on this machine: their servers' processes, and their records. It observes
// and judges nothing: package diagnose decides what a client has and lacks. Command lines, environments and logs are read,
// compared and dropped.
package live

import (
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

// A View is what is known at one moment. It is never changed once it is handed out.
type View struct {
	At        time.Time
	Windows   []Window // the oldest first
	Leftovers []Leftover
	// Projects is what the windows mean for the roster.
	Projects spec.ProjectsInUse
}

// A Window is a running client.
type Window struct {
	health.Window
	Seen   time.Time // when it was first found
	Habits spec.Habits
	// Lazy marks one that may do without a server until it needs it.
	Lazy bool
	// Suspended is read only while one of its servers is.
	Suspended bool
	// NewestSession is when its client last began a session that starts servers on demand; zero if it has none.
	NewestSession time.Time
	// Unmatched has the start times of its children that fit no entry, and may be servers all the same.
	Unmatched []time.Time
	Servers   []WindowServer
}

// A WindowServer is one entry in one window.
type WindowServer struct {
	Entry  *spec.Entry
	ID     string
	Client *spec.Client
	// Wanted is since when the window has had the entry; zero if that is not known.
	Wanted time.Time
	// AddedLater marks an entry that was written after the window had read its files.
	AddedLater bool
	Processes  []Process // the oldest first
	Record     record.Record
}

// A Process is one that a client started for an entry.
type Process struct {
	PID       int
	Started   time.Time // by the system; with PID, it names the process for good
	Seen      time.Time // when it was first found; unlike Started, it can be compared with the times below
	Memory    uint64    // resident bytes, with its descendants
	Suspended time.Time // since when it has been stopped by a signal; zero if it is not

	Ended  time.Time // zero while it runs
	Ending process.Ending
	// Withdrawn is set if the client has reason to stop it: the entry is gone, off, or changed for a client that follows edits.
	Withdrawn bool
	Session   Session
}

// Runs reports that the process has not ended.
func (p Process) Runs() bool { return p.Ended.IsZero() }

// A Session is what a client's sessions say about the end of a process.
type Session uint8

// The possibilities.
const (
	NoSessions    Session = iota
	SessionGoesOn         // none has ended
	SessionOver           // one ended at that time, or another has begun since
)

// A Leftover is a server's process whose client has ended.
type Leftover struct {
	Process
	ID     string // of its entry
	Client health.Client
	Since  time.Time // when the client ended; zero if that was before mcptray started
}
