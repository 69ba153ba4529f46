package monitor

import (
	"context"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

func (m *Monitor) startDue(plan *agenda) {
	for _, t := range m.servers {
		// A paused server's one-off result must not pass for a fresh one for ever.
		if !t.pause.IsZero() && t.checked.Checked() && plan.due(plan.now.Add(t.Interval-m.age(t))) {
			m.show(t, t.Unchecked(t.pause), health.Updated)
		}
		if t.schedule.Deferred(plan.now) && !t.schedule.Confirming() {
			t.round.awaited = false
		}
		if !plan.due(t.schedule.Next()) {
			continue
		}
		if t.schedule.Due(plan.now) {
			m.enrol(t, plan.now)
		}
		m.start(t)
	}
}

func (m *Monitor) start(t *tracked) {
	ctx, cancel := context.WithCancel(m.ctx)
	t.cancel, m.publisher.dirty = cancel, true
	server, memory, doubted := t.Server, t.memory, len(t.copies.doubted) > 0
	subject := server
	if doubted && !t.schedule.ByUser() && t.checked.Checked() && !t.shown.old {
		subject = server.NarrowedTo(t.copies.doubted)
	}
	t.copies.doubted = nil
	t.copies.checkBegan(time.Now())
	m.advance(t, schedule.Started{})
	memory.FromCache = t.history.definition == t.Definition() && !t.schedule.ByUser()
	m.workers.Go(func() {
		programBefore := m.config.Sensors.ProgramStamp(server)
		outcome := m.config.Checker.Server(ctx, subject, memory)
		programAfter := m.config.Sensors.ProgramStamp(server)
		m.post(func() {
			abandoned := ctx.Err() != nil
			cancel()
			t.copies.checkEnded(time.Now())
			m.publisher.dirty = true
			switch {
			case abandoned:
				m.advance(t, schedule.Abandoned{Awaited: t.round.awaited})
			case outcome.Checked() && m.hasSlept(): // a check that spans a sleep proves nothing
				m.advance(t, schedule.Hint{After: schedule.AfterWake})
				m.advance(t, schedule.Abandoned{})
			default:
				t.program.learn(programBefore, programAfter)
				if len(subject.Uses) < len(server.Uses) {
					outcome = t.widen(outcome, subject.Identity)
				}
				m.finish(t, outcome, doubted)
			}
		})
	})
}

// finish takes a check's outcome. If a client has no copy of the server, that is the second opinion on a failure.
func (m *Monitor) finish(t *tracked, outcome health.Outcome, doubted bool) {
	if outcome.Reason.Cause == health.CauseNotCached && t.checked.State.Failing() && !t.memory.Worked {
		outcome = t.checked // it has never been downloaded, and the first check has said why
	}
	if outcome.Reason.Cause == health.CauseInstalls && t.checked.Checked() && m.age(t) < t.Interval {
		outcome = t.checked // it stands until it is stale
	}
	t.memory.Modern = outcome.Modern && outcome.State == health.OK
	t.port.learn(outcome)
	m.advance(t, schedule.Finished{Verdict: outcome.Verdict, Worsens: !doubted && t.worsens(outcome)})
	if t.schedule.Confirming() {
		return
	}
	if outcome.Reason.Cause == health.CauseNotFound && (m.config.CheapEnvironment || t.shown.Reason.Cause != health.CauseNotFound) {
		m.rereadSoon() // it may have been installed to a folder that our PATH lacks
	}
	if !t.schedule.InGrace() { // the network may not have been up for a download
		t.history = checkHistory{definition: t.Definition(), fingerprint: t.Fingerprint}
	}
	t.round.awaited, m.paceWanted = false, true
	m.saver.wanted = m.saver.wanted || t.Target.Transport == health.Stdio
	t.memory.Worked = t.memory.Worked || outcome.State == health.OK
	m.show(t, outcome, health.Checked)
	m.noticeTools(t, outcome)
	m.noticeSignOut(t, outcome)
	if outcome.Reason.Cause == health.CauseInUse {
		m.pauseSingleClient(t)
	}
}

// worsens is never true for EDT, where a closed port is normal and raises no alarm.
func (t *tracked) worsens(outcome health.Outcome) bool {
	switch {
	case t.Role != roster.Configured:
		return false
	case outcome.Reason.Cause == health.CauseInUse:
		return t.checked.Reason.Cause != health.CauseInUse
	}
	return outcome.State.Failing() && outcome.State.WorseThan(t.checked.State)
}

// pauseSingleClient stops checking a server for which our check competes with the user's client, unless the user
// has asked for it all the same.
func (m *Monitor) pauseSingleClient(t *tracked) {
	if t.Role != roster.Configured || !t.pause.IsZero() || m.choices.Servers[t.ID].SingleClient {
		return
	}
	m.chooseFor(t, func(choice *store.ServerChoice) { choice.SingleClient = true })
	if !t.pause.IsZero() {
		m.tell(t, health.Change{Kind: health.AutoPaused, Reason: t.pause})
	}
}
