// Package record reads what a running client has logged about its servers. It keeps classes, times and counts, and never a line's text.
package record

import "time"

// Status is the state of a client's connection to a server.
type Status uint8

// The statuses.
const (
	Unknown Status = iota
	Trying
	Connected
	GaveUp // a try has failed, and no other has been announced since
	NeedsSignIn
)

// A CallFault is a failure of a call that is not the tool's own.
type CallFault uint8

// The faults.
const (
	NoFault CallFault = iota
	Refused
	Unreachable
	TimedOut
)

// A Record is what one client has logged about one server. Times are the lines' own.
type Record struct {
	// Status is the latest evidence on the connection, and Since is its time. A good call means Connected.
	Status Status
	Since  time.Time
	// WasConnected says that it was connected at some time in this run of the client.
	WasConnected bool
	// Stopped is the time of the latest deliberate stop, and Dropped that of the latest unexpected close.
	Stopped, Dropped time.Time
	// Faults counts the latest calls that failed in a row, and Fault says how. LastCall is when the latest call ended.
	Fault    CallFault
	Faults   int
	LastCall time.Time
}
