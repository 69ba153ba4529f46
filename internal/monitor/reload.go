package monitor

import (
	"slices"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/edt"
	"mcptray/internal/roster"
	"mcptray/internal/status"
	"mcptray/internal/store"
)

// reload reads the configs again, in the background. Calls during a reload coalesce.
func (m *Monitor) reload() {
	if m.loadAgain = m.loading; m.loading {
		return
	}
	m.loading = true
	choices, known := m.choices, m.senses.files
	m.workers.Go(func() {
		// Stamps are taken first, so that an edit made during the reading is not missed.
		began, before := time.Now(), known.restamp()
		loaded := m.config.Load(m.ctx, choices)
		files := before.extend(loaded.Consulted, began)
		m.post(func() {
			m.loading, m.senses.files = false, files
			m.adopt(loaded)
			if m.loadAgain {
				m.reload()
			}
		})
	})
}

// adopt switches to a new roster. A server whose launch is unchanged carries on undisturbed.
func (m *Monitor) adopt(loaded *roster.Roster) {
	now := time.Now()
	if m.roster == nil {
		m.beginRound(now) // so that there is a first round even with nothing to check
	}
	if m.roster == nil || !samePlan(m.roster.EDT, loaded.EDT) {
		m.edt.due = now
	}
	previous := map[string]*tracked{}
	for _, t := range m.servers {
		for _, use := range t.Uses {
			previous[use.ID] = t
		}
	}
	stored := map[string]store.Result{}
	for _, result := range m.stored {
		stored[result.ID] = result
	}
	m.roster, m.stored, m.dirty = loaded, nil, true

	gone, kept := m.servers, map[*tracked]bool{}
	m.servers = make([]*tracked, len(loaded.Servers))
	for i, server := range loaded.Servers {
		for _, use := range server.Uses {
			if t := previous[use.ID]; t != nil && !kept[t] && m.servers[i] == nil {
				m.servers[i], kept[t] = t, true
			}
		}
	}
	m.retire(gone, kept)
	for i, server := range loaded.Servers {
		if m.servers[i] == nil {
			m.servers[i] = m.introduce(server, stored[server.ID])
		}
		m.update(m.servers[i], server, !kept[m.servers[i]])
	}
	m.senses.ports = watchedPorts(m.servers)
}

func (m *Monitor) retire(servers []*tracked, kept map[*tracked]bool) {
	for _, t := range servers {
		if !kept[t] {
			t.abandon()
			m.alerts.Forget(t.ID)
			m.config.Record(status.Server{Identity: t.Identity})
			m.saver.wanted = true
		}
	}
}

func (m *Monitor) introduce(server *roster.Server, last store.Result) *tracked {
	t := &tracked{Server: server, shown: status.Unchecked(check.Skipped, status.CausePending)}
	m.alerts.Restore(server.ID, last.Announced)
	if last.Checked() {
		t.shown, t.since, t.old = last.Outcome, last.Since, true
		t.memory.Worked = last.State == check.OK
	}
	return t
}

func (m *Monitor) update(t *tracked, server *roster.Server, isNew bool) {
	before := t.Server
	t.Server = server
	if before.ID != server.ID { // its first entry has gone, or a new one comes first
		m.alerts.Restore(server.ID, m.alerts.Told(before.ID))
		if !slices.ContainsFunc(m.roster.Servers, func(other *roster.Server) bool { return other.ID == before.ID }) {
			m.alerts.Forget(before.ID)
		}
	}
	sameVerdict := before.Fixed.State == server.Fixed.State && before.Fixed.Reason == server.Fixed.Reason
	if isNew || !sameVerdict || before.Fingerprint != server.Fingerprint {
		m.restart(t)
	} else if latest := time.Now().Add(server.Interval); server.Interval != before.Interval && t.due.After(latest) {
		t.due = latest
	}
	m.applyPause(t)
}

// restart forgets what was learnt about a launch that has changed.
func (m *Monitor) restart(t *tracked) {
	t.abandon()
	t.pause, t.notBefore, t.port = check.Reason{}, time.Time{}, portUnknown
	t.confirming, t.inRound, t.inGrace, t.failures, t.memory.Modern = false, false, false, 0, false
	if !t.Checkable() {
		m.show(t, t.Fixed)
		return
	}
	if t.old = t.shown.Checked(); !t.old {
		t.shown = status.Unchecked(check.Skipped, status.CausePending)
	}
	t.due, t.soon = time.Now(), time.Now()
}

func samePlan(a, b edt.Plan) bool {
	return a.Timeout == b.Timeout && slices.Equal(a.Scan, b.Scan) &&
		slices.EqualFunc(a.Projects, b.Projects, func(x, y edt.Project) bool { return x.Name == y.Name && x.URL == y.URL })
}
