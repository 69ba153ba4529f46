package monitor

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// Refresh starts a round, and returns without waiting for it. Calls coalesce.
func (m *Monitor) Refresh() {
	m.post(func() {
		if m.roster != nil {
			m.refresh(time.Now())
		}
	})
}

// CheckNow checks one server, even if it is paused.
func (m *Monitor) CheckNow(id string) {
	m.withServer(id, func(t *tracked) {
		if t.Checkable() {
			m.advance(t, schedule.CheckNow{})
		}
	})
}

// CountTools checks the servers that are left to their clients, and whose tools are not known.
func (m *Monitor) CountTools() {
	snapshot, _ := m.Snapshot()
	for _, id := range snapshot.Uncounted() {
		m.CheckNow(id)
	}
}

// SetAutomatic pauses a server or resumes it.
func (m *Monitor) SetAutomatic(id string, automatic bool) {
	m.withServer(id, func(t *tracked) {
		m.chooseFor(t, func(choice *store.ServerChoice) {
			*choice = store.ServerChoice{Automatic: &automatic, Muted: choice.Muted}
		})
	})
}

// SetMuted turns a server's notifications off or on.
func (m *Monitor) SetMuted(id string, muted bool) {
	m.withServer(id, func(t *tracked) { m.chooseFor(t, func(choice *store.ServerChoice) { choice.Muted = muted }) })
}

// Snooze holds all notifications until a time; the zero time resumes them.
func (m *Monitor) Snooze(until time.Time) {
	m.post(func() { m.changeChoices(func(c *store.Choices) { c.SnoozedUntil = until.Round(0) }) })
}

// WatchProject trusts a project's own config, or stops trusting it.
func (m *Monitor) WatchProject(dir string, watched bool) {
	m.post(func() {
		m.changeChoices(func(c *store.Choices) {
			if c.AllProjects && !watched && m.roster != nil { // "all" becomes "each of the others"
				c.AllProjects, c.Projects = false, nil
				for _, project := range m.roster.Base.Projects {
					c.Projects = append(c.Projects, project.Dir)
				}
			}
			c.Projects = slices.DeleteFunc(c.Projects, func(other string) bool { return other == dir })
			if watched {
				c.Projects = append(c.Projects, dir)
			}
		})
		m.reload()
	})
}

// WatchAllProjects trusts every project, present and future, or only the ticked ones.
func (m *Monitor) WatchAllProjects(watched bool) {
	m.post(func() {
		m.changeChoices(func(c *store.Choices) { c.AllProjects = watched })
		m.reload()
	})
}

// Server gives what is needed to sign in to a server, or nil.
func (m *Monitor) Server(id string) (server *roster.Server) {
	found := make(chan *roster.Server, 1)
	m.post(func() {
		defer close(found)
		if t := m.find(id); t != nil {
			found <- t.Server
		}
	})
	select {
	case server = <-found:
	case <-m.done:
	}
	return server
}

func (m *Monitor) find(id string) *tracked {
	if i := slices.IndexFunc(m.servers, func(t *tracked) bool { return t.ID == id }); i >= 0 {
		return m.servers[i]
	}
	return nil
}

func (m *Monitor) withServer(id string, act func(*tracked)) {
	m.post(func() {
		if t := m.find(id); t != nil {
			act(t)
		}
	})
}

func (m *Monitor) chooseFor(t *tracked, change func(*store.ServerChoice)) {
	m.changeChoices(func(c *store.Choices) {
		for _, use := range t.Uses {
			choice := c.Servers[use.ID]
			change(&choice)
			c.Servers[use.ID] = choice
		}
	})
	pause := t.pause
	m.applyPause(t)
	if t.pause != pause {
		m.reload() // the EDT scan spares the ports of paused servers
	}
}

// changeChoices stores the choices before the menu can show them, so that a tick that
// the user has seen is never lost.
func (m *Monitor) changeChoices(change func(*store.Choices)) {
	m.choices, m.publisher.dirty = m.choices.Clone(), true
	change(&m.choices)
	m.config.Store.SaveChoices(m.choices)
}

// Serve has another mcptray's requests of one kind handled, each on a goroutine of its own.
func (m *Monitor) Serve(kind store.RequestKind, handle func(name string)) {
	m.post(func() {
		handlers := map[store.RequestKind]func(string){kind: handle}
		maps.Copy(handlers, m.handlers)
		m.handlers = handlers
	})
}

func servedBy(handlers map[store.RequestKind]func(string)) func(store.RequestKind) bool {
	return func(kind store.RequestKind) bool { return kind == store.Recheck || handlers[kind] != nil }
}

func (m *Monitor) serveRequests(requests []store.Request) {
	for _, request := range requests {
		if request.Kind == store.Recheck {
			m.recheck(request.Name)
		} else {
			go m.handlers[request.Kind](request.Name)
		}
	}
}

// recheck calls for a routine check. Without its fingerprint, the last result is not trusted after a restart either.
func (m *Monitor) recheck(id string) {
	if i := slices.IndexFunc(m.loader.stored, func(r store.Result) bool { return r.ID == id }); i >= 0 {
		m.loader.stored[i].Fingerprint = 0
	}
	t := m.find(id)
	if t == nil {
		return
	}
	if m.retryNow(t); t.automatic() {
		t.history.fingerprint, m.saver.wanted = 0, true
		m.advance(t, schedule.Hint{})
	}
}
