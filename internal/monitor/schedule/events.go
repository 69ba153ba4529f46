package schedule

import (
	"slices"
	"time"
)

// Begin starts over, for a server that is new, changed or resumed. A check that still runs is to be abandoned.
type Begin struct{}

func (Begin) apply(s *State, _ Policy, now time.Time) {
	Halt{}.apply(s, Policy{}, now)
	s.automatic, s.regular = true, now
}

// Halt ends all checking unasked, for a server that is paused or may not be contacted.
type Halt struct{}

func (Halt) apply(s *State, _ Policy, _ time.Time) {
	*s = State{running: s.running, endedAt: s.endedAt, seenWorking: s.seenWorking, inGrace: s.inGrace}
}

// IntervalChanged keeps a shortened interval from waiting out the old one.
type IntervalChanged struct{}

func (IntervalChanged) apply(s *State, p Policy, now time.Time) {
	s.regular = earliest(s.regular, now.Add(p.Interval))
}

// Rest puts off the next regular check of a sound command, or brings it forward.
type Rest struct{ Until time.Time }

func (e Rest) apply(s *State, _ Policy, _ time.Time) { s.regular = e.Until }

// Trust takes a result from before a restart or a sleep for a check that has worked.
type Trust struct{ Until time.Time }

func (e Trust) apply(s *State, _ Policy, _ time.Time) {
	s.regular, s.extra, s.seenWorking, s.inGrace = e.Until, time.Time{}, true, false
}

// CheckNow is the user asking for this one server.
type CheckNow struct{}

func (CheckNow) apply(s *State, _ Policy, now time.Time) {
	s.asked = true
	s.motive.user = true
	if !s.running {
		s.extra = now
	}
}

// Refresh is the user asking for all servers. However often that is, a server gets its Rest between checks.
type Refresh struct {
	Rest time.Duration
	// NewRound starts the interval over.
	NewRound bool
}

func (e Refresh) apply(s *State, p Policy, now time.Time) {
	s.motive.user = true
	if e.NewRound {
		s.regular = now.Add(p.Interval)
	}
	if !s.running {
		s.extra = earliest(s.extra, later(now, s.endedAt.Add(e.Rest)))
	}
}

// Hint is a cheap sign that the verdict may have changed. It only brings a real check forward.
type Hint struct {
	After time.Duration
	// WarmUp repeats the check for a while if it fails: a server opens its port before it is ready.
	WarmUp bool
}

func (e Hint) apply(s *State, _ Policy, now time.Time) {
	s.extra = earliest(s.extra, now.Add(e.After))
	if e.WarmUp {
		// The wait so far counts toward the first pauses.
		s.retries = slices.DeleteFunc(slices.Clone(warmUp), func(pause time.Duration) bool { return pause < e.After })
	}
}

// Woke starts over as if the user had just logged in. A check that still runs is to be abandoned.
type Woke struct{}

func (Woke) apply(s *State, _ Policy, now time.Time) {
	s.seenWorking, s.confirming, s.failures = false, false, 0
	s.inGrace = s.automatic
	s.regular, s.extra = now.Add(AfterWake), now.Add(AfterWake)
}

// Defer drops the recheck of a worsening, which cannot be made now.
type Defer struct{}

func (Defer) apply(s *State, _ Policy, _ time.Time) { s.confirming, s.motive = false, motive{} }

// Started notes that the check which Next named has begun.
type Started struct{}

func (Started) apply(s *State, p Policy, now time.Time) {
	if s.Due(now) {
		s.motive.regular, s.regular = true, now.Add(p.Interval)
	}
	s.running, s.extra = true, time.Time{}
}

// Abandoned notes the end of a check whose outcome proves nothing.
type Abandoned struct {
	// Awaited is set if a round has counted on the check.
	Awaited bool
}

func (e Abandoned) apply(s *State, _ Policy, now time.Time) {
	s.running, s.endedAt = false, now
	if s.extra.IsZero() && (e.Awaited || s.asked) {
		s.extra = now
	}
}
