// Package schedule decides when a server is next checked. It is pure: a state and an event go in, the next state
// comes out. It has no clock and starts nothing.
package schedule

import "time"

const (
	// Grace is how long after login or wake a server may take to come up.
	Grace = 2 * time.Minute
	// GraceRetry is how often it is tried meanwhile.
	GraceRetry = 15 * time.Second
	// AfterWake lets the network come back.
	AfterWake = 3 * time.Second

	// confirmAfter is the pause before the recheck that confirms a worsening.
	confirmAfter = 500 * time.Millisecond
	// A Retry-After beyond longestConfirm is taken at its word, with no recheck.
	longestConfirm    = 10 * time.Second
	longestRetryAfter = 24 * time.Hour
	// A failing command is started half as often each time, within both of these bounds.
	mostDoublings  = 4
	longestBackOff = time.Hour
)

// warmUp are the pauses between rechecks of a server that may be about to work.
var warmUp = []time.Duration{time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second, time.Minute}

// A Policy is what the settings and the kind of server contribute.
type Policy struct {
	Interval time.Duration
	// Command is set for a server whose check starts a process, and so is worth backing off from.
	Command bool
	// GraceUntil is the end of the grace after login or wake.
	GraceUntil time.Time
}

// A State is one server's schedule. The zero value is a server that is checked only when the user asks.
type State struct {
	automatic bool
	regular   time.Time // the next check by the interval
	extra     time.Time // a check that something has called for; zero if none
	notBefore time.Time // from Retry-After
	endedAt   time.Time

	running    bool
	confirming bool   // a worsening waits for its recheck
	asked      bool   // by the user, which overrides a pause and Retry-After
	motive     motive // of the check that runs or is being confirmed

	failures    int // of regular checks in a row
	retries     []time.Duration
	seenWorking bool // since start or wake
	inGrace     bool
}

// A motive is why a check was started.
type motive struct{ regular, user bool }

// An Event is something that bears on a server's schedule.
type Event interface {
	apply(s *State, p Policy, now time.Time)
}

// After gives the state that follows an event.
func (s State) After(event Event, p Policy, now time.Time) State {
	event.apply(&s, p, now)
	return s
}

// Next is when the next check starts. It is zero while one runs, and if none is planned.
func (s State) Next() time.Time {
	switch {
	case s.running || !s.automatic && !s.asked:
		return time.Time{}
	case s.asked:
		return s.extra
	case s.confirming:
		return later(s.extra, s.notBefore)
	}
	return later(earliest(s.regular, s.extra), s.notBefore)
}

// Automatic reports whether the server is checked unasked.
func (s State) Automatic() bool { return s.automatic }

// Due reports whether its interval is up, so that its next check belongs to a round.
func (s State) Due(now time.Time) bool { return s.automatic && !s.confirming && !s.regular.After(now) }

// ByUser reports whether the user has asked for the check that runs, or runs next.
func (s State) ByUser() bool { return s.motive.user }

// Regular is when the interval is next up.
func (s State) Regular() time.Time { return s.regular }

// ByInterval reports whether that is why the check runs, or is being confirmed.
func (s State) ByInterval() bool { return s.motive.regular }

// Running reports whether a check has started and not ended.
func (s State) Running() bool { return s.running }

// Confirming reports that the last outcome was a worsening, which counts only if a recheck agrees.
func (s State) Confirming() bool { return s.confirming }

// Deferred reports whether the server itself has asked to be left alone for now.
func (s State) Deferred(now time.Time) bool { return !s.asked && s.notBefore.After(now) }

// SeenWorking reports whether it has worked since the start or the last wake.
func (s State) SeenWorking() bool { return s.seenWorking }

// InGrace reports whether it is still given time to come up.
func (s State) InGrace() bool { return s.inGrace }

// earliest takes the zero time for "never".
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
