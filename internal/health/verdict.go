package health

import "slices"

// A Verdict says whether one entry's client has the server's tools, and if not, what to do.
// It is stored, so its JSON names are a format.
type Verdict struct {
	State   State    `json:"state"`
	Reason  Reason   `json:"reason,omitzero"`
	Mistake Reason   `json:"slip,omitzero"` // a mistake in the config that explains Reason
	Remedy  Remedy   `json:"remedy,omitzero"`
	Then    Remedy   `json:"then,omitzero"`   // how to get the server back in a running client, once the remedy has worked
	Notes   []Reason `json:"notes,omitempty"` // worth knowing, though nothing is wrong
}

// WantsSignIn reports whether signing in would let the server be judged.
func (v Verdict) WantsSignIn() bool { return v.Reason.Cause == CauseSignIn }

// FailsAfresh reports a server that works in a running client, and could not be started again.
func (v Verdict) FailsAfresh() bool {
	return slices.Contains(v.Notes, Reason{Cause: CauseFreshStartFails})
}

// HangsOnSignIn reports whether signing in or out could change the verdict.
func (v Verdict) HangsOnSignIn() bool {
	return v.WantsSignIn() || v.Reason.Cause == CauseSignInClosed || slices.Contains(v.Notes, Reason{Cause: CauseOpenListing})
}

// State is a verdict's headline.
type State string

// The states. Off and Skipped judge nothing.
const (
	OK      State = "ok"
	Warn    State = "warn"
	Dead    State = "dead"
	Off     State = "off"
	Skipped State = "skipped"
)

// Judged reports whether s is one of ok, warn and dead.
func (s State) Judged() bool { return s == OK || s.Failing() }

// Failing reports whether a client would go without the tools.
func (s State) Failing() bool { return s == Warn || s == Dead }

// WorseThan orders states: off, ok, skipped, warn, dead. Skipped outranks ok so
// that "cannot tell" for one client is not hidden by another client's green.
func (s State) WorseThan(other State) bool { return severity[s] > severity[other] }

var severity = map[State]int{Off: 1, OK: 2, Skipped: 3, Warn: 4, Dead: 5}

// A Problem is something wrong with a file rather than with one server.
type Problem struct {
	File    string
	Line    int // 0 if it has none
	Reason  Reason
	Project string // set if the file lies in a project, whose problems count only while it is watched
	// Unreadable means that mcptray, or the owning client, gets no servers from the file.
	Unreadable bool
	// Refused means that the client refuses a file that has no servers to lose.
	Refused bool `json:",omitempty"`
}

// A CommentedOut is the id of a DSH row that is only a comment.
type CommentedOut struct {
	ID   string
	File string
}
