// Package record reads what a running client has logged about its servers. It keeps classes, times and counts, and never a line's text.
package record

import (
	"time"

	"mcptray/internal/clients/spec"
)

// Status is the state of a client's connection to a server.
type Status uint8

// The statuses.
const (
	Unknown Status = iota
	Trying
	Connected
	GaveUp // a try has failed, and no other has been announced since
	NeedsSignIn
	// MayHaveGivenUp is a failure after which the client may have connected without naming the server. No line can be counted on
	// to clear it, so it takes other evidence, such as a command with no process, to call the server missing.
	MayHaveGivenUp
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
	// Loaded is when the client read the entry for its first try. No log tells a later try with the entry as it was from
	// one that has read it again.
	Loaded time.Time
	// WasConnected says that it was connected at some time in this run of the client.
	WasConnected bool
	// Stopped is the time of the latest deliberate stop, and Dropped that of the latest unexpected close.
	Stopped, Dropped time.Time
	// Faults counts the latest calls that failed in a row, and Fault says how. LastCall is when the latest call ended.
	Fault    CallFault
	Faults   int
	LastCall time.Time
}

// A state is a Record with what it takes to understand the next line.
type state struct {
	Record
	session     string    // that Status is about, if its line said
	seen        time.Time // the latest line that gave or repeated Status
	failedOnce  bool
	transport   CallFault // the latest fault in transport, which may or may not be a call's
	transportAt time.Time
}

// sameCall is the most that lies between a fault in transport and the end of the call that it fails.
const sameCall = 250 * time.Millisecond

func (s *state) failed() bool {
	return s.Status == GaveUp || s.Status == NeedsSignIn || s.Status == MayHaveGivenUp
}

func (s *state) apply(l line) {
	if l.has(spec.LogIfTrying) && s.Status != Trying {
		return
	}
	s.applyToCalls(l)
	if l.has(spec.LogStopped) {
		s.Stopped = l.time
	}
	if l.has(spec.LogDropped) {
		s.Dropped = l.time
	}
	switch {
	case l.has(spec.LogTrying):
		if s.seen.IsZero() && !l.has(spec.LogDropped) {
			s.Loaded = l.time
		}
		s.set(Trying, l)
	case l.has(spec.LogConnected | spec.LogCallPassed):
		s.set(Connected, l)
		s.WasConnected = true
	case l.has(spec.LogAbsent) && s.failed():
		s.session, s.seen = l.session, l.time
	case l.has(spec.LogFailed | spec.LogSignIn | spec.LogAbsent):
		s.set(s.failure(l), l)
		s.failedOnce = true
	case l.has(spec.LogSomeConnected) && s.failed():
		s.Status = MayHaveGivenUp
	case l.has(spec.LogRetracted) && s.failed(), l.has(spec.LogStopped|spec.LogDropped) && !s.failed():
		s.set(Unknown, l)
	}
}

func (s *state) set(status Status, l line) {
	s.Status, s.Since = status, l.time
	s.session, s.seen = l.session, l.time
}

func (s *state) failure(l line) Status {
	switch {
	case l.has(spec.LogRetried) && !s.failedOnce:
		return MayHaveGivenUp
	case l.has(spec.LogSignIn):
		return NeedsSignIn
	}
	return GaveUp
}

func (s *state) applyToCalls(l line) {
	switch {
	case l.has(spec.LogCallFailed) && l.has(spec.LogUnreachable):
		s.endCall(Unreachable, l.time)
	case l.has(spec.LogCallFailed) && l.has(spec.LogRefused):
		s.endCall(Refused, l.time)
	case l.has(spec.LogUnreachable):
		s.transport, s.transportAt = Unreachable, l.time
	case l.has(spec.LogRefused):
		s.transport, s.transportAt = Refused, l.time
		if s.Fault == Unreachable && l.time.Sub(s.LastCall) <= sameCall {
			s.Fault, s.transport = Refused, NoFault
		}
	case l.has(spec.LogCallTimedOut):
		s.endCall(TimedOut, l.time)
	case l.has(spec.LogCallFailed) && l.time.Sub(s.transportAt) <= sameCall:
		s.endCall(s.transport, l.time)
	case l.has(spec.LogCallFailed | spec.LogCallPassed):
		s.endCall(NoFault, l.time)
	case l.has(spec.LogConnected | spec.LogStopped):
		s.Fault, s.Faults = NoFault, 0
	}
}

// endCall counts refusals and faults in transport as one run, and timeouts as another.
func (s *state) endCall(fault CallFault, at time.Time) {
	if fault == NoFault || (fault == TimedOut) != (s.Fault == TimedOut) {
		s.Faults = 0
	}
	if fault != NoFault {
		s.Faults++
	}
	s.Fault, s.LastCall = fault, at
}

// forgetFailures is for when lines were missed: one of them may have cleared the failure.
func (s *state) forgetFailures() {
	if s.Status != Connected {
		s.Status, s.Since = Unknown, time.Time{}
	}
	s.Fault, s.Faults = NoFault, 0
}
