// Package rules turns the monitor's events into alerts, and sees each one through to its destination.
package rules

import (
	"context"
	"log"
	"maps"
	"reflect"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/sys/queue"
)

// A failed delivery is tried again after firstRetry, and then less often. The longest pause lets an alert follow a
// notification daemon within a minute.
const (
	firstRetry   = 5 * time.Second
	longestRetry = 30 * time.Second
)

// keepRemoved is how long it is remembered what was told about an entry that is gone, so that a config that vanishes
// for a moment does not repeat a known failure.
const keepRemoved = 10 * time.Minute

// A Dispatcher serves one destination, so that a slow one delays no other.
type Dispatcher struct {
	name        string
	destination health.Destination
	store       *store.Store
	events      *queue.Queue[health.Event]
	remote      *Remote // nil for the user at this machine

	// The rest belongs to Run's goroutine.
	rules      Rules
	entries    map[string][]string         // the entry ids of each row
	told       map[string][]health.Failure // by entry id, so that it holds when entries merge into one row or part
	removed    map[string]time.Time        // when each entry was, for as long as told remembers it
	pending    map[string]pendingFailure   // by row
	lasting    map[string]bool             // the rows whose failure has lasted for After
	outbox     []health.Alert
	saved      store.Ledger
	isSaved    bool // false until a write has worked
	retryAt    time.Time
	retryPause time.Duration
	notBefore  time.Time // as the destination has asked; unlike retryAt, it holds for new news too
	unanswered int       // the attempts at the oldest alert that got no answer
}

// Remote is what a destination beyond this machine adds to a Dispatcher.
type Remote struct {
	// After is how long a failure must last before it is told.
	After time.Duration
	// Recheck asks for a check of a row whose failure may have lasted so long.
	Recheck func(id string)
	// Report gets the result of each attempt.
	Report func(error)
}

// NewRemoteDispatcher is NewDispatcher for a destination beyond this machine.
func NewRemoteDispatcher(name string, destination health.Destination, state *store.Store, remote Remote) *Dispatcher {
	d := NewDispatcher(name, destination, state)
	d.remote, d.pending, d.lasting = &remote, map[string]pendingFailure{}, map[string]bool{}
	d.rules.remote = true
	d.outbox = slices.DeleteFunc(slices.Clone(d.saved.Outbox), func(alert health.Alert) bool { return len(alert) == 0 })
	return d
}

// NewDispatcher takes up where the destination of that name was left.
func NewDispatcher(name string, destination health.Destination, state *store.Store) *Dispatcher {
	d := &Dispatcher{
		name: name, destination: destination, store: state, events: queue.New[health.Event](),
		entries: map[string][]string{}, told: map[string][]health.Failure{}, removed: map[string]time.Time{},
	}
	d.saved = state.Ledger(name)
	// It may have come from the last results, which are about to be replaced. And the file must be there before the disk is full.
	d.isSaved = state.SaveLedger(name, d.saved)
	for id, state := range d.saved.Told {
		d.told[id] = failuresOf(state)
	}
	maps.Copy(d.told, d.saved.Failures)
	for _, news := range d.saved.Waiting {
		d.rules.Add(news)
	}
	return d
}

// Consume takes an event, and never blocks.
func (d *Dispatcher) Consume(event health.Event) { d.events.Put(event) }

// Run delivers until ctx ends.
func (d *Dispatcher) Run(ctx context.Context) {
	for {
		d.forgetRemoved(time.Now())
		for _, event := range d.events.Take() {
			d.apply(event)
		}
		if ctx.Err() != nil {
			d.save()
			return
		}
		var timer <-chan time.Time
		if again := d.deliverDue(ctx); !again.IsZero() {
			timer = time.After(time.Until(again))
		}
		d.save()
		select {
		case <-d.events.Ready():
		case <-timer:
		case <-ctx.Done():
		}
	}
}

func (d *Dispatcher) apply(event health.Event) {
	row := event.Server
	if event.Kind == health.Removed && row.Reason.Cause == health.CauseUnwatched && len(d.rules.Told(row.ID)) > 0 {
		event.Kind = health.Updated // it comes back with the next window, and its failure is then no news
	}
	switch event.Kind {
	case health.Removed:
		for _, use := range row.Uses {
			d.forgetRow(use.ID)
			d.removed[use.ID] = time.Now()
		}
	case health.Noticed:
		event.News.Name = row.Name
		d.rules.Add(event.News)
	case health.Checked, health.Updated:
		d.follow(row.Identity)
		d.rules.Hold(row.ID, event.Held)
		if row.Waiting() {
			delete(d.pending, row.ID)
		} else {
			d.observe(event, time.Now())
		}
	}
}

// follow hands a row what the user was told about its entries, in whatever rows they were before.
func (d *Dispatcher) follow(row health.Identity) {
	var ids []string
	var told []health.Failure
	for _, use := range row.Uses {
		if use.ID != row.ID {
			d.forgetRow(use.ID)
		}
		delete(d.removed, use.ID)
		ids = append(ids, use.ID)
		if len(told) == 0 {
			told = d.told[use.ID]
		}
	}
	if d.entries[row.ID] == nil {
		d.rules.Restore(row.ID, told)
	}
	d.entries[row.ID] = ids
}

// forgetRemoved needs no timer: what was told matters only once an event comes.
func (d *Dispatcher) forgetRemoved(now time.Time) {
	for id, at := range d.removed {
		if now.Sub(at) >= keepRemoved {
			delete(d.removed, id)
			delete(d.told, id)
		}
	}
}

func (d *Dispatcher) forgetRow(id string) {
	d.rules.Forget(id)
	delete(d.entries, id)
	delete(d.pending, id)
	delete(d.lasting, id)
}

// deliverDue gives the time at which to try again; zero if only an event can bring an alert.
func (d *Dispatcher) deliverDue(ctx context.Context) (again time.Time) {
	if d.remote != nil {
		nextDue := d.releaseDue(time.Now())
		return earliest(nextDue, d.sendInOrder(ctx))
	}
	due, again := d.rules.Next(time.Now())
	if len(due) == 0 {
		return again
	}
	if time.Now().Before(d.retryAt) || d.attempt(ctx, due, longestRetry) != nil {
		return d.retryAt
	}
	d.rules.Delivered(due)
	return again
}

// attempt delivers an alert, or else sets the time of the next attempt.
func (d *Dispatcher) attempt(ctx context.Context, alert health.Alert, longestPause time.Duration) error {
	err := d.destination.Deliver(ctx, alert)
	if err == nil {
		d.retryPause = 0
		return nil
	}
	if d.retryPause == 0 && d.remote == nil {
		log.Printf("alert for %s: %v", d.name, err)
	}
	d.retryPause = min(max(firstRetry, 2*d.retryPause), longestPause)
	d.retryAt = time.Now().Add(d.retryPause)
	return err
}

// save writes the ledger if it has changed.
func (d *Dispatcher) save() {
	for row, ids := range d.entries {
		for _, id := range ids {
			d.told[id] = d.rules.Told(row)
		}
	}
	maps.DeleteFunc(d.told, func(_ string, told []health.Failure) bool { return len(told) == 0 })
	ledger := store.Ledger{Failures: maps.Clone(d.told), Waiting: slices.Clone(d.rules.extra), Outbox: slices.Clone(d.outbox)}
	if !d.isSaved || !reflect.DeepEqual(ledger, d.saved) {
		d.saved, d.isSaved = ledger, d.store.SaveLedger(d.name, ledger)
	}
}
