package monitor

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// unreadableWait lets an editor finish saving, and its user mend a mistake, before a broken config is news.
const unreadableWait = 4 * time.Second

// brokenConfigs are the clients' files that cannot be read.
type brokenConfigs struct {
	problems map[string]health.Problem // by path, as are the others
	since    map[string]time.Time
	told     []string
}

// noteBrokenConfigs takes the problems of a new roster.
func (m *Monitor) noteBrokenConfigs(now time.Time) {
	before := m.broken
	m.broken = brokenConfigs{problems: map[string]health.Problem{}, since: map[string]time.Time{}}
	for _, problem := range slices.Backward(m.roster.Base.Problems) {
		if !problem.Unreadable || problem.File == m.roster.SettingsFile || refusedEntryIn(m.roster, problem) {
			continue
		}
		since, known := before.since[problem.File]
		if !known {
			since = now
		}
		m.broken.problems[problem.File], m.broken.since[problem.File] = problem, since
	}
	mended := func(path string) bool { return m.broken.since[path].IsZero() }
	m.broken.told = slices.DeleteFunc(slices.Clone(before.told), mended)
	if len(m.broken.told) != len(before.told) {
		m.config.Store.SaveNotices(store.Notices{BrokenConfigs: m.broken.told})
	}
}

// refusedEntryIn reports that the file's servers are shown as dead, which is news of its own.
func refusedEntryIn(r *roster.Roster, problem health.Problem) bool {
	return slices.ContainsFunc(r.Servers, func(server *roster.Server) bool {
		if server.Fixed.State != health.Dead {
			return false
		}
		atFault := problem.Reason.Cause == health.CauseSpoilsFile && server.Uses[0].Source == problem.File
		return atFault || server.Fixed.Reason.Arg("file") == problem.File
	})
}

// tellBrokenConfigs tells of each once, even across restarts.
func (m *Monitor) tellBrokenConfigs(plan *wakeUp) {
	if len(m.broken.told) == len(m.broken.since) || !m.choices.SnoozedUntil.IsZero() {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(m.broken.since)) {
		if slices.Contains(m.broken.told, path) || !plan.due(m.broken.since[path].Add(unreadableWait)) {
			continue
		}
		problem := m.broken.problems[path]
		m.config.Emit(health.Event{Kind: health.Noticed, News: health.Change{
			Kind: health.ConfigUnreadable, ID: path, Label: path, From: health.OK, State: health.Warn, Reason: problem.Reason, Line: problem.Line,
		}})
		m.broken.told = append(m.broken.told, path)
		m.config.Store.SaveNotices(store.Notices{BrokenConfigs: m.broken.told})
	}
}
