package output

import (
	"path/filepath"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// A pill is what the plugin for DeepSeek Harness draws, in the user's language. Like the route, any local account can read it.
type pill struct {
	Language    i18n.Language `json:"language"`
	State       health.State  `json:"state"`
	Summary     string        `json:"summary,omitempty"`
	CheckedAt   int64         `json:"checkedAt,omitempty"` // Unix milliseconds
	Refreshing  bool          `json:"refreshing,omitempty"`
	Servers     []pillRow     `json:"servers,omitempty"`
	EDT         string        `json:"edt,omitempty"`
	Projects    []pillRow     `json:"projects,omitempty"`
	OrphanPorts string        `json:"orphanPorts,omitempty"`
}

type pillRow struct {
	Name     string       `json:"name"`
	State    health.State `json:"state"`
	Facts    string       `json:"facts,omitempty"`
	Endpoint string       `json:"endpoint,omitempty"`
	Detail   string       `json:"detail,omitempty"`
	Hint     string       `json:"hint,omitempty"`
	Fix      string       `json:"fix,omitempty"`
}

func pillOf(s *health.Snapshot, l i18n.Language) pill {
	if s == nil {
		return pill{Language: l, State: stopped}
	}
	p := pill{Language: l, State: s.Overall(), Summary: l.Summary(s), Refreshing: s.Refreshing}
	latest := s.RoundEnded
	for _, problem := range s.Problems {
		row := pillRow{Name: filepath.Base(problem.File), State: health.Skipped, Endpoint: i18n.Path(problem.File)}
		row.Detail, row.Hint = l.Problem(problem), l.Hint(problem.Reason)
		if problem.Unreadable {
			row.State = health.Warn
		}
		p.Servers = append(p.Servers, row)
	}
	for _, server := range s.ProblemsFirst() {
		if server.Waiting() {
			server.Outcome = health.Unchecked(health.Skipped, health.CausePending)
		}
		if server.At.After(latest) {
			latest = server.At
		}
		p.Servers = append(p.Servers, pillRowOf(server.Label, server.Endpoint, server.Outcome, l))
	}
	if !latest.IsZero() {
		p.CheckedAt = latest.UnixMilli()
	}
	for _, project := range s.EDT.Projects {
		row := pillRowOf(project.Name, project.URL, project.Outcome, l)
		if project.State == health.Dead { // a closed IDE is normal
			row = pillRow{Name: row.Name, State: health.Skipped, Endpoint: row.Endpoint, Facts: row.Detail}
		}
		p.EDT, p.Projects = l.EDT(s.EDT), append(p.Projects, row)
	}
	if len(s.EDT.OrphanPorts) > 0 {
		p.OrphanPorts = l.OrphanPorts(s.EDT.OrphanPorts)
	}
	return p
}

func pillRowOf(name, endpoint string, o health.Outcome, l i18n.Language) pillRow {
	o.Verdict = o.For(health.LocalProgram)
	facts := []string{l.State(o.State)}
	if o.Checked() {
		facts = append(facts, l.Duration(o.Elapsed()))
	}
	if o.ToolCount != nil {
		facts = append(facts, l.Tools(*o.ToolCount))
	}
	row := pillRow{Name: name, State: o.State, Facts: strings.Join(facts, " · "), Endpoint: endpoint}
	if o.State != health.OK {
		row.Detail, row.Hint = l.Explain(o)
		row.Fix = o.Remedy.Fix
	}
	return row
}
