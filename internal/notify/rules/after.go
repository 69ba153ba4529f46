package rules

import (
	"time"

	"mcptray/internal/health"
)

// recheckPatience is how long a failure that has come of age waits for the check that shows it still there.
const recheckPatience = time.Minute

// A youngFailure has not yet lasted as long as the destination's After. The rules know nothing of it, so it can
// bring no recovery and counts toward no flapping.
type youngFailure struct {
	seen health.Change
	due  time.Time
	// unsure is set while a check could show that it is over. A command's next one may be an hour away.
	unsure   bool
	rechecks bool // that check has been asked for
}

// observe gives the rules a row's state, unless it is a failure that is too young.
func (d *Dispatcher) observe(event health.Event, now time.Time) {
	row := event.Server
	seen := health.Change{
		ID: row.ID, Name: row.Name, Label: row.Label, State: row.State, Reason: row.Reason, Slip: row.Slip, Remedy: row.Remedy,
	}
	if d.remote == nil {
		d.rules.Observe(now, seen)
		return
	}
	young, known := d.young[row.ID]
	checkedAgain := young.rechecks && event.Kind == health.Checked
	if d.remote.After == 0 || !row.State.Failing() || d.rules.Told(row.ID).Failing() || d.lasting[row.ID] || checkedAgain {
		d.pass(seen, now)
		return
	}
	if !known {
		young.due = earliest(row.Since, now).Add(d.remote.After)
	}
	young.seen, young.unsure = seen, row.Checked() && !row.Paused
	d.young[row.ID] = young
}

func (d *Dispatcher) pass(seen health.Change, now time.Time) {
	delete(d.young, seen.ID)
	d.lasting[seen.ID] = seen.State.Failing()
	// The rules drop a recovery that they find at start. Those who were told of the failure elsewhere still wait for it.
	told := d.rules.Told(seen.ID)
	d.rules.Observe(now, seen)
	d.rules.Restore(seen.ID, told)
}

// ripen passes on the failures that have lasted, and gives the time when the next one will have.
func (d *Dispatcher) ripen(now time.Time) (next time.Time) {
	for id, young := range d.young {
		if !now.Before(young.due) && young.unsure && !young.rechecks {
			d.remote.Recheck(id)
			young.rechecks, young.due = true, now.Add(recheckPatience)
			d.young[id] = young
		}
		if now.Before(young.due) {
			next = earliest(next, young.due)
		} else {
			d.pass(young.seen, now)
		}
	}
	return next
}
