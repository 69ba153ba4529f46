package report

import (
	"cmp"
	"slices"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/entry"
	"mcptray/internal/status"
	"mcptray/internal/words"
)

// A Feed prints the table once the first round has ended, and then a line per change.
type Feed struct {
	Terminal
	servers  map[string]status.Server // as last printed; nil before the table
	problems []entry.Problem
	edt      status.EDT
}

// Show prints what a snapshot has that the earlier ones had not.
func (f *Feed) Show(s *status.Snapshot, now time.Time) {
	if s.RoundEnded.IsZero() {
		return
	}
	f.Language = words.Choose(s.Language)
	first := f.servers == nil
	if first {
		f.servers = map[string]status.Server{}
		f.Table(s)
		f.NoServers(s)
	}
	stamp := f.paint(faint, now.Format(time.DateTime)) + "  "
	present := make(map[string]bool, len(s.Servers))
	for _, server := range s.Servers {
		present[server.ID] = true
		if server.Old || server.Reason.Cause == status.CausePending {
			continue
		}
		if before := f.servers[server.ID]; !first && differs(before.Outcome, server.Outcome) {
			f.change(stamp, server, before.State)
		}
		f.servers[server.ID] = server
	}
	for id, server := range f.servers {
		if !present[id] {
			delete(f.servers, id)
			f.Line(stamp + words.Mark(check.Off) + " " + server.Label + "  " + f.Language.Say(words.Removed))
		}
	}
	if !first {
		f.fileChanges(stamp, s)
	}
	f.problems, f.edt = s.Problems, s.EDT
}

func differs(a, b status.Outcome) bool {
	count := func(o status.Outcome) int { return *cmp.Or(o.ToolCount, new(-1)) }
	return a.State != b.State || a.Reason.Cause != b.Reason.Cause || count(a) != count(b)
}

func (f *Feed) change(stamp string, server status.Server, before check.State) {
	states := f.Language.State(server.State)
	if before != "" && before != server.State {
		states = f.Language.State(before) + " → " + states
	}
	f.Line(stamp + f.paint(stateInks[server.State], words.Mark(server.State)+" "+server.Label+"  "+states) + "  " + f.Language.Brief(server.Outcome))
}

func (f *Feed) fileChanges(stamp string, s *status.Snapshot) {
	for _, problem := range s.Problems {
		if !slices.Contains(f.problems, problem) {
			f.problem(stamp, problem)
		}
	}
	for i, problem := range f.problems {
		sameFile := func(other entry.Problem) bool { return other.File == problem.File }
		if !slices.ContainsFunc(s.Problems, sameFile) && !slices.ContainsFunc(f.problems[:i], sameFile) {
			f.Line(stamp + words.Mark(check.OK) + " " + words.Path(problem.File) + ": " + f.Language.Say(words.Resolved))
		}
	}
	for _, project := range s.EDT.Projects {
		if !slices.ContainsFunc(f.edt.Projects, func(old status.EDTProject) bool { return old.Name == project.Name && old.State == project.State }) {
			f.Line(stamp + words.EDTMark(project) + " 1C:EDT " + project.Name + "  " + f.Language.Brief(project.Outcome))
		}
	}
}
