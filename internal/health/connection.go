package health

import "time"

// A Window is a running client: one window or terminal.
type Window struct {
	Client  Client    `json:"client"`
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`          // with PID, it names the process for good
	Folder  string    `json:"folder,omitempty"` // "" where a client's folder says nothing of its project
	// RecordsUnreadable says that its records cannot be read, so that only its processes are known.
	RecordsUnreadable bool `json:"recordsUnreadable,omitempty"`
}

// Same reports whether two are one process. Start times wobble by a second from one run of mcptray to the next.
func (w Window) Same(other Window) bool {
	return w.PID == other.PID && w.Started.Sub(other.Started).Abs() <= 2*time.Second
}

// A ConnectionState says what has become of a server in one running client.
type ConnectionState string

// The states of a connection.
const (
	Connected ConnectionState = "connected"
	Lost      ConnectionState = "lost"     // its process died, or the client dropped it and gave up
	Missing   ConnectionState = "missing"  // the client tried at its start, and gave up
	Failing   ConnectionState = "failing"  // it is connected, but calls do not get through
	Stopped   ConnectionState = "stopped"  // its process ended, perhaps on purpose
	Leftover  ConnectionState = "leftover" // its process outlived the client
)

// A Symptom is what was seen of a connection that does not work. Package i18n has the words for each.
type Symptom string

// The symptoms.
const (
	WantsSignIn      Symptom = "sign-in"
	CallsRefused     Symptom = "refused"
	CallsUnreachable Symptom = "unreachable"
	CallsTimedOut    Symptom = "timed-out"
	ProcessSuspended Symptom = "suspended"
	ProcessExited    Symptom = "exited"
	ProcessFailed    Symptom = "failed"
	ProcessSignalled Symptom = "signalled"
	ProcessKilled    Symptom = "killed"
	ProcessCrashed   Symptom = "crashed"
)

// A Connection is one entry in one running client. It is stored while the client lacks the server, so its JSON names are a format.
type Connection struct {
	Entry   string          `json:"entry"` // its id
	Window  Window          `json:"window"`
	State   ConnectionState `json:"state"`
	Since   time.Time       `json:"since"`
	Symptom Symptom         `json:"symptom,omitempty"`
	// Proven says that the client has recorded the connection, and Settled that its process has got past its start.
	Proven  bool `json:"proven,omitempty"`
	Settled bool `json:"settled,omitempty"`
	// RetriedAt is when the client last tried again and failed again; zero if it has not.
	RetriedAt time.Time `json:"retriedAt,omitzero"`
	// Reconnect is the way to get the server back in that client; "" if none is known.
	Reconnect Advice `json:"reconnect,omitempty"`

	PID         int       `json:"pid,omitempty"` // 0 if no process was seen
	Started     time.Time `json:"started,omitzero"`
	MemoryBytes uint64    `json:"memoryBytes,omitempty"` // with its descendants; 0 once it has ended
}

// Lacks reports that the client cannot use the server's tools.
func (c Connection) Lacks() bool { return c.State == Lost || c.State == Missing || c.State == Failing }

// NeedsReconnect reports a lack that does not pass by itself.
func (c Connection) NeedsReconnect() bool { return c.State == Lost || c.State == Missing }

// Holds reports that the client runs the server, or is connected to it.
func (c Connection) Holds() bool { return c.State == Connected || c.State == Failing }

// Works reports a connection that is more than an attempt.
func (c Connection) Works() bool { return c.State == Connected && (c.Proven || c.Settled) }

// Remedy is the way to get the server back in that window. Its name must be safe to show.
func (c Connection) Remedy(name string) Remedy {
	client := c.Window.Client.Title()
	switch {
	case c.Symptom == WantsSignIn:
		return AdviceSignInClient.With(client, name)
	case c.Symptom == ProcessSuspended:
		return AdviceContinueProcess.With(c.PID)
	case c.Reconnect == "":
		return AdviceRestartClient.With(client)
	}
	return c.Reconnect.With(client, name)
}
