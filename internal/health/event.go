package health

// An EventKind says what has happened to a row.
type EventKind int

// The kinds of event.
const (
	// Checked means that a check's outcome is confirmed.
	Checked EventKind = iota
	// Updated means that the row has changed without a check, or that its news is now held or no longer held.
	Updated
	// Removed means that the entries in the row's Uses are no longer configured.
	Removed
	// Noticed carries news that is not a change of state.
	Noticed
)

// An Event goes from the monitor to the history and the alerts, which never answer.
type Event struct {
	Kind   EventKind
	Server Server
	// Held keeps the row's news back, while it is muted, snoozed or given time to start.
	Held bool
	News Change // for Noticed

	Windows []Window // all that are running
	Lacks   []Lack
	// Unaware are the windows that would keep a dead session after an outage, and leave no record of it.
	Unaware []WindowNews
	// Retrying is set while a client is trying to connect to the URL, and may yet give up.
	Retrying bool
}

// A Lack is a connection that does not work, with the verdict for that window alone.
type Lack struct {
	Connection
	Verdict Verdict
}

// Failure gives what is remembered of it once it is told.
func (l Lack) Failure() Failure {
	c := Connection{Entry: l.Entry, Window: l.Window, State: l.State, Since: l.Since.Round(0), Symptom: l.Symptom}
	return Failure{State: l.Verdict.State, Lack: c}
}
