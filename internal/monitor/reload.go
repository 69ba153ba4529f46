package monitor

import (
	"time"

	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/store"
	"mcptray/internal/sys/filewatch"
)

// rereadGap keeps a flood of refreshes from running one login shell after another.
const rereadGap = 5 * time.Second

// A loader is the state of reading the configs.
type loader struct {
	running, again bool
	reread         bool // the next reading asks for the environment again
	rereadWanted   bool
	rereadAt       time.Time // when it last did

	// The last run's results, until the first roster takes them over.
	stored      []store.Result
	storedTools map[string][]health.Tool
}

// reload reads the configs again, in the background. Calls during a reload coalesce.
func (m *Monitor) reload() {
	if m.loader.running {
		m.loader.again = true
		return
	}
	choices, reread := m.choices, m.loader.reread
	m.loader.running, m.loader.again, m.loader.reread = true, false, false
	m.workers.Go(func() {
		if reread {
			m.config.Source.RereadEnvironment()
		}
		var loaded *roster.Roster
		m.sensors.files.Reading(func() filewatch.Paths {
			loaded = m.config.Source.Load(m.ctx, choices)
			return loaded.Watched()
		})
		m.lookAtClients() // so that no row is shown, and no command started, before the clients are known
		m.post(func() {
			m.loader.running = false
			m.adopt(loaded)
			if m.loader.again {
				m.reload()
			}
		})
	})
}

// rereadSoon asks for the user's environment again. Only the servers for which it has changed are then rechecked.
func (m *Monitor) rereadSoon() { m.loader.rereadWanted = true }

func (m *Monitor) rereadIfDue(plan *wakeUp) {
	if m.loader.rereadWanted && plan.due(m.loader.rereadAt.Add(rereadGap)) {
		m.loader.rereadWanted, m.loader.reread, m.loader.rereadAt = false, true, plan.now
		m.reload()
	}
}
