package monitor

import (
	"slices"
	"time"

	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

// However often a refresh is asked for, a server rests this long between checks, and
// longer while a round is still waiting for others.
const (
	restAfterRound  = time.Second
	restDuringRound = 3 * time.Second
)

// A round lasts from the moment that servers fall due until each has an outcome.
type round struct {
	number int
	began  time.Time // zero between rounds
	total  int
	ended  time.Time
	took   time.Duration
}

func (r *round) active() bool { return !r.began.IsZero() }

// membership is a server's part in the rounds.
type membership struct {
	awaited bool // the current round waits for its outcome
	last    int  // the number of the last round that it joined
}

func (m *Monitor) beginRound(now time.Time) {
	if !m.round.active() {
		m.round.began, m.round.total, m.publisher.dirty = now, 0, true
		m.round.number++
	}
}

// enrol counts a server once a round: slow servers that took turns to fall due would otherwise keep it open for ever.
func (m *Monitor) enrol(t *tracked, now time.Time) {
	m.beginRound(now)
	if t.round.last == m.round.number {
		return
	}
	t.round = membership{awaited: true, last: m.round.number}
	if t.Role == roster.Configured {
		m.round.total++
	}
}

// progress counts the configured servers that the round no longer waits for.
func (m *Monitor) progress() (done int) {
	done = m.round.total
	for _, t := range m.servers {
		if t.round.awaited && t.Role == roster.Configured {
			done--
		}
	}
	return done
}

func (m *Monitor) endRound(now time.Time) {
	if m.round.active() && !slices.ContainsFunc(m.servers, func(t *tracked) bool { return t.round.awaited }) {
		m.round = round{number: m.round.number, ended: now.Round(0), took: now.Sub(m.round.began)}
		m.publisher.dirty, m.saver.wanted = true, true
	}
}

// refresh starts a round. During one, servers that are done are looked at again, but without holding the round open,
// so that a flood of requests cannot keep it from ending.
func (m *Monitor) refresh(now time.Time) {
	event := schedule.Refresh{NewRound: true, Rest: restAfterRound}
	if m.round.active() {
		event = schedule.Refresh{Rest: restDuringRound}
	}
	m.beginRound(now)
	m.rereadSoon()
	for _, t := range m.servers {
		if m.retryNow(t); !t.automatic() || t.round.awaited {
			continue
		}
		m.advance(t, event)
		if event.NewRound {
			m.enrol(t, now)
		}
	}
}
