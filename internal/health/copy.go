package health

import "time"

// A CopyState says what has become of a client's own copy of a server.
type CopyState string

// The states of a copy.
const (
	Connected CopyState = "connected" // it runs under a running client
	Lost      CopyState = "lost"      // it died, and its client runs on without it
	Stopped   CopyState = "stopped"   // it ended, perhaps on purpose
	Leftover  CopyState = "leftover"  // it outlived its client
)

// A Copy is a server's process that a client on this machine runs, or ran.
type Copy struct {
	Client      Client
	State       CopyState
	PID         int
	Started     time.Time // with PID, it names the process for good
	MemoryBytes uint64    // with its descendants; 0 once it has ended
	Since       time.Time // when it ended, or else when it started
	Reconnect   Advice    // the way to get the server back in that client; "" if none is known
}
