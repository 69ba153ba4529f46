package schedule

import (
	"time"

	"mcptray/internal/health"
)

// Finished notes the outcome of a check. If the state is then Confirming, the outcome is not to be shown.
type Finished struct {
	Verdict health.Verdict
	// Worsens is set if the outcome would be bad news, and so wants a second opinion.
	Worsens bool
}

func (e Finished) apply(s *State, p Policy, now time.Time) {
	wait := retryAfter(e.Verdict.Reason)
	s.running, s.endedAt, s.notBefore = false, now, now.Add(wait)
	if e.Worsens && !s.confirming && wait <= longestConfirm {
		s.confirming, s.extra = true, now.Add(max(confirmAfter, wait))
		return
	}
	why := s.motive
	s.confirming, s.asked, s.motive = false, false, motive{}
	if !s.regular.After(now) { // it fell due during this very check
		s.regular = now.Add(p.Interval)
	}
	s.seenWorking = s.seenWorking || e.Verdict.State == health.OK
	s.inGrace = !s.seenWorking && e.Verdict.State.Failing() && now.Before(p.GraceUntil)
	if cause := e.Verdict.Reason.Cause; e.Verdict.State.Failing() || cause == health.CauseOffline || cause == health.CauseInUse {
		s.afterFailure(why, p, now)
		return
	}
	s.failures, s.retries = 0, nil
	s.regular = earliest(s.regular, now.Add(p.Interval))
}

func (s *State) afterFailure(why motive, p Policy, now time.Time) {
	switch {
	case s.inGrace:
		// The last try falls on the end of the grace, so that all servers report together.
		s.extra = earliest(s.extra, now.Add(min(GraceRetry, p.GraceUntil.Sub(now))))
	case why.user || s.failures == 0 && !why.regular:
		// A user who asks is likely mending it, and wants to see the repair soon.
		s.failures, s.regular = 0, earliest(s.regular, now.Add(p.Interval))
	case why.regular && p.Command:
		backOff := min(p.Interval<<min(s.failures, mostDoublings), longestBackOff)
		s.regular = now.Add(max(p.Interval, backOff))
		s.failures++
	}
	if len(s.retries) > 0 {
		s.extra = earliest(s.extra, now.Add(s.retries[0]))
		s.retries = s.retries[1:]
	}
}

func retryAfter(reason health.Reason) time.Duration {
	if reason.Cause != health.CauseRateLimited && reason.Cause != health.CauseHTTP {
		return 0
	}
	return min(reason.Wait, longestRetryAfter)
}
