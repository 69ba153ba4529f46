package output

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// Tools is the object of tools --json.
type Tools struct {
	Servers  []serverTools       `json:"servers"`  // the tools of each server
	Clients  []health.ClientCost `json:"clients"`  // what one window of each client sends with your own servers
	Problems []problem           `json:"problems"` // what is wrong with configs, the settings and mcptray's own files
}

type serverTools struct {
	ID      string          `json:"id"`      // the id of its first entry
	Name    string          `json:"name"`    // its name in the config
	Label   string          `json:"label"`   // the name, made unique where two servers share one
	State   health.State    `json:"state"`   // the verdict
	Cause   health.Cause    `json:"cause"`   // why it is not ok, or ""
	Detail  string          `json:"detail"`  // what is wrong
	Clients []health.Client `json:"clients"` // the clients that have it
	Tokens  int             `json:"tokens"`  // the estimate for all its tools
	Tools   []tool          `json:"tools"`   // its tools
}

type tool struct {
	Name        string `json:"name"`        // as the server gives it
	Description string `json:"description"` // the same, with secrets masked
	Tokens      int    `json:"tokens"`      // the estimate for this tool
}

// NewTools gives the JSON form of a snapshot's tools. Every list has the costliest first.
func NewTools(s *health.Snapshot) Tools {
	data := Tools{Servers: []serverTools{}, Clients: append([]health.ClientCost{}, health.CostByClient(s.Servers)...), Problems: problems(s)}
	for _, server := range costliestFirst(s.Servers) {
		detail, _ := i18n.English.Explain(server.Outcome)
		data.Servers = append(data.Servers, serverTools{
			ID: server.ID, Name: server.Name, Label: server.Label, State: server.State, Cause: server.Reason.Cause, Detail: detail,
			Clients: server.Clients(), Tokens: health.EstimateTokens(server.Tools...), Tools: toolsOf(server),
		})
	}
	return data
}

// costliestFirst ends with the servers that have no tools.
func costliestFirst(servers []health.Server) (sorted []health.Server) {
	for _, cost := range health.CostByServer(servers) {
		sorted = append(sorted, cost.Server)
	}
	return append(sorted, slices.DeleteFunc(slices.Clone(servers), func(server health.Server) bool { return len(server.Tools) > 0 })...)
}

func toolsOf(server health.Server) []tool {
	tools := make([]tool, len(server.Tools))
	for i, t := range server.Tools {
		tools[i] = tool{Name: t.Name, Description: t.Description, Tokens: health.EstimateTokens(t)}
	}
	slices.SortFunc(tools, func(a, b tool) int { return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Name, b.Name)) })
	return tools
}

// Tools prints each server's tools with their estimated tokens, and then each client's total.
func (t Terminal) Tools(s *health.Snapshot) {
	const descriptionShown = 72
	l := t.Language
	for _, server := range costliestFirst(s.Servers) {
		summary := l.Brief(server.Outcome)
		if len(server.Tools) > 0 {
			summary += " · " + l.Count(i18n.TerminalAboutTokens, health.EstimateTokens(server.Tools...))
		}
		t.Line(t.styled(stateStyles[server.State], i18n.Mark(server.State)+" "+server.Label) + "  " + summary)
		var rows []row
		for _, tool := range toolsOf(server) {
			description := cell{text: safetext.Line(tool.Description, descriptionShown), style: faint}
			rows = append(rows, row{cells: []cell{{text: "    " + tool.Name}, number(tool.Tokens), description}})
		}
		t.grid(rows)
	}
	t.clientCosts(health.CostByClient(s.Servers))
	t.Problems(s)
}

func number(n int) cell { return cell{text: strconv.Itoa(n), right: true} }

func (t Terminal) clientCosts(costs []health.ClientCost) {
	if len(costs) == 0 {
		return
	}
	l := t.Language
	heading := func(p i18n.Phrase) cell {
		return cell{text: l.Say(p), style: bold, right: p != i18n.TerminalColumnClient}
	}
	rows := []row{{cells: []cell{
		heading(i18n.TerminalColumnClient), heading(i18n.TerminalColumnServers), heading(i18n.TerminalColumnTools),
		heading(i18n.TerminalColumnTokens), {},
	}}}
	add := func(name string, cost health.Cost, notes ...string) {
		if cost.Uncounted > 0 {
			notes = append(notes, l.Count(i18n.PageUncounted, cost.Uncounted))
		}
		note := cell{text: strings.Join(notes, "; "), style: faint}
		rows = append(rows, row{cells: []cell{{text: name}, number(cost.Servers), number(cost.Tools), number(cost.Tokens), note}})
	}
	for _, cost := range costs {
		var notes []string
		if cost.Defers {
			notes = append(notes, l.Say(i18n.PageDefers))
		}
		add(strings.TrimSpace(cost.Client.Title()+" "+i18n.Path(cost.Profile)), cost.Cost, notes...)
		for _, project := range cost.Projects {
			add("  "+i18n.Path(project.Folder), project)
		}
	}
	t.Line("")
	t.grid(rows)
	t.Line(t.styled(faint, l.Say(i18n.TerminalTokensEstimated)))
}
