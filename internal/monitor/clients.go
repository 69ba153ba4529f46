package monitor

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

const (
	// lossWait is how long a loss waits for its check, so that a server that is itself broken is told once, as dead.
	lossWait = 500 * time.Millisecond
	// afterLastHolder is how long routine checks wait once no client holds a command: one that has quit is often started again.
	afterLastHolder = 2 * time.Minute
)

// A ClientWatcher follows the running clients. See live.Watcher.
type ClientWatcher interface {
	Look() live.View
	Poll()
	Run(ctx context.Context, look func() live.View)
	End(pid int, started time.Time) error
}

// clientNews is what a look at the running clients has shown.
type clientNews struct {
	diagnose.Running
	projects spec.ProjectsInUse
}

type clientState struct {
	clientNews // as the monitor's goroutine has it

	looking sync.Mutex
	latest  clientNews
}

// clientMemory is what the running clients mean for one server.
type clientMemory struct {
	diagnose.Usage
	showAt     time.Time // when a change is to be shown; zero if there is none
	quietUntil time.Time // see afterLastHolder
	deferred   bool      // its checks wait for a client
	explain    bool      // a client lacks it, and the next check is to say why
	// counted, failedBeside and passingSince are those of diagnose.Own.
	counted      *int
	failedBeside health.Cause
	passingSince time.Time
	spans        []checkSpan
}

// lookAtClients may be called from any goroutine but the monitor's, which it wakes only for news.
func (m *Monitor) lookAtClients() live.View {
	m.clients.looking.Lock()
	defer m.clients.looking.Unlock()
	view := m.config.Clients.Look()
	news := clientNews{diagnose.Clients(view, m.clients.latest.Running), view.Projects}
	if !reflect.DeepEqual(news, m.clients.latest) {
		m.clients.latest = news
		m.post(func() {
			m.clients.clientNews, m.publisher.dirty = news, true
			m.applyClients(time.Now())
		})
	}
	return view
}

// lookBeforeStart abandons a check that is about to start a command, if it has turned out that it must wait.
func (m *Monitor) lookBeforeStart(t *tracked) {
	m.lookAtClients()
	decided := make(chan struct{})
	m.post(func() {
		if t.leftToClient(&wakeUp{now: time.Now()}) {
			t.abandon()
		}
		close(decided)
	})
	select {
	case <-decided:
	case <-m.done:
	}
}

// EndLeftover ends a process that has outlived its client. It gives live.ErrNotLeftover for any other.
func (m *Monitor) EndLeftover(pid int, started time.Time) error {
	return m.config.Clients.End(pid, started)
}

func (m *Monitor) applyClients(now time.Time) {
	if m.roster == nil {
		return
	}
	if !m.loader.running && !reflect.DeepEqual(m.clients.projects, m.roster.InUse) {
		m.reload()
	}
	for _, t := range m.servers[:len(m.roster.Servers)] {
		if usage := m.clients.Of(t.Identity); !reflect.DeepEqual(usage, t.clients.Usage) {
			m.applyUsage(t, usage, now)
		}
	}
}

func (m *Monitor) applyUsage(t *tracked, usage diagnose.Usage, now time.Time) {
	c := &t.clients
	before := c.Usage
	c.Usage = usage
	if c.showAt.IsZero() {
		c.showAt = now
	}
	if before.Held() && !usage.Held() {
		c.quietUntil = now.Add(afterLastHolder)
	}
	if t.StartsProcess() && before.Works() != usage.Works() {
		t.voidFailure()
	}
	m.blameChecks(t, usage.Deaths)
	isNew := func(lack health.Connection) bool {
		return !slices.ContainsFunc(before.Lacking(), func(old health.Connection) bool {
			return old.Entry == lack.Entry && old.Window.Same(lack.Window) && old.RetriedAt.IsZero() == lack.RetriedAt.IsZero()
		})
	}
	if slices.ContainsFunc(usage.Lacking(), isNew) || usage.Absent && !before.Absent {
		m.explainLack(t)
		c.showAt = now.Add(lossWait)
	}
	m.saver.wanted = m.saver.wanted || len(before.Lacking())+len(usage.Lacking()) > 0
}

// explainLack calls for one check, to tell whether the server itself is broken. A check that runs serves as well.
func (m *Monitor) explainLack(t *tracked) {
	if t.automatic() && !t.schedule.Running() {
		t.clients.explain = true
		m.advance(t, schedule.Hint{})
	}
}

// voidFailure forgets a failed check that may no longer hold, when none can be made to find out.
func (t *tracked) voidFailure() {
	if t.automatic() && t.checked.Checked() && t.checked.State != health.OK && t.checked.ToolCount == nil {
		t.checked = t.Unchecked(health.Reason{})
	}
}

// leftToClient reports that a check which the user has not asked for must wait: a second copy could take the lock, port
// or token of the client's own.
func (t *tracked) leftToClient(plan *wakeUp) bool {
	c := &t.clients
	switch {
	case !t.StartsProcess() || t.EDTRouter || t.Role != roster.Configured || t.schedule.ByUser():
		return false
	case c.Starting:
		return true
	case !t.AutoInterval && (plan.due(t.schedule.Regular()) || t.schedule.ByInterval()):
		return false
	case c.Held():
		return true
	}
	return !c.explain && len(c.Lacking()) == 0 && !t.schedule.Running() && !c.quietUntil.IsZero() && !plan.due(c.quietUntil)
}

// followClients holds back the checks that must wait, and shows what has changed in the clients.
func (m *Monitor) followClients(plan *wakeUp) {
	for _, t := range m.servers {
		c := &t.clients
		if deferred := t.automatic() && t.leftToClient(plan); deferred != c.deferred {
			c.deferred, m.publisher.dirty = deferred, true
			if c.showAt.IsZero() && deferred {
				c.showAt = plan.now
			}
			if !deferred && !t.checked.Checked() && !t.schedule.Running() {
				m.advance(t, schedule.Hint{})
			}
		}
		if c.deferred {
			m.deferCheck(t)
		}
		if plan.due(c.showAt) {
			c.showAt = time.Time{}
			m.showClients(t)
		}
	}
}

// deferCheck lets the last result stand, if it is of the same entries.
func (m *Monitor) deferCheck(t *tracked) {
	t.abandon()
	t.round.awaited = false
	if t.schedule.Confirming() {
		m.advance(t, schedule.Defer{})
	}
	if !t.shown.old {
		return
	}
	if t.history.definition != t.Definition() {
		t.checked = t.Unchecked(health.Reason{})
	} else if t.clients.Works() {
		t.voidFailure()
	}
	m.show(t, t.checked, health.Updated)
}

func (m *Monitor) showClients(t *tracked) {
	before := t.shown
	m.setShown(t)
	sameState := func(a, b health.Connection) bool {
		return a.State == b.State && a.Works() == b.Works() && a.Window.Same(b.Window)
	}
	sameEntries := reflect.DeepEqual(before.ByEntry, t.shown.ByEntry)
	sameVerdict := before.State == t.shown.State && before.Reason == t.shown.Reason
	if !sameVerdict || !sameEntries || !slices.EqualFunc(before.live, t.shown.live, sameState) {
		m.emit(t, health.Event{Kind: health.Updated})
	}
}

// withClients is the server's outcome, given what the running clients have.
func (t *tracked) withClients(usage diagnose.Usage) health.Outcome {
	own := diagnose.Own{Outcome: t.checked, StartsProcess: t.StartsProcess(), Deferred: t.clients.deferred}
	if t.history.definition == t.Definition() {
		own.Counted, own.FailedBeside, own.PassingSince = t.clients.counted, t.clients.failedBeside, t.clients.passingSince
	}
	outcome := diagnose.WithClients(own, t.Identity, usage)
	if outcome.Tools == nil && outcome.ToolCount != nil {
		outcome.Tools = t.news.tools
	}
	return outcome
}

// learn keeps what a check has shown for the time when none is made. A server that has hung may hang in its client too.
func (c *clientMemory) learn(outcome health.Outcome, sameEntries bool) {
	if !sameEntries {
		c.counted, c.failedBeside = nil, ""
	}
	if outcome.State != health.OK {
		c.passingSince = time.Time{}
	} else if c.passingSince.IsZero() || !sameEntries {
		c.passingSince = outcome.At
	}
	switch {
	case outcome.State == health.OK:
		c.counted, c.failedBeside = outcome.ToolCount, ""
	case outcome.State == health.Dead && c.Works():
		c.failedBeside = outcome.Reason.Cause
	case outcome.Reason.Cause == health.CauseTimeout:
		c.counted = nil
	}
}
