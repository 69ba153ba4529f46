package monitor

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/monitor/schedule"
)

// lossWait is how long a loss waits for its check, so that a server that is itself broken is told once, as dead.
const lossWait = 500 * time.Millisecond

// A CopyWatcher follows the clients' own copies of the servers. See live.Watcher.
type CopyWatcher interface {
	Follow([]spec.Entry)
	Poll()
	Run(ctx context.Context, changed func(live.View))
	End(pid int, started time.Time) error
}

// A liveView is the monitor's end of a CopyWatcher.
type liveView struct {
	watcher atomic.Pointer[CopyWatcher] // nil while there is nothing to watch, or the user has turned it off
	stop    context.CancelFunc
	view    live.View
	judgeAt time.Time // zero if only a new view can change the judgement
}

// copyMemory is what the live view has shown of one server.
type copyMemory struct {
	byEntry map[string][]health.Copy // as its row has them
	losses  []health.Copy            // those that have had their check
	waitEnd time.Time                // of lossWait
	doubted []string                 // the entries for which a check is about to start
	spans   []checkSpan
}

// followCopies brings the watcher in line with a new roster.
func (m *Monitor) followCopies() {
	entries := m.roster.Commands()
	wanted := len(entries) > 0 && !m.roster.Settings.NoClientWatch
	watcher := m.live.watcher.Load()
	switch {
	case wanted && watcher == nil:
		m.startWatcher().Follow(entries)
	case wanted:
		(*watcher).Follow(entries)
	case watcher != nil:
		m.live.stop()
		m.live.watcher.Store(nil)
		m.live.view = live.View{}
	}
	m.live.judgeAt = time.Now()
}

func (m *Monitor) startWatcher() CopyWatcher {
	watcher := m.config.Sensors.WatchCopies()
	ctx, stop := context.WithCancel(m.ctx)
	m.live.watcher.Store(&watcher)
	m.live.stop = stop
	m.workers.Go(func() {
		watcher.Run(ctx, func(view live.View) {
			m.post(func() {
				if ctx.Err() == nil {
					m.takeView(view)
				}
			})
		})
	})
	return watcher
}

func (m *Monitor) pollCopies() {
	if watcher := m.live.watcher.Load(); watcher != nil {
		(*watcher).Poll()
	}
}

// EndLeftover ends a copy that has outlived its client. It gives live.ErrNotLeftover for any other process.
func (m *Monitor) EndLeftover(pid int, started time.Time) error {
	watcher := m.live.watcher.Load()
	if watcher == nil {
		return live.ErrNotLeftover
	}
	return (*watcher).End(pid, started)
}

func (m *Monitor) takeView(view live.View) {
	m.live.view, m.live.judgeAt = view, time.Now()
	for _, t := range m.servers {
		for _, use := range t.Uses {
			if slices.Contains(view.Missing, use.ID) {
				m.doubt(t, use.ID)
			}
		}
	}
}

// doubt calls for one check of an entry whose client has no copy. A check that runs or is due serves as well.
func (m *Monitor) doubt(t *tracked, entryID string) {
	switch {
	case !t.automatic() || t.schedule.Running():
	case len(t.copies.doubted) > 0 || t.schedule.Next().After(time.Now()):
		t.copies.doubted = append(t.copies.doubted, entryID)
		m.advance(t, schedule.Hint{})
	}
}

// judgeCopies applies the latest view, when it is new or its judgement has changed with time.
func (m *Monitor) judgeCopies(plan *wakeUp) {
	if !plan.due(m.live.judgeAt) {
		return
	}
	next := &wakeUp{now: plan.now, next: plan.now.Add(time.Hour)}
	deaths, again := diagnose.Deaths(m.live.view, plan.now)
	next.wakeAt(again)
	byEntry, again := diagnose.Copies(m.live.view, plan.now)
	next.wakeAt(again)
	for _, t := range m.servers {
		m.blameChecks(t, deaths)
		own := copiesOf(t.Identity, byEntry)
		m.checkLosses(t, own, plan.now)
		if t.copies.waitEnd.After(plan.now) {
			next.wakeAt(t.copies.waitEnd)
		} else if !maps.EqualFunc(own, t.copies.byEntry, slices.Equal) {
			t.copies.byEntry = own
			m.showCopies(t)
		}
	}
	m.live.judgeAt = next.next
	plan.wakeAt(next.next)
}

func copiesOf(server health.Identity, all map[string][]health.Copy) (own map[string][]health.Copy) {
	for _, use := range server.Uses {
		if copies := all[use.ID]; copies != nil {
			if own == nil {
				own = map[string][]health.Copy{}
			}
			own[use.ID] = copies
		}
	}
	return own
}

// checkLosses asks, once for each loss, whether the server itself is broken.
func (m *Monitor) checkLosses(t *tracked, byEntry map[string][]health.Copy, now time.Time) {
	known := t.copies.losses
	t.copies.losses = nil
	for id, copies := range byEntry {
		for _, c := range copies {
			if c.State != health.Lost {
				continue
			}
			t.copies.losses = append(t.copies.losses, c)
			if t.automatic() && !slices.Contains(known, c) {
				t.copies.waitEnd = now.Add(lossWait)
				m.doubt(t, id)
			}
		}
	}
}

// showCopies lays changed copies over the last check's outcome.
func (m *Monitor) showCopies(t *tracked) {
	before := t.shown.Outcome
	m.setShown(t)
	sameEntries := maps.EqualFunc(before.ByEntry, t.shown.ByEntry, func(a, b health.Verdict) bool { return a.Reason == b.Reason })
	if before.Reason != t.shown.Reason || !sameEntries {
		m.emit(t, health.Event{Kind: health.Updated})
	}
}

// live lists the copies in the order of the server's entries.
func (t *tracked) live() (copies []health.Copy) {
	for _, use := range t.Uses {
		copies = append(copies, t.copies.byEntry[use.ID]...)
	}
	return copies
}

// widen completes the outcome of a check of some launches with the last verdicts on the others.
func (t *tracked) widen(partial health.Outcome, checked health.Identity) health.Outcome {
	verdicts, fresh := make([]health.Verdict, len(t.Uses)), make([]bool, len(t.Uses))
	for i, use := range t.Uses {
		verdicts[i] = t.checked.VerdictOf(use.ID)
		fresh[i] = slices.ContainsFunc(checked.Uses, func(other health.Use) bool { return other.ID == use.ID })
		if fresh[i] {
			verdicts[i] = partial.VerdictOf(use.ID)
		}
	}
	whole := t.checked
	if fresh[diagnose.Worst(verdicts)] {
		whole = partial
		whole.CPU = t.checked.CPU
	}
	whole.Harm = partial.Harm
	return diagnose.Row(whole, t.Identity, verdicts)
}
