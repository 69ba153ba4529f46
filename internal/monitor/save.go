package monitor

import (
	"slices"
	"sync"
	"sync/atomic"

	"mcptray/internal/health"
	"mcptray/internal/store"
)

// A saver writes the last results in the background, the newest winning.
type saver struct {
	wanted, toolsWanted bool // these belong to the monitor's goroutine

	writing sync.Mutex
	results atomic.Pointer[[]store.Result]
	tools   atomic.Pointer[map[string][]health.Tool]
}

func (m *Monitor) result(t *tracked) store.Result {
	row := m.row(t)
	row.Outcome = t.checked
	holdsSecret := func(path string) bool { return t.Mask.Known(path) != path }
	return store.Result{
		Server: row, Definition: t.history.definition, Fingerprint: t.history.fingerprint, Program: t.program.stamp,
		Counted: t.clients.counted, FailedBeside: t.clients.failedBeside, Lacking: t.clients.Lacking(),
		Packages: t.dependencies.stamp, Dependencies: slices.DeleteFunc(slices.Clone(t.dependencies.paths), holdsSecret),
	}
}

func (m *Monitor) save() {
	if m.roster == nil {
		return
	}
	var results []store.Result
	tools := map[string][]health.Tool{}
	for _, t := range m.servers[:len(m.roster.Servers)] {
		results = append(results, m.result(t))
		if t.news.tools != nil {
			tools[t.ID] = t.news.tools
		}
	}
	m.saver.results.Store(&results)
	if m.saver.toolsWanted {
		m.saver.tools.Store(&tools)
	}
	m.saver.wanted, m.saver.toolsWanted = false, false
	m.workers.Go(func() { m.saver.write(m.config.Store) })
}

// write finds nothing to do if an earlier call has already taken the newest.
func (s *saver) write(to *store.Store) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if tools := s.tools.Swap(nil); tools != nil {
		to.SaveTools(*tools)
	}
	if results := s.results.Swap(nil); results != nil {
		to.SaveResults(*results)
	}
}
