package output

import (
	"html"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// A StatusFormat is a way to print the status.
type StatusFormat string

// The formats of the status.
const (
	StatusText   StatusFormat = "text"
	StatusJSON   StatusFormat = "json"
	StatusWaybar StatusFormat = "waybar"
	StatusRoute  StatusFormat = "route"
	StatusPill   StatusFormat = "pill" // only for the plugin for DeepSeek Harness
)

// stopped takes the place of the worst state when no monitor runs.
const stopped health.State = "stopped"

type status struct {
	Running  bool           `json:"running"`  // a monitor runs
	State    health.State   `json:"state"`    // the worst state, or "stopped" with no monitor
	Text     string         `json:"text"`     // the status line
	OK       int            `json:"ok"`       // how many servers answer
	Total    int            `json:"total"`    // how many have a verdict
	Waiting  int            `json:"waiting"`  // how many await their first check
	Servers  []statusServer `json:"servers"`  // every server
	Problems []problem      `json:"problems"` // what is wrong with configs, the settings and mcptray's own files
}

type statusServer struct {
	ID      string          `json:"id"`      // the id of its first entry
	Name    string          `json:"name"`    // its name in the config
	Label   string          `json:"label"`   // the name, made unique where two servers share one
	State   health.State    `json:"state"`   // the verdict
	Tools   *int            `json:"tools"`   // how many it has; null unless the list was read
	Cause   health.Cause    `json:"cause"`   // why it is not ok, or ""
	Detail  string          `json:"detail"`  // what is wrong
	Hint    string          `json:"hint"`    // what to do
	Clients []health.Client `json:"clients"` // the clients that have it
}

type waybar struct {
	Text    string       `json:"text"`    // the status line, in the monitor's language
	Alt     health.State `json:"alt"`     // the worst state, or "stopped" with no monitor
	Class   health.State `json:"class"`   // the same, for a style sheet
	Tooltip string       `json:"tooltip"` // a summary, and a line for each failure
}

// WriteStatus prints one line for a status bar. The snapshot is nil if no monitor runs.
func WriteStatus(w io.Writer, format StatusFormat, s *health.Snapshot, l i18n.Language) error {
	switch format {
	case StatusPill:
		return WriteJSONLine(w, pillOf(s, l))
	case StatusRoute:
		return WriteJSONLine(w, NewEnvelope(s))
	case StatusJSON:
		return WriteJSONLine(w, statusData(s))
	case StatusWaybar: // it reads Pango markup
		state := overall(s)
		return WriteJSONLine(w, waybar{
			Text: html.EscapeString(statusLine(s, l)), Alt: state, Class: state, Tooltip: html.EscapeString(tooltip(s, l)),
		})
	}
	// tmux reads #[…] and #{…} in a command's output.
	_, err := io.WriteString(w, strings.ReplaceAll(statusLine(s, l), "#", "＃")+"\n")
	return err
}

func overall(s *health.Snapshot) health.State {
	if s == nil {
		return stopped
	}
	return s.Overall()
}

// statusLine is "MCP 16/17 ✖ notion". An ellipsis stands for the servers that await their check.
func statusLine(s *health.Snapshot, l i18n.Language) string {
	if s == nil {
		return "MCP " + i18n.Mark(health.Skipped) + " " + l.Say(i18n.TerminalNoMonitor)
	}
	tally, parts := s.Tally(), []string{"MCP"}
	waiting := tally.Waiting > 0 || !s.Loaded
	if tally.Judged > 0 || !waiting {
		parts = append(parts, strconv.Itoa(tally.Answering)+"/"+strconv.Itoa(tally.Judged))
	}
	if waiting {
		parts = append(parts, "…")
	}
	var failing []string
	for _, server := range freshFailures(s) {
		failing = append(failing, i18n.Mark(server.State)+" "+server.Label)
	}
	for _, p := range s.Problems {
		if file := i18n.Mark(health.Warn) + " " + filepath.Base(p.File); p.Unreadable && !slices.Contains(failing, file) {
			failing = append(failing, file)
		}
	}
	const maxNames, maxNameLength = 3, 32
	for _, name := range failing[:min(len(failing), maxNames)] {
		parts = append(parts, safetext.Line(name, maxNameLength))
	}
	if len(failing) > maxNames {
		parts = append(parts, "+"+strconv.Itoa(len(failing)-maxNames))
	}
	return strings.Join(parts, " ")
}

// freshFailures has the dead servers first.
func freshFailures(s *health.Snapshot) []health.Server {
	failures := &health.Snapshot{}
	for _, server := range s.Servers {
		if server.State.Failing() && !server.Waiting() {
			failures.Servers = append(failures.Servers, server)
		}
	}
	return failures.ProblemsFirst()
}

func tooltip(s *health.Snapshot, l i18n.Language) string {
	if s == nil {
		return l.Say(i18n.TerminalStartMonitor)
	}
	lines := []string{l.Summary(s)}
	for _, server := range freshFailures(s) {
		lines = append(lines, i18n.Mark(server.State)+" "+server.Label+": "+l.Brief(server.Outcome))
	}
	for _, p := range s.Problems {
		lines = append(lines, i18n.Mark(health.Warn)+" "+i18n.Path(p.File)+": "+l.Problem(p))
	}
	const maxLines = 20
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], l.More(len(lines)-maxLines))
	}
	return strings.Join(lines, "\n")
}

func statusData(s *health.Snapshot) status {
	data := status{Running: s != nil, State: overall(s), Text: statusLine(s, i18n.English), Servers: []statusServer{}, Problems: []problem{}}
	if s == nil {
		return data
	}
	tally := s.Tally()
	data.OK, data.Total, data.Waiting, data.Problems = tally.Answering, tally.Judged, tally.Waiting, problems(s)
	for _, row := range s.Servers {
		if row.Waiting() {
			row.Outcome = health.Unchecked(health.Skipped, health.CausePending)
		}
		detail, hint := i18n.English.Explain(row.Outcome)
		data.Servers = append(data.Servers, statusServer{
			ID: row.ID, Name: row.Name, Label: row.Label, State: row.State, Tools: row.ToolCount, Cause: row.Reason.Cause,
			Detail: detail, Hint: hint, Clients: row.Clients(),
		})
	}
	return data
}
