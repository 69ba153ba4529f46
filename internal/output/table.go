package output

import (
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// Table prints a snapshot: servers with problems first, the EDT block, file problems
// and a summary.
func (t Terminal) Table(s *health.Snapshot) {
	l := t.Language
	if len(s.Servers) > 0 {
		heading := func(p i18n.Phrase, right bool) cell { return cell{text: l.Say(p), style: bold, right: right} }
		rows := []row{{cells: []cell{
			{text: "  " + l.Say(i18n.TerminalColumnServer), style: bold},
			heading(i18n.TerminalColumnState, false), heading(i18n.TerminalColumnTools, true),
			heading(i18n.TerminalColumnTime, true), heading(i18n.TerminalColumnClients, false), heading(i18n.TerminalColumnDetail, false),
		}}}
		for _, server := range s.ProblemsFirst() {
			rows = append(rows, t.serverRow(server))
		}
		t.grid(rows)
	}
	t.commentedOut(s)
	t.edt(s.EDT)
	if len(s.Problems) > 0 && len(s.Servers) > 0 {
		t.Line("")
	}
	t.Problems(s)
	if len(s.Servers) > 0 {
		t.Line("\n" + l.Summary(s))
	}
}

func (t Terminal) serverRow(server health.Server) row {
	tools, took := "-", "-"
	if server.ToolCount != nil {
		tools = strconv.Itoa(*server.ToolCount)
	}
	if server.Checked() {
		took = t.Language.Duration(server.Elapsed())
	}
	clients := make([]string, 0, len(server.Uses))
	for _, client := range server.Clients() {
		clients = append(clients, string(client))
	}
	detail, hint := t.Language.Explain(server.Outcome)
	colour := stateStyles[server.State]
	r := row{cells: []cell{
		{text: i18n.Mark(server.State) + " " + server.Label, style: colour}, {text: t.Language.State(server.State), style: colour},
		{text: tools, right: true}, {text: took, right: true}, {text: strings.Join(clients, ",")}, {text: detail},
	}}
	if server.State.Failing() && server.Endpoint != "" {
		r.below = append(r.below, server.Endpoint)
	}
	if server.State.Failing() && server.Stderr != server.Reason.Quote {
		for _, line := range server.Excerpt {
			r.below = append(r.below, "│ "+safetext.Cut(line, 160))
		}
	}
	if server.State != health.Off {
		r.below = append(r.below, t.hint(hint)...)
	}
	if fix := server.Remedy.Fix; fix != "" {
		r.below = append(r.below, t.Language.Say(i18n.Fix, "fix", fix))
	}
	for _, note := range server.Notes {
		r.below = append(r.below, t.Language.Note(note))
	}
	return r
}

func (t Terminal) commentedOut(s *health.Snapshot) {
	if len(s.CommentedOut) > 0 {
		t.Line(t.styled(faint, "# "+t.Language.Say(i18n.CommentedOut)+": "+strings.Join(commentedOut(s), ", ")))
	}
}

func (t Terminal) edt(edt health.EDT) {
	if edt.IsEmpty() {
		return
	}
	t.Line("\n" + t.styled(bold, t.Language.EDT(edt)))
	var rows []row
	for _, project := range edt.Projects {
		rows = append(rows, row{cells: []cell{
			{text: i18n.Mark(project.Look()) + " " + project.Name, style: stateStyles[project.Look()]},
			{text: project.URL}, {text: t.Language.Brief(project.Outcome)},
		}})
	}
	t.grid(rows)
	if len(edt.OrphanPorts) > 0 {
		t.Line(t.Language.OrphanPorts(edt.OrphanPorts))
	}
}

// Delivery prints what became of a test alert, by the destination's line in the settings. The failure is zero if it arrived.
func (t Terminal) Delivery(label string, line int, failure health.Reason) {
	state, outcome, hint := health.OK, t.Language.Say(i18n.DestinationDelivered), ""
	switch {
	case failure.Cause == health.CauseUndelivered: // its hint speaks of retries, and a test has none
		state, outcome = health.Dead, t.Language.Say(i18n.DestinationNotDelivered, "why", failure.Quote)
	case !failure.IsZero():
		state, outcome, hint = health.Dead, t.Language.Detail(failure), t.Language.Hint(failure)
	}
	name := t.Language.Say(i18n.DestinationAtLine, "kind", label, "line", strconv.Itoa(line))
	t.grid([]row{{cells: []cell{{text: i18n.Mark(state) + " " + name, style: stateStyles[state]}, {text: outcome}}, below: t.hint(hint)}})
}

// Differences prints a line for each way in which the tools differ from a lock file.
func (t Terminal) Differences(differences []health.Difference) {
	const longest = 300
	for _, d := range differences {
		words := t.Language.Say(i18n.DifferenceOf(d.Kind), "tool", d.Tool, "fields", strings.Join(d.Fields, ", "))
		t.Line("  " + safetext.Line(d.Server+": "+words, longest))
	}
}
