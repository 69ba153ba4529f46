package monitor

import (
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// mayPause reports whether it is for mcptray to stop checking a server: it is checked unasked, and not by the user's choice.
func (m *Monitor) mayPause(t *tracked) bool {
	return t.Role == roster.Configured && t.pause.IsZero() && t.ChosenAutomatic(m.choices) == nil
}

// learnPause stops the routine checks of a server to which they do harm. A pause that is only renewed is not told again.
func (m *Monitor) learnPause(t *tracked, harm health.Reason) {
	if !harm.Cause.Pauses() || !m.mayPause(t) {
		return
	}
	renewed := t.LearnedPause(m.choices).Reason.Cause == harm.Cause
	m.chooseFor(t, func(choice *store.ServerChoice) {
		choice.Pause = store.Pause{Reason: harm, Since: time.Now().Round(0), Definition: t.Definition()}
		choice.Collisions = 0
	})
	if !renewed {
		m.tell(t, health.Change{Kind: health.AutoPaused, Reason: harm})
	}
}

// unlearnPause forgets a pause that a check has disproved. One check cannot do that for collisions, which need a client's copy.
func (m *Monitor) unlearnPause(t *tracked, outcome health.Outcome) {
	cause := t.LearnedPause(m.choices).Reason.Cause
	disproved := cause == health.CauseSingleClient && outcome.Checked() || cause == health.CauseLeavesHelper && outcome.State == health.OK
	if disproved && outcome.Harm.IsZero() {
		m.chooseFor(t, func(choice *store.ServerChoice) { choice.Pause = store.Pause{} })
	}
}

// retryAt is when the server's present pause lapses; zero if it does not.
func (m *Monitor) retryAt(t *tracked) time.Time {
	if learned := t.LearnedPause(m.choices); learned.Reason == t.pause {
		return t.RetryAt(learned)
	}
	return time.Time{}
}

// retryNow has a pause that would lapse some time do so at once.
func (m *Monitor) retryNow(t *tracked) {
	if !m.retryAt(t).IsZero() {
		m.chooseFor(t, func(choice *store.ServerChoice) { choice.Pause.Since = time.Time{} })
	}
}

const (
	// collisionWindow is how long after a check the death of a client's copy is still blamed on it.
	collisionWindow = 2 * time.Second
	// spansKept outlasts the wait before an end is known to be a death.
	spansKept = time.Minute
)

// A checkSpan is when a copy of ours ran.
type checkSpan struct {
	began, ended time.Time // ended is zero while it runs
	blamed       bool
}

func (s checkSpan) covers(moment time.Time) bool {
	return !moment.Before(s.began) && (s.ended.IsZero() || !moment.After(s.ended.Add(collisionWindow)))
}

func (c *clientMemory) checkBegan(now time.Time) {
	c.spans = slices.DeleteFunc(c.spans, func(s checkSpan) bool { return now.Sub(s.ended) > spansKept })
	c.spans = append(c.spans, checkSpan{began: now})
}

func (c *clientMemory) checkEnded(now time.Time) { c.spans[len(c.spans)-1].ended = now }

// blameChecks counts the checks during which a client's copy died. Enough of them pause the server.
func (m *Monitor) blameChecks(t *tracked, deaths []time.Time) {
	for _, death := range deaths {
		i := slices.IndexFunc(t.clients.spans, func(s checkSpan) bool { return s.covers(death) })
		if i < 0 || t.clients.spans[i].blamed || !t.pause.IsZero() {
			continue
		}
		t.clients.spans[i].blamed = true
		if m.choices.Servers[t.ID].Collisions+1 >= store.CollisionsToPause {
			m.learnPause(t, health.Reason{Cause: health.CauseCollides})
		} else {
			m.chooseFor(t, func(choice *store.ServerChoice) { choice.Collisions++ })
		}
	}
}
