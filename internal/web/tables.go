package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcptray/internal/health"
)

// A matrix sets the servers' names against the clients.
type matrix struct {
	Clients []health.Client
	Rows    []*matrixRow
}

// A matrixRow has all entries of one name, though they may be different servers.
type matrixRow struct {
	Name    string
	Handles []string  // of their cards
	Cells   [][]entry // by client
	Differs []string
}

func newMatrix(cards []card) matrix {
	m, byName := matrix{Clients: clientsOf(cards)}, map[string]*matrixRow{}
	for _, c := range cards {
		for _, e := range c.Entries() {
			if byName[e.Name] == nil {
				byName[e.Name] = &matrixRow{Name: e.ShownName(), Cells: make([][]entry, len(m.Clients)), Differs: e.Differs}
			}
			row, column := byName[e.Name], slices.Index(m.Clients, e.Client)
			row.Cells[column] = append(row.Cells[column], e)
			row.Handles = append(row.Handles, handleOf(c.ID))
		}
	}
	var agreeing []*matrixRow
	for _, name := range slices.SortedFunc(maps.Keys(byName), alphabetically) {
		if row := byName[name]; len(row.Differs) > 0 {
			m.Rows = append(m.Rows, row)
		} else {
			agreeing = append(agreeing, row)
		}
	}
	m.Rows = append(m.Rows, agreeing...)
	return m
}

// clientsOf lists the clients that have any server.
func clientsOf(cards []card) (clients []health.Client) {
	for _, c := range cards {
		for _, client := range c.Clients() {
			if !slices.Contains(clients, client) {
				clients = append(clients, client)
			}
		}
	}
	slices.SortFunc(clients, func(a, b health.Client) int { return alphabetically(a.Title(), b.Title()) })
	return clients
}

func alphabetically(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}

// costs are the context that the tools take, by client and by server, the costliest first.
type costs struct {
	Clients   []health.ClientCost
	Servers   []serverCost
	Most      int // the tokens of the costliest window
	Uncounted int // servers whose tools one click would count
}

// A serverCost leaves out the rest of the row, so that a check which changes no tool changes no cost.
type serverCost struct {
	RowID, Label  string
	Clients       []health.Client
	Tools, Tokens int
}

func newCosts(snapshot *health.Snapshot) costs {
	c := costs{Clients: health.CostByClient(snapshot.Servers), Uncounted: len(snapshot.Uncounted())}
	for _, client := range c.Clients {
		c.Most = max(c.Most, client.Tokens)
		for _, project := range client.Projects {
			c.Most = max(c.Most, project.Tokens)
		}
	}
	for _, cost := range health.CostByServer(snapshot.Servers) {
		c.Servers = append(c.Servers, serverCost{
			RowID: cost.ID, Label: cost.Label, Clients: cost.Clients(), Tools: len(cost.Tools), Tokens: cost.Tokens,
		})
	}
	return c
}
