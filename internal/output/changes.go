package output

import (
	"cmp"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// A Feed prints the table once the first round has ended, and then a line per change.
type Feed struct {
	Terminal
	// OnlyProblems leaves out all but what is wrong with files and destinations.
	OnlyProblems bool

	servers  map[string]health.Server // as last printed; nil before the table
	problems []health.Problem
	edt      health.EDT
}

// Show prints what a snapshot has that the earlier ones had not.
func (f *Feed) Show(s *health.Snapshot, now time.Time) {
	if s.RoundEnded.IsZero() {
		return
	}
	f.Language = i18n.Choose(s.Language)
	if f.OnlyProblems {
		f.problemChanges("", s)
		f.problems = s.Problems
		return
	}
	first := f.servers == nil
	if first {
		f.servers = map[string]health.Server{}
		f.Table(s)
		f.NoServers(s)
	}
	timestamp := f.timestamp(now)
	present := make(map[string]bool, len(s.Servers))
	for _, server := range s.Servers {
		present[server.ID] = true
		if server.Waiting() {
			continue
		}
		if before := f.servers[server.ID]; !first && differs(before.Outcome, server.Outcome) {
			f.change(timestamp, server, before.State)
		}
		f.servers[server.ID] = server
	}
	for id, server := range f.servers {
		if !present[id] {
			delete(f.servers, id)
			f.Line(timestamp + i18n.Mark(health.Off) + " " + server.Label + "  " + f.Language.Say(i18n.TerminalRemoved))
		}
	}
	if !first {
		f.problemChanges(timestamp, s)
		f.edtChanges(timestamp, s)
	}
	f.problems, f.edt = s.Problems, s.EDT
}

func (t Terminal) timestamp(now time.Time) string {
	return t.styled(faint, now.Format(time.DateTime)) + "  "
}

func differs(a, b health.Outcome) bool {
	count := func(o health.Outcome) int { return *cmp.Or(o.ToolCount, new(-1)) }
	return a.State != b.State || a.Reason.Cause != b.Reason.Cause || count(a) != count(b)
}

func (f *Feed) change(timestamp string, server health.Server, before health.State) {
	states := f.Language.State(server.State)
	if before != "" && before != server.State {
		states = f.Language.State(before) + " → " + states
	}
	headline := f.styled(stateStyles[server.State], i18n.Mark(server.State)+" "+server.Label+"  "+states)
	f.Line(timestamp + headline + "  " + f.Language.Brief(server.Outcome))
}

func (f *Feed) problemChanges(timestamp string, s *health.Snapshot) {
	for _, problem := range s.Problems {
		if !slices.Contains(f.problems, problem) {
			f.problem(timestamp, problem)
		}
	}
	for i, problem := range f.problems {
		sameFile := func(other health.Problem) bool { return other.File == problem.File }
		if !slices.ContainsFunc(s.Problems, sameFile) && !slices.ContainsFunc(f.problems[:i], sameFile) {
			f.Line(timestamp + i18n.Mark(health.OK) + " " + i18n.Path(problem.File) + ": " + f.Language.Say(i18n.TerminalResolved))
		}
	}
}

func (f *Feed) edtChanges(timestamp string, s *health.Snapshot) {
	for _, project := range s.EDT.Projects {
		unchanged := func(old health.EDTProject) bool { return old.Name == project.Name && old.State == project.State }
		if !slices.ContainsFunc(f.edt.Projects, unchanged) {
			f.Line(timestamp + i18n.Mark(project.Look()) + " 1C:EDT " + project.Name + "  " + f.Language.Brief(project.Outcome))
		}
	}
}

// News prints the part of an alert that a Feed cannot see: tools that have changed, though their number has not.
func (t Terminal) News(alert health.Alert, now time.Time) {
	for _, change := range alert {
		if change.Kind == health.ToolsChanged && change.Tools == change.ToolsBefore {
			title, _ := t.Language.Alert(health.Alert{change})
			t.Line(t.timestamp(now) + i18n.Mark(change.State) + " " + title + "  " + safetext.Text(change.ToolNames))
		}
	}
}
