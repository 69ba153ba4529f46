package rules

import (
	"slices"
	"time"

	"mcptray/internal/health"
)

// recheckTimeout is how long to wait, after the delay, for a check that confirms the failure.
const recheckTimeout = time.Minute

// A pendingFailure has not yet lasted as long as the destination's After. The rules know nothing of it, so it can
// bring no recovery and counts toward no flapping.
type pendingFailure struct {
	seen health.Event
	due  time.Time
	// unsure is set while a check could show that it is over. A command's next one may be an hour away.
	unsure   bool
	rechecks bool // that check has been asked for
}

// observe gives the rules a row's state, unless it is a failure that has not lasted long enough.
func (d *Dispatcher) observe(event health.Event, now time.Time) {
	row := event.Server
	if d.remote == nil {
		d.rules.Observe(now, event)
		return
	}
	pending, known := d.pending[row.ID]
	checkedAgain := pending.rechecks && event.Kind == health.Checked
	if d.remote.After == 0 || !row.State.Failing() || believed(d.rules.Told(row.ID)).Failing() || d.lasting[row.ID] || checkedAgain {
		d.pass(event, now)
		return
	}
	if !known {
		pending.due = earliest(row.Since, now).Add(d.remote.After)
	}
	// No check ends a loss, and none may start a command that a client runs.
	inUse := row.Transport == health.Stdio && slices.ContainsFunc(row.Live, health.Connection.Holds)
	pending.seen, pending.unsure = event, row.Checked() && !row.Paused && !row.Reason.Cause.InClient() && !inUse
	d.pending[row.ID] = pending
}

func (d *Dispatcher) pass(seen health.Event, now time.Time) {
	delete(d.pending, seen.Server.ID)
	d.lasting[seen.Server.ID] = seen.Server.State.Failing()
	d.rules.Observe(now, seen)
}

// releaseDue passes on the failures that have lasted, and gives the time when the next one will have.
func (d *Dispatcher) releaseDue(now time.Time) (next time.Time) {
	for id, pending := range d.pending {
		if !now.Before(pending.due) && pending.unsure && !pending.rechecks {
			d.remote.Recheck(id)
			pending.rechecks, pending.due = true, now.Add(recheckTimeout)
			d.pending[id] = pending
		}
		if now.Before(pending.due) {
			next = earliest(next, pending.due)
		} else {
			d.pass(pending.seen, now)
		}
	}
	return next
}
