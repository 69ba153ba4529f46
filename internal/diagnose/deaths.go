package diagnose

import (
	"time"

	"mcptray/internal/health"
	"mcptray/internal/live"
)

// Deaths gives the copies that were working and then ended, with no sign that their client meant it.
// With no new view, the answer holds until again; if that is zero, for good.
func Deaths(view live.View, now time.Time) (deaths []live.Copy, again time.Time) {
	j := &copyJudge{all: view.Copies, now: now}
	for i, c := range view.Copies {
		if c.Runs() || !c.Holder.Ended.IsZero() || c.Withdrawn || c.Testimony == live.Deliberate || failedToStart(c) {
			continue
		}
		state, shown := j.state(i)
		// A new copy means that the user has reconnected it, unless the client restarts servers by itself.
		unexplained := shown || c.Holder.Habits.MaxRestartDelay > 0
		if state == health.Lost || unexplained && j.passed(c.Ended.Add(afterAnyEnd)) {
			deaths = append(deaths, c)
		}
	}
	return deaths, j.again
}

// RowWithCopies gives a server's outcome once its clients' own copies, by entry id, are taken into account.
func RowWithCopies(outcome health.Outcome, server health.Identity, copies map[string][]health.Copy) health.Outcome {
	if len(copies) == 0 || outcome.Reason.Cause == health.CauseIgnored {
		return outcome
	}
	verdicts, changed := make([]health.Verdict, len(server.Uses)), false
	for i, use := range server.Uses {
		own := outcome.VerdictOf(use.ID)
		verdicts[i] = WithCopies(own, use.Name, copies[use.ID])
		changed = changed || !alike(own, verdicts[i])
	}
	if !changed {
		return outcome
	}
	return Row(outcome, server, verdicts)
}
