package diagnose

import (
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/sys/safetext"
)

const (
	// outliveAfter gives a server time to notice that its client is gone.
	outliveAfter = 3 * time.Second
	// settleAfter is how long a new copy must run to clear a loss. Codex's /mcp starts copies for 2 s.
	settleAfter = 4 * time.Second
)

// Copies says what has become of each copy, by entry id. With no new view, the answer holds until again; if that is zero, for good.
func Copies(view live.View, now time.Time) (byEntry map[string][]health.Copy, again time.Time) {
	j := &copyJudge{all: view.Copies, now: now}
	byEntry = map[string][]health.Copy{}
	type slot struct {
		entry          string
		holder, window int
	}
	shownEnd := map[slot]int{}
	for i, c := range view.Copies {
		state, shown := j.state(i)
		if !shown {
			continue
		}
		judged := health.Copy{
			Client: c.Client, State: state, PID: c.PID, Started: c.Started, MemoryBytes: c.Memory, Since: c.Started, Reconnect: c.Reconnect,
		}
		if c.Runs() {
			byEntry[c.Entry] = append(byEntry[c.Entry], judged)
			continue
		}
		// Of a run of failed attempts, one is shown: the first loss, or else the last end.
		judged.Since = c.Ended
		key := slot{c.Entry, c.Holder.PID, c.Window}
		if at, taken := shownEnd[key]; !taken {
			shownEnd[key], byEntry[c.Entry] = len(byEntry[c.Entry]), append(byEntry[c.Entry], judged)
		} else if byEntry[c.Entry][at].State != health.Lost {
			byEntry[c.Entry][at] = judged
		}
	}
	return byEntry, j.again
}

// A copyJudge judges the copies of one view, which are in the order in which they were found.
type copyJudge struct {
	all        []live.Copy
	now, again time.Time
}

// passed reports whether a moment has come, and otherwise notes that the answer will change then.
func (j *copyJudge) passed(moment time.Time) bool {
	if moment.After(j.now) && (j.again.IsZero() || moment.Before(j.again)) {
		j.again = moment
	}
	return !moment.After(j.now)
}

func (j *copyJudge) state(i int) (state health.CopyState, shown bool) {
	c := j.all[i]
	switch {
	case !c.Holder.Ended.IsZero():
		return health.Leftover, c.Runs() && j.passed(c.Holder.Ended.Add(outliveAfter))
	case c.Runs():
		return health.Connected, !c.Abandoned
	case c.WindowClosed || c.Abandoned:
		return health.Stopped, false
	}
	wait, alarming := j.lossAfter(i)
	due := c.Ended.Add(wait)
	switch {
	case j.replaced(i, due, alarming):
		return health.Stopped, false
	case alarming && j.passed(due):
		return health.Lost, true
	}
	return health.Stopped, true
}

// replaced reports whether the client has, or had, another copy in place of an ended one.
func (j *copyJudge) replaced(i int, due time.Time, alarming bool) bool {
	c := j.all[i]
	for k, other := range j.all {
		if k == i || !sameServer(c, other) {
			continue
		}
		switch {
		case other.Seen.Before(c.Ended):
			// Reloading starts the new copy first. But a daemon keeps a finished thread's copy for a minute, of no use to the next.
			stale := k < i && c.Holder.Habits.Daemon && isViolent(c.Ending)
			if other.Window == c.Window && !stale && (other.Runs() || other.Ended.After(c.Ended)) && !failedToStart(other) {
				return true
			}
		case !other.Seen.After(due) || !alarming:
			if !failedToStart(other) {
				return true
			}
		case other.Runs() && j.passed(other.Seen.Add(settleAfter)), other.Ended.Sub(other.Seen) >= settleAfter:
			return true
		}
	}
	return false
}

func sameServer(a, b live.Copy) bool {
	return a.Entry == b.Entry && a.Holder.PID == b.Holder.PID && !b.Abandoned
}

// WithCopies gives the verdict on the entry of that name once its client's own copies are taken into account.
// A server that is dead or off stays so: reconnecting would not help.
func WithCopies(verdict health.Verdict, name string, copies []health.Copy) health.Verdict {
	lost := slices.IndexFunc(copies, func(c health.Copy) bool { return c.State == health.Lost })
	if lost < 0 || verdict.State == health.Dead || verdict.State == health.Off {
		return verdict
	}
	client := copies[lost].Client
	warning := health.Verdict{
		State: health.Warn, Reason: health.CauseClientLost.With(client.Title()), Notes: verdict.Notes,
	}
	if advice := copies[lost].Reconnect; advice != "" {
		warning.Remedy = advice.With(client.Title(), safetext.Line(name, longestName))
	}
	return warning
}

const longestName = 60
