package diagnose

import (
	"slices"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/live"
	"mcptray/internal/sys/process"
)

// How long a client may run on without a copy before that is a loss. Each is longer than a quit or reload that ends a server that way.
const (
	afterViolence = 3 * time.Second
	afterAnyEnd   = 9 * time.Second // Codex has taken 7.2 s to quit, and Gemini 6 s to reload
)

// isViolent reports an end that a client brings about only when a server resists.
func isViolent(ending process.Ending) bool {
	return ending == process.Killed || ending == process.Failed || ending == process.Crashed
}

func failedToStart(c live.Copy) bool {
	return c.Ending == process.Failed && c.Ended.Sub(c.Seen) < settleAfter
}

// lossAfter says whether an end is a loss if neither a new copy nor the client's end follows, and how long to wait for those.
func (j *copyJudge) lossAfter(i int) (wait time.Duration, alarming bool) {
	c := j.all[i]
	habits := c.Holder.Habits
	switch {
	case c.Withdrawn || c.Superseded || c.Testimony == live.Deliberate:
		return 0, false
	case habits.Lifetime == spec.UnknownLifetime:
		alarming = c.Ending == process.Crashed || c.Testimony == live.Unexpected
	case habits.Lifetime == spec.AtWill:
		alarming = isViolent(c.Ending) || c.Testimony != live.Silent
	default:
		alarming = true
	}
	switch {
	case c.Ending != process.Crashed && j.amidWindDown(c):
		wait = afterAnyEnd
	case isViolent(c.Ending) || c.Testimony == live.Unexpected && habits.Lifetime == spec.UnknownLifetime:
		wait = afterViolence
	case c.Ending == process.Terminated && (habits.QuitsFast || c.Testimony == live.SessionGoesOn):
		wait = afterViolence
	default:
		wait = afterAnyEnd
	}
	return wait + j.backoff(i), alarming
}

// amidWindDown reports that the client let another server go at about that time. In a quit or a reload,
// one that resists is killed, and one that takes the end of its input badly fails. After its own SIGTERM,
// a client may also be waiting to kill another.
func (j *copyJudge) amidWindDown(c live.Copy) bool {
	return slices.ContainsFunc(j.all, func(other live.Copy) bool {
		gentle := !other.Runs() && !isViolent(other.Ending) && other.Ending != process.Untold
		letGo := gentle || c.Ending == process.Terminated && other.Ending == process.Killed
		lead := c.Ended.Sub(other.Ended)
		return letGo && other.Holder.PID == c.Holder.PID && other.Entry != c.Entry && lead < 5*time.Second && -lead < afterViolence
	})
}

// backoff is at least the client's next delay: twice the time that it went without a copy before this one.
// It is 0 for a client that restarts nothing.
func (j *copyJudge) backoff(i int) time.Duration {
	c := j.all[i]
	for _, earlier := range slices.Backward(j.all[:i]) {
		if sameServer(c, earlier) && !earlier.Runs() && c.Ended.Sub(c.Seen) < c.Holder.Habits.MaxRestartDelay {
			return min(2*max(c.Seen.Sub(earlier.Ended), 0), c.Holder.Habits.MaxRestartDelay)
		}
	}
	return 0
}
