package output

import (
	"cmp"
	"slices"
	"strconv"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// Tools is the object of tools --json.
type Tools struct {
	Servers  []serverTools `json:"servers"`
	Clients  []clientTools `json:"clients"`
	Problems []problem     `json:"problems"`
}

type serverTools struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Label   string          `json:"label"`
	State   health.State    `json:"state"`
	Cause   health.Cause    `json:"cause"`
	Detail  string          `json:"detail"`
	Clients []health.Client `json:"clients"`
	Tokens  int             `json:"tokens"`
	Tools   []tool          `json:"tools"`
}

type tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Tokens      int    `json:"tokens"`
}

type clientTools struct {
	Client  health.Client `json:"client"`
	Servers int           `json:"servers"`
	Tools   int           `json:"tools"`
	Tokens  int           `json:"tokens"`
}

// NewTools gives the JSON form of a snapshot's tools. Every list has the costliest first.
func NewTools(s *health.Snapshot) Tools {
	data := Tools{Servers: []serverTools{}, Clients: []clientTools{}, Problems: problems(s)}
	for _, server := range costliestFirst(s.Servers) {
		detail, _ := i18n.English.Explain(server.Outcome)
		data.Servers = append(data.Servers, serverTools{
			ID: server.ID, Name: server.Name, Label: server.Label, State: server.State, Cause: server.Reason.Cause, Detail: detail,
			Clients: server.Clients(), Tokens: health.EstimateTokens(server.Tools...), Tools: toolsOf(server),
		})
	}
	for _, cost := range health.CostByClient(s.Servers) {
		data.Clients = append(data.Clients, clientTools{Client: cost.Client, Servers: cost.Servers, Tools: cost.Tools, Tokens: cost.Tokens})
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
	number := func(n int) cell { return cell{text: strconv.Itoa(n), right: true} }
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
	if costs := health.CostByClient(s.Servers); len(costs) > 0 {
		heading := func(p i18n.Phrase) cell {
			return cell{text: l.Say(p), style: bold, right: p != i18n.TerminalColumnClient}
		}
		headings := []cell{heading(i18n.TerminalColumnClient), heading(i18n.TerminalColumnServers), heading(i18n.TerminalColumnTools), heading(i18n.TerminalColumnTokens)}
		rows := []row{{cells: headings}}
		for _, cost := range costs {
			rows = append(rows, row{cells: []cell{{text: cost.Client.Title()}, number(cost.Servers), number(cost.Tools), number(cost.Tokens)}})
		}
		t.Line("")
		t.grid(rows)
		t.Line(t.styled(faint, l.Say(i18n.TerminalTokensEstimated)))
	}
	t.Problems(s)
}
