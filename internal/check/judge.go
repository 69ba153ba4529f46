package check

import "time"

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

// Traits are the ways in which clients differ about the same server. The zero
// value describes an unknown client.
type Traits struct {
	NoSignIn          bool          // cannot sign in by OAuth
	OwnCredentials    bool          // the entry sends credentials itself
	LegacyOnly        bool          // cannot talk to a server that refuses initialize
	NoSSEFallback     bool          // does not try SSE after a refused POST
	LenientTools      bool          // known not to use the TypeScript SDK's checks
	RejectsDuplicates bool          // drops the list if a name repeats
	StartupTimeout    time.Duration // gives up on a slower handshake; 0 if unknown
}

// CanSignIn reports whether a 401 is for the client's own OAuth login to answer.
func (t Traits) CanSignIn() bool { return !t.NoSignIn && !t.OwnCredentials }

// A Verdict says whether one client would get the tools.
type Verdict struct {
	State  State
	Reason Reason
	Notes  []Reason // worth knowing, though nothing is wrong
}

// typeScriptLineLimit is where the TypeScript SDK stops reading a stdio line.
const typeScriptLineLimit = 10 << 20

// Judge decides what a result means for a client.
func Judge(r Result, client Traits) Verdict {
	if r.UsedSSE && client.NoSSEFallback {
		return Verdict{State: Dead, Reason: Reason{Cause: CauseSSEOnly, Stage: StageHandshake}}
	}
	if !r.Failure.IsZero() {
		return judgeFailure(r.Failure, client)
	}
	if reason := unusable(r, client); !reason.IsZero() {
		return Verdict{State: Warn, Reason: reason}
	}
	verdict := Verdict{State: OK}
	if r.Modern {
		verdict.Notes = append(verdict.Notes, Reason{Cause: CauseModernOnly})
	}
	if r.OffersTools && r.Listed && len(r.Tools) == 0 {
		verdict.Notes = append(verdict.Notes, Reason{Cause: CauseNoTools})
	}
	if !r.Flaw.IsZero() {
		verdict.Notes = append(verdict.Notes, r.Flaw)
	}
	return verdict
}

func judgeFailure(failure Reason, client Traits) Verdict {
	switch failure.Cause {
	case CauseUnauthorized:
		if client.CanSignIn() {
			return Verdict{State: Skipped, Reason: Reason{Cause: CauseSignIn, Stage: failure.Stage}}
		}
	case CauseInUse, CauseCancelled:
		return Verdict{State: Skipped, Reason: failure}
	case CauseRateLimited, CauseOldProtocol, CauseNewProtocol:
		return Verdict{State: Warn, Reason: failure}
	case CauseExited, CauseKilled, CauseRefused:
		return Verdict{State: Dead, Reason: failure}
	}
	if failure.Stage == StageList {
		return Verdict{State: Warn, Reason: failure}
	}
	return Verdict{State: Dead, Reason: failure}
}

// unusable finds what would cost this client the tools of a server that answered.
func unusable(r Result, client Traits) Reason {
	switch {
	case r.Modern && client.LegacyOnly:
		return Reason{Cause: CauseModernOnly, Stage: StageHandshake}
	case client.StartupTimeout > 0 && r.Handshake > client.StartupTimeout:
		return Reason{Cause: CauseSlow, Stage: StageHandshake, Wait: client.StartupTimeout}
	case !r.Flaw.IsZero() && !client.LenientTools:
		return r.Flaw
	case r.LongestLine > typeScriptLineLimit && !client.LenientTools:
		return Reason{Cause: CauseLongLine, Stage: StageList, Number: typeScriptLineLimit >> 20}
	case r.DuplicateTool != "" && client.RejectsDuplicates:
		return Reason{Cause: CauseDuplicateTool, Stage: StageList, Subject: r.DuplicateTool}
	}
	return Reason{}
}
