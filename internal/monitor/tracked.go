package monitor

import (
	"context"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

// tracked is a server, and all that the monitor remembers about it.
type tracked struct {
	*roster.Server
	pause        health.Reason
	schedule     schedule.State
	cancel       context.CancelFunc // of the last check that was started
	checked      health.Outcome     // by our own check alone
	shown        shown
	history      checkHistory
	program      programMemory
	dependencies dependencyMemory
	memory       runner.Memory
	port         portMemory
	clients      clientMemory
	round        membership
	news         newsMemory
}

// checkHistory says which version of a server its last check was of.
type checkHistory struct{ definition, fingerprint uint64 }

// shown is the result that a server's row has.
type shown struct {
	health.Outcome
	live  []health.Connection
	since time.Time // when it entered its state
	old   bool      // from before a restart, sleep or edit
}

func (t *tracked) automatic() bool { return t.schedule.Automatic() }

// abandon stops a running check, whose outcome will be ignored.
func (t *tracked) abandon() {
	if t.schedule.Running() {
		t.cancel()
	}
}

// advance applies an event to a server's schedule.
func (m *Monitor) advance(t *tracked, event schedule.Event) {
	policy := schedule.Policy{Interval: t.Interval, Command: t.Target.Transport == health.Stdio, GraceUntil: m.graceUntil}
	t.schedule = t.schedule.After(event, policy, time.Now())
}

// show makes an outcome the server's current one.
func (m *Monitor) show(t *tracked, outcome health.Outcome, kind health.EventKind) {
	t.checked, t.shown.old = outcome, false
	m.setShown(t)
	m.emit(t, health.Event{Kind: kind})
}

func (m *Monitor) setShown(t *tracked) {
	outcome := t.withClients(t.clients.Usage)
	if outcome.State != t.shown.State || t.shown.Reason.Cause == health.CausePending {
		t.shown.since = time.Now().Round(0)
		if outcome.Reason.Cause.InClient() && !t.shown.Reason.Cause.InClient() {
			t.shown.since = t.clients.Lacking()[0].Since.Round(0)
		}
		m.saver.wanted = true
	}
	t.shown.Outcome, t.shown.live, m.publisher.dirty = outcome, t.clients.Connections, true
}

// restart begins anew with a server that is new, changed, paused or resumed.
func (m *Monitor) restart(t *tracked) {
	t.abandon()
	t.pause, t.port, t.memory.Modern = health.Reason{}, portMemory{}, false
	if t.Checkable() {
		t.pause = t.Pause(m.choices)
	}
	if !t.Checkable() || !t.pause.IsZero() {
		t.round.awaited = false
		m.advance(t, schedule.Halt{})
		m.show(t, t.Unchecked(t.pause), health.Updated)
		return
	}
	m.advance(t, schedule.Begin{})
	t.shown.old = t.checked.Checked()
	if !t.shown.old {
		t.checked = t.Unchecked(health.Reason{})
		t.shown.Outcome, t.shown.live = t.withClients(t.clients.Usage), t.clients.Connections
	}
}

// applyPause brings a server in line with the user's choices.
func (m *Monitor) applyPause(t *tracked) {
	if t.Checkable() && t.Pause(m.choices) != t.pause {
		m.restart(t)
	}
}
