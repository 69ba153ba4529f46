package monitor

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// departedKept is how long an entry that has vanished is remembered, in case its file is only being replaced.
const departedKept = 10 * time.Minute

// A predecessor is what a new row takes over from the row that held its entry before, in this run or the last.
type predecessor struct {
	store.Result
	tools      []health.Tool
	tracked    *tracked // nil if it is from the last run, or has departed
	departedAt time.Time
}

// predecessors are by entry id, since entries may merge into one server, or part.
func (m *Monitor) predecessors() map[string]predecessor {
	maps.DeleteFunc(m.departed, func(_ string, p predecessor) bool { return time.Since(p.departedAt) > departedKept })
	byEntry := maps.Clone(m.departed)
	remember := func(p predecessor) {
		for _, use := range p.Uses {
			byEntry[use.ID] = p
		}
	}
	for _, result := range m.loader.stored {
		remember(predecessor{Result: result, tools: m.loader.storedTools[result.ID]})
	}
	for _, t := range m.servers {
		remember(predecessor{Result: m.result(t), tools: t.news.tools, tracked: t})
	}
	return byEntry
}

// adopt switches to a new roster. A server whose launch is unchanged carries on undisturbed.
func (m *Monitor) adopt(loaded *roster.Roster) {
	if m.roster == nil {
		m.beginRound(time.Now()) // so that there is a first round even with nothing to check
	}
	predecessors, before, servers := m.predecessors(), m.servers, loaded.All()
	m.roster, m.servers, m.publisher.dirty = loaded, make([]*tracked, len(servers)), true
	m.loader.stored, m.loader.storedTools = nil, nil

	continued := map[*tracked]bool{}
	for i, server := range servers {
		for _, use := range server.Uses {
			if t := predecessors[use.ID].tracked; t != nil && !continued[t] {
				m.servers[i], continued[t] = t, true
				break
			}
		}
	}
	m.retire(before, continued)
	var unchanged []*tracked
	for i, server := range servers {
		if m.servers[i] != nil {
			m.update(m.servers[i], server)
			continue
		}
		m.servers[i] = m.introduce(server, predecessors)
		if m.servers[i].history.fingerprint == server.Fingerprint {
			unchanged = append(unchanged, m.servers[i])
		}
	}
	m.trustFresh(unchanged)
	m.pollPrograms(true)
	m.applyClients(time.Now())
	m.paceWanted = true
	m.noteBrokenConfigs(time.Now())
	m.sensors.ports = watchedPorts(m.servers)
}

// retire ends the checks of the rows that are gone, and reports the entries that are.
func (m *Monitor) retire(before []*tracked, continued map[*tracked]bool) {
	configured := map[string]bool{}
	for _, place := range m.roster.Places {
		configured[place.Server.Uses[place.Index].ID] = true
	}
	for _, t := range before {
		if !continued[t] {
			t.abandon()
		}
		removed := t.Identity
		removed.Uses = slices.DeleteFunc(slices.Clone(t.Uses), func(use health.Use) bool { return configured[use.ID] })
		if t.Role == roster.Configured && len(removed.Uses) > 0 {
			for _, use := range removed.Uses {
				m.departed[use.ID] = predecessor{Result: m.result(t), tools: t.news.tools, departedAt: time.Now()}
			}
			m.saver.wanted, m.saver.toolsWanted = true, true
			m.emitRemoved(t, removed)
		}
	}
}

func (m *Monitor) introduce(server *roster.Server, predecessors map[string]predecessor) *tracked {
	var last predecessor
	for _, use := range slices.Backward(server.Uses) {
		if found, known := predecessors[use.ID]; known {
			last = found
		}
	}
	t := &tracked{Server: server, shown: shown{Outcome: health.Unchecked(health.Skipped, health.CausePending)}}
	t.news = newsMemory{signedOut: last.Mistake.Cause == health.CauseSignedOut, toolCount: last.ToolCount, tools: last.tools}
	if last.tools != nil {
		t.news.toolCount = new(len(last.tools))
	}
	t.history.definition, t.clients.counted, t.clients.failedBeside = last.Definition, last.Counted, last.FailedBeside
	if last.State == health.OK {
		t.clients.counted = last.ToolCount
	}
	if server.Role == roster.Configured {
		t.clients.Usage = m.clients.Of(server.Identity)
		t.clients.explain = len(t.clients.Lacking()) > 0
	}
	if last.Checked() {
		last.Tools = last.tools
		t.checked, t.shown = last.Outcome, shown{Outcome: last.Outcome, since: last.Since}
		t.history.fingerprint, t.program.stamp = last.Fingerprint, last.Program
		t.dependencies.fileSet = fileSet{paths: last.Dependencies, stamp: last.Packages}
		t.memory.Worked = last.State == health.OK
	}
	m.restart(t)
	return t
}

func (m *Monitor) update(t *tracked, server *roster.Server) {
	before := t.Server
	t.Server = server
	if !slices.EqualFunc(before.Uses, server.Uses, func(a, b health.Use) bool { return a.ID == b.ID }) {
		m.saver.wanted, m.saver.toolsWanted = true, true
		m.emit(t, health.Event{Kind: health.Updated})
	}
	sameVerdict := before.Fixed.State == server.Fixed.State && before.Fixed.Reason == server.Fixed.Reason
	if !sameVerdict || before.Fingerprint != server.Fingerprint {
		t.memory.Worked = false // another package may have to be downloaded
		m.restart(t)
	} else if server.Interval != before.Interval || server.AutoInterval != before.AutoInterval {
		m.advance(t, schedule.IntervalChanged{})
	}
	m.applyPause(t)
}
