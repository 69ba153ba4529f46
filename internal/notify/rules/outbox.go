package rules

import (
	"context"
	"errors"
	"slices"
	"time"

	"mcptray/internal/health"
)

// The bounds of an outbox. No news is lost to them: what does not fit waits in the rules, which then give the state as it is.
const (
	outboxSize = 20
	outboxAge  = 24 * time.Hour
	// longestRemoteRetry spares a service that is down for long.
	longestRemoteRetry = 5 * time.Minute
	longestRetryAfter  = time.Hour
	// mostUnanswered is how often an alert is sent to a receiver that takes it and never answers. It most likely has it.
	mostUnanswered = 2
)

// A DeliveryError is a failed attempt, with what bears on the next one.
type DeliveryError struct {
	Err error
	// RetryAfter is how long the receiver has asked to be left alone.
	RetryAfter time.Duration
	// Unanswered means that the whole alert was sent, and no answer came in time.
	Unanswered bool
}

func (e DeliveryError) Error() string { return e.Err.Error() }
func (e DeliveryError) Unwrap() error { return e.Err }

// sendInOrder serves a remote destination, which is a record as much as a signal: it gets every alert, even late.
// It gives the time at which to try again; zero if only an event can bring an alert.
func (d *Dispatcher) sendInOrder(ctx context.Context) (again time.Time) {
	now := time.Now()
	if len(d.outbox) > 0 && now.Sub(d.outbox[0][0].At) > outboxAge {
		d.dropOutbox()
		d.remote.Report(nil)
	}
	due, again := d.rules.Next(now)
	if len(due) > 0 && len(d.outbox) < outboxSize {
		d.rules.Delivered(due)
		for i := range due {
			due[i].At = now.Round(0)
		}
		d.outbox, d.retryAt = append(d.outbox, due), d.notBefore
	}
	if len(d.outbox) == 0 {
		return again
	}
	if now.Before(d.retryAt) {
		return earliest(again, d.retryAt)
	}
	d.save() // or a crash during a slow attempt would lose the alert
	err := d.attempt(ctx, d.outbox[0], longestRemoteRetry)
	if ctx.Err() == nil {
		d.remote.Report(err)
	}
	failed, _ := errors.AsType[DeliveryError](err)
	if failed.RetryAfter > 0 {
		d.notBefore = time.Now().Add(min(max(failed.RetryAfter, time.Second), longestRetryAfter))
		d.retryAt = d.notBefore
	}
	if failed.Unanswered {
		d.unanswered++
	}
	if err != nil && d.unanswered < mostUnanswered {
		return earliest(again, d.retryAt)
	}
	d.outbox = d.outbox[1:]
	d.unanswered, d.retryPause = 0, 0
	d.retryAt = time.Time{}
	return now
}

// dropOutbox empties the outbox, and notes that its changes of state were never told.
func (d *Dispatcher) dropOutbox() {
	for _, alert := range slices.Backward(d.outbox) {
		for _, change := range alert {
			if change.Kind != health.StateChanged && change.Kind != health.Flapping {
				continue
			}
			if d.entries[change.ID] != nil {
				d.rules.Restore(change.ID, failuresOf(change.From))
			} else {
				d.told[change.ID] = failuresOf(change.From)
			}
		}
	}
	d.outbox, d.unanswered = nil, 0
}

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
