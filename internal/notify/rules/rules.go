package rules

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/health"
)

const (
	// Gather is how long news waits for other news to join it.
	Gather = time.Second
	// A server flaps if, within flapWindow, it begins to fail flapOnsets times or changes
	// flapChanges times. The window fits a server that fails at every other 5-minute check.
	flapWindow  = 25 * time.Minute
	flapOnsets  = 3
	flapChanges = 7
	// Settle is how long it must then stay unchanged, or longer if it flaps slowly.
	Settle        = 5 * time.Minute
	longestSettle = 15 * time.Minute
)

// Rules have no clock and do no I/O. They compare what is wrong with each server with what the destination was told
// about it. The zero value is ready to use.
type Rules struct {
	remote  bool // nobody there sees what happens at this machine
	servers map[string]*track
	extra   []health.Change
	burst   burst
	since   time.Time // when the waiting news began to wait
}

type change struct {
	at    time.Time
	onset bool
}

func (r *Rules) track(id string) *track {
	if r.servers == nil {
		r.servers = map[string]*track{}
	}
	if r.servers[id] == nil {
		r.servers[id] = &track{}
	}
	return r.servers[id]
}

// Restore says what the destination was told before a restart.
func (r *Rules) Restore(id string, told []health.Failure) { r.track(id).told = told }

// Told gives the failures of a server that the destination knows of.
func (r *Rules) Told(id string) []health.Failure {
	if t := r.servers[id]; t != nil {
		return t.told
	}
	return nil
}

// Forget drops a server that is no longer configured.
func (r *Rules) Forget(id string) { delete(r.servers, id) }

// Observe takes a row with a confirmed state.
func (r *Rules) Observe(now time.Time, event health.Event) {
	row, t := event.Server, r.track(event.Server.ID)
	before, previous := t.Server.State, t.judged
	t.Event = event
	// At start only what is newly wrong is news, but those who were told of a failure elsewhere still wait for its end.
	if previous == "" && !t.newlyWrong() && (!r.remote || row.State == believed(t.told)) {
		t.markTold()
	}
	if !row.State.Judged() {
		return
	}
	if previous != "" && before != row.State && !t.Held && !t.toldFlapping {
		r.burst.noteNews(row.ID, now)
	}
	t.judged = row.State
	if row.Reason.Cause.InClient() && row.Reason.Cause != health.CauseCallsFailing {
		t.judged = health.OK // a loss does not pass by itself, so it is no flapping
	}
	if previous != "" && previous != t.judged {
		t.changes = slices.DeleteFunc(t.changes, func(c change) bool { return now.Sub(c.at) > flapWindow })
		t.changes = append(t.changes, change{at: now, onset: previous == health.OK})
		onsets := len(slices.DeleteFunc(slices.Clone(t.changes), func(c change) bool { return !c.onset }))
		t.flapping = t.flapping || onsets >= flapOnsets || len(t.changes) >= flapChanges
	}
}

// Hold keeps news of a server back, for as long as it is muted, snoozed or given time
// to start. A failure that outlasts the hold is announced then; one that does not, never.
func (r *Rules) Hold(id string, held bool) { r.track(id).Held = held }

// Add queues news that is not a change of state. It replaces news of the same kind about that server, which bounds the queue.
func (r *Rules) Add(news health.Change) {
	r.extra = slices.DeleteFunc(r.extra, func(old health.Change) bool { return old.ID == news.ID && old.Kind == news.Kind })
	r.extra = append(r.extra, news)
}

// Next gives the alert that is due, if any, and the time at which to ask again, which
// is zero if only a new observation can bring one. An alert stays due until it is Delivered.
func (r *Rules) Next(now time.Time) (due health.Alert, again time.Time) {
	wake := func(at time.Time) {
		if again.IsZero() || at.Before(again) {
			again = at
		}
	}
	waiting := len(r.extra) > 0
	for _, t := range r.servers {
		if t.flapping {
			if settled := t.settlesAt(); now.Before(settled) {
				wake(settled)
			} else {
				t.flapping, t.changes = false, nil
			}
		}
		_, found := t.news(r.remote)
		waiting = waiting || found
		if !found && !t.flapping && !t.Retrying && t.Server.ID != "" && (!t.Held || len(t.failures()) == 0) {
			t.markTold()
			t.toldFlapping = t.toldFlapping && t.Server.State != health.OK
		}
	}
	switch {
	case !waiting:
		r.since = time.Time{}
	case r.since.IsZero():
		r.since = now
		fallthrough
	case now.Before(r.burst.releases(r.since)):
		wake(r.burst.releases(r.since))
	default:
		due = r.gathered()
	}
	return due, again
}

// settlesAt waits for twice the usual time between its changes: one quiet spell of the
// usual length is only more flapping.
func (t *track) settlesAt() time.Time {
	first, last := t.changes[0].at, t.changes[len(t.changes)-1].at
	usual := last.Sub(first) / time.Duration(max(len(t.changes)-1, 1))
	return last.Add(min(max(2*usual, Settle), longestSettle))
}

func (r *Rules) gathered() (alert health.Alert) {
	for _, id := range slices.Sorted(maps.Keys(r.servers)) {
		if news, found := r.servers[id].news(r.remote); found {
			alert = append(alert, news)
		}
	}
	return append(alert, r.extra...)
}

// Delivered notes that the user has got the alert which Next has just given.
func (r *Rules) Delivered(alert health.Alert) {
	for _, news := range alert {
		if news.Kind == health.StateChanged || news.Kind == health.Flapping {
			t := r.track(news.ID)
			t.markTold()
			t.toldFlapping = news.Kind == health.Flapping || t.toldFlapping && t.flapping
		}
	}
	r.extra, r.since = nil, time.Time{}
	r.burst.alerts++
}

const (
	// burstAlerts come at once; the rest of a burst waits, to be told as one summary.
	burstAlerts = 3
	// A burst is over when nothing has happened for burstGap. It outlasts a server's restart.
	burstGap = 12 * time.Second
	// longestBurstWait keeps a burst that never ends from silencing everything.
	longestBurstWait = time.Minute
)

// A burst is a run of news with no pause in between, as when servers are restarted one after another.
type burst struct {
	alerts   int
	lastNews time.Time
	firstID  string
	several  bool // one restless server alone is left to the rule for flapping
}

func (b *burst) noteNews(id string, now time.Time) {
	if now.Sub(b.lastNews) >= burstGap {
		*b = burst{firstID: id}
	}
	b.lastNews, b.several = now, b.several || id != b.firstID
}

// releases gives the time at which news that began to wait at since is told.
func (b *burst) releases(since time.Time) time.Time {
	if b.alerts < burstAlerts || !b.several {
		return since.Add(Gather)
	}
	return since.Add(max(Gather, min(b.lastNews.Add(burstGap).Sub(since), longestBurstWait)))
}
