package monitor

import (
	"time"

	"mcptray/internal/health"
)

// publishGap keeps a round of many servers from making a snapshot for each result.
const publishGap = 50 * time.Millisecond

// published is a snapshot, and the signal that a newer one exists.
type published struct {
	snapshot *health.Snapshot
	outdated chan struct{}
}

type publisher struct {
	dirty bool
	at    time.Time
}

// Snapshot gives the latest snapshot at once, and a channel that closes when there is a newer one.
func (m *Monitor) Snapshot() (*health.Snapshot, <-chan struct{}) {
	latest := m.latest.Load()
	return latest.snapshot, latest.outdated
}

func (m *Monitor) row(t *tracked) health.Server {
	row := health.Server{
		Identity: t.Identity, Outcome: t.shown.Outcome, Since: t.shown.since, Old: t.shown.old, Live: t.shown.live,
		Checking: t.schedule.Running() || t.schedule.Confirming(), NextCheck: t.schedule.Next().Round(0),
		Checkable: t.Checkable(), Paused: !t.pause.IsZero(), Muted: t.Muted(m.choices),
	}
	if row.ToolCount == nil {
		row.Tools = t.news.tools // as last listed
	}
	if t.clients.deferred {
		row.NextCheck = time.Time{}
	}
	return row
}

func (m *Monitor) publish(plan *wakeUp) {
	if !m.publisher.dirty || !plan.due(m.publisher.at.Add(publishGap)) {
		return
	}
	m.publisher = publisher{at: plan.now}
	rows := make([]health.Server, len(m.servers))
	for i, t := range m.servers {
		rows[i] = m.row(t)
	}
	snapshot := m.roster.Snapshot(rows)
	snapshot.SnoozedUntil, snapshot.Windows = m.choices.SnoozedUntil, m.clients.Windows
	snapshot.RoundEnded, snapshot.RoundTook, snapshot.Refreshing = m.round.ended, m.round.took, m.round.active()
	snapshot.Done, snapshot.Total = m.progress(), m.round.total
	previous := m.latest.Swap(&published{snapshot: snapshot, outdated: make(chan struct{})})
	close(previous.outdated)
	if m.saver.wanted && !snapshot.Refreshing {
		m.save()
	}
}
