package diagnose

import (
	"slices"
	"time"

	"mcptray/internal/live"
	"mcptray/internal/sys/process"
)

// How long a client may run on without a copy before that is a loss. Each is longer than a quit or reload that ends a server that way.
const (
	afterViolence = 3 * time.Second
	afterAnyEnd   = 9 * time.Second // Codex has taken 7.2 s to quit, and Gemini 6 s to reload
)

// DSH doubles its delay with each restart up to this, and starts afresh once a copy has run that long.
const longestBackoff = 30 * time.Second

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
	case habits.Keeping == live.Unstudied:
		alarming = c.Ending == process.Crashed || c.Testimony == live.Unexpected
	case habits.Keeping == live.AtWill:
		alarming = isViolent(c.Ending) || c.Testimony != live.Silent
	default:
		alarming = true
	}
	switch {
	case c.Ending != process.Crashed && j.amidWindDown(c):
		wait = afterAnyEnd
	case isViolent(c.Ending) || c.Testimony == live.Unexpected && habits.Keeping == live.Unstudied:
		wait = afterViolence
	case c.Ending == process.Terminated && (habits.Brisk || c.Testimony == live.SessionGoesOn):
		wait = afterViolence
	default:
		wait = afterAnyEnd
	}
	if habits.Keeping == live.WithRestarts {
		wait += j.backoff(i)
	}
	return wait, alarming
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

// backoff is at least DSH's next delay: twice the time that it went without a copy before this one.
func (j *copyJudge) backoff(i int) time.Duration {
	c := j.all[i]
	for _, earlier := range slices.Backward(j.all[:i]) {
		if sameServer(c, earlier) && !earlier.Runs() && c.Ended.Sub(c.Seen) < longestBackoff {
			return min(2*max(c.Seen.Sub(earlier.Ended), 0), longestBackoff)
		}
	}
	return 0
}
