package monitor

import (
	"context"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

func (m *Monitor) startDue(plan *wakeUp) {
	for _, t := range m.servers {
		if plan.due(m.retryAt(t)) {
			m.applyPause(t)
		}
		// A paused server's one-off result must not pass for a fresh one for ever.
		if !t.pause.IsZero() && t.checked.Checked() && plan.due(plan.now.Add(t.Interval-m.age(t))) {
			m.show(t, t.Unchecked(t.pause), health.Updated)
		}
		if t.schedule.Deferred(plan.now) && !t.schedule.Confirming() {
			t.round.awaited = false
		}
		if t.clients.deferred || !plan.due(t.schedule.Next()) {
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
	server, memory, explains := t.Server, t.memory, t.clients.explain
	mayCollide := t.StartsProcess() && !t.schedule.ByUser()
	t.clients.explain = false
	t.clients.checkBegan(time.Now())
	m.advance(t, schedule.Started{})
	memory.FromCache = t.history.definition == t.Definition() && !t.schedule.ByUser()
	memory.Monitored = true
	known, sensors := t.dependencies.paths, m.config.Sensors
	m.workers.Go(func() {
		if mayCollide { // a client may have started since the last look
			m.lookBeforeStart(t)
		}
		program := m.look(sensors.ProgramFiles(server))
		outcome := m.config.Checker.Server(ctx, server, memory)
		programAfter := m.look(sensors.ProgramFiles(server))
		if outcome.State != health.OK { // it has not shown them all
			outcome.Dependencies = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, outcome.Dependencies))))
		}
		dependencies := m.look(outcome.Dependencies)
		m.post(func() {
			abandoned := ctx.Err() != nil
			cancel()
			t.clients.checkEnded(time.Now())
			m.publisher.dirty = true
			switch {
			case abandoned:
				m.advance(t, schedule.Abandoned{Awaited: t.round.awaited})
			case outcome.Checked() && m.hasSlept(): // a check that spans a sleep proves nothing
				m.advance(t, schedule.Hint{After: schedule.AfterWake})
				m.advance(t, schedule.Abandoned{})
			default:
				t.program.learn(program, programAfter)
				t.dependencies.fileSet = dependencies
				m.finish(t, outcome, explains)
			}
		})
	})
}

// finish takes a check's outcome. If a client lacks the server, that is the second opinion on a failure.
func (m *Monitor) finish(t *tracked, outcome health.Outcome, explains bool) {
	m.unlearnPause(t, outcome)
	harm := outcome.Harm
	// A second opinion would leave a second helper.
	mayRepeat := !explains && (harm.Cause != health.CauseLeavesHelper || !m.mayPause(t))
	if outcome.Reason.Cause == health.CauseNotCached && t.checked.State.Failing() && !t.memory.Worked {
		outcome = t.checked // it has never been downloaded, and the first check has said why
	}
	if outcome.Reason.Cause == health.CauseInstalls && t.checked.Checked() && m.age(t) < t.Interval {
		outcome = t.checked // it stands until it is stale
	}
	t.memory.Modern = outcome.Modern && outcome.State == health.OK
	t.port.learn(outcome)
	m.advance(t, schedule.Finished{Verdict: outcome.Verdict, Worsens: mayRepeat && t.worsens(outcome)})
	if t.schedule.Confirming() {
		return
	}
	if outcome.Reason.Cause == health.CauseNotFound && (m.config.CheapEnvironment || t.shown.Reason.Cause != health.CauseNotFound) {
		m.rereadSoon() // it may have been installed to a folder that our PATH lacks
	}
	t.clients.learn(outcome, t.history.definition == t.Definition())
	if !t.schedule.InGrace() { // the network may not have been up for a download
		t.history = checkHistory{definition: t.Definition(), fingerprint: t.Fingerprint}
	}
	t.round.awaited, m.paceWanted = false, true
	m.saver.wanted = m.saver.wanted || t.Target.Transport == health.Stdio
	t.memory.Worked = t.memory.Worked || outcome.State == health.OK
	m.show(t, outcome, health.Checked)
	m.noticeTools(t, outcome)
	m.noticeSignOut(t, outcome)
	m.learnPause(t, harm)
}

// worsens is never true for EDT, where a closed port is normal and raises no alarm.
func (t *tracked) worsens(outcome health.Outcome) bool {
	switch {
	case t.Role != roster.Configured, t.StartsProcess() && t.clients.Works(): // a second opinion would be a second copy
		return false
	case outcome.Reason.Cause == health.CauseInUse:
		return t.checked.Reason.Cause != health.CauseInUse
	}
	return outcome.State.Failing() && outcome.State.WorseThan(t.checked.State)
}
