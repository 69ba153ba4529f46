package monitor

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// summaryWait is how long, at most, the failures found at start wait for the first round to end, so as to make one
// summary. It covers a command's usual timeout, but not a download.
const summaryWait = 40 * time.Second

// newsMemory keeps the monitor from saying a thing twice.
type newsMemory struct {
	held      bool
	retrying  bool
	signedOut bool
	toolCount *int          // of the last list that was read
	tools     []health.Tool // nil if only their number is known
}

// emit fills in the row. EDT has no events: it is neither announced nor kept in the history.
func (m *Monitor) emit(t *tracked, event health.Event) {
	if t.Role != roster.Configured {
		return
	}
	t.news.held, t.news.retrying = m.holds(t), t.retrying()
	event.Server, event.Held, event.Retrying = m.row(t), t.news.held, t.news.retrying
	event.Windows, event.Unaware = m.clients.Windows, t.clients.Unaware
	for _, c := range t.shown.live {
		if !c.Lacks() {
			continue
		}
		if verdict := t.withClients(diagnose.Usage{Connections: []health.Connection{c}}).VerdictOf(c.Entry); verdict.State.Failing() {
			event.Lacks = append(event.Lacks, health.Lack{Connection: c, Verdict: verdict})
		}
	}
	m.config.Emit(event)
}

// emitRemoved marks as unwatched a project's server whose file is no longer read, as the last client has left its folder.
func (m *Monitor) emitRemoved(t *tracked, removed health.Identity) {
	event := health.Event{Kind: health.Removed, Server: health.Server{Identity: removed}, Held: m.silenced(t), Windows: m.clients.Windows}
	if use := removed.Uses[0]; len(removed.Uses) == len(t.Uses) && use.Project != "" && !slices.Contains(m.roster.Consulted, use.Source) {
		event.Server.Verdict = health.Verdict{State: health.Skipped, Reason: health.CauseUnwatched.With(use.Project)}
	}
	m.config.Emit(event)
}

func (t *tracked) retrying() bool { return t.clients.Starting && !t.StartsProcess() }

func (m *Monitor) holds(t *tracked) bool {
	starting := !t.schedule.SeenWorking() && (t.schedule.InGrace() || !m.summaryUntil.IsZero())
	return starting || m.silenced(t)
}

func (m *Monitor) silenced(t *tracked) bool {
	return t.Muted(m.choices) || !m.choices.SnoozedUntil.IsZero()
}

func (m *Monitor) updateHolds(plan *wakeUp) {
	if plan.due(m.choices.SnoozedUntil) {
		m.changeChoices(func(c *store.Choices) { c.SnoozedUntil = time.Time{} })
	}
	if !m.round.ended.IsZero() || plan.due(m.summaryUntil) {
		m.summaryUntil = time.Time{}
	}
	for _, t := range m.servers {
		if m.holds(t) != t.news.held || t.retrying() != t.news.retrying {
			m.emit(t, health.Event{Kind: health.Updated})
		}
	}
}

// tell emits news that is not a change of state.
func (m *Monitor) tell(t *tracked, news health.Change) {
	if !m.silenced(t) {
		news.ID, news.Label, news.From, news.State = t.ID, t.Label, t.shown.State, t.shown.State
		m.emit(t, health.Event{Kind: health.Noticed, News: news})
	}
}

func (m *Monitor) noticeSignOut(t *tracked, outcome health.Outcome) {
	if outcome.SignedIn {
		t.news.signedOut = false
	} else if outcome.Mistake.Cause == health.CauseSignedOut && !t.news.signedOut {
		t.news.signedOut = true
		m.tell(t, health.Change{Kind: health.SignedOut})
	}
}

func (m *Monitor) noticeTools(t *tracked, outcome health.Outcome) {
	if outcome.ToolCount == nil || t.Role != roster.Configured {
		return
	}
	before, count := t.news, *outcome.ToolCount
	t.news.toolCount, t.news.tools = outcome.ToolCount, outcome.Tools
	same := maps.Equal(health.Digests(before.tools), health.Digests(outcome.Tools))
	m.saver.toolsWanted = m.saver.toolsWanted || !reflect.DeepEqual(before.tools, outcome.Tools)
	changed := before.toolCount != nil && (*before.toolCount != count || before.tools != nil && !same)
	// The router's tools come and go with the IDE.
	if changed && !t.EDTRouter && (count == 0 || m.roster.Settings.NotifyToolChanges) {
		names := health.ChangedTools(before.tools, outcome.Tools)
		m.tell(t, health.Change{Kind: health.ToolsChanged, ToolsBefore: *before.toolCount, Tools: count, ToolNames: names})
	}
}
