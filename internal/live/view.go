// Package live watches the copies of servers that AI clients run on this machine. It observes and judges nothing:
// package diagnose decides which ends are losses. Command lines, environments and logs are read, compared and dropped.
package live

import (
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/process"
)

// A View is what is known at one moment. It is never changed once it is handed out.
type View struct {
	// Copies run, or have ended under a client that still runs. The oldest come first.
	Copies []Copy
	// Missing has the ids of enabled entries for which a newly started client got no copy.
	// Each start of a client is reported in one view only.
	Missing []string
}

// A Copy is a process that a client started for one of its entries.
type Copy struct {
	Entry   string // its id
	Client  health.Client
	Holder  Holder
	PID     int
	Started time.Time // by the system; with PID, it names the process for good
	Seen    time.Time // when it was first found; unlike Started, it can be compared with the times below
	Memory  uint64    // resident bytes, with its descendants

	// Reconnect is its client's way to get a lost server back.
	Reconnect health.Advice

	// Window is the pid of the terminal's process that a daemon runs the copy for; 0 if there is none.
	Window       int
	WindowClosed bool
	// Abandoned marks what is left of a copy whose wrapper has ended, so that the client no longer talks to it.
	Abandoned bool
	// Withdrawn is set if the entry has been changed, removed or switched off.
	Withdrawn bool
	// Superseded is set if, after its end, the client has begun a session that starts servers when it needs them.
	Superseded bool

	Ended     time.Time // zero while it runs
	Ending    process.Ending
	Testimony Testimony
}

// Runs reports that the copy has not ended.
func (c Copy) Runs() bool { return c.Ended.IsZero() }

// A Holder is the process of a client that starts its servers.
type Holder struct {
	PID    int
	Ended  time.Time // zero while it runs
	Habits spec.Habits
}

// A Testimony is what a client's own files say about the end of a copy.
type Testimony uint8

// The testimonies.
const (
	Silent        Testimony = iota
	Deliberate              // its log has the line for a stop, or a session ended at that time
	Unexpected              // its log has the line for an unexpected close
	SessionGoesOn           // none of its sessions has ended
)
