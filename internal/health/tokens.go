package health

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Sending is what a client makes of a tool for its model. The zero value passes on its name, description and input schema.
type Sending struct {
	NamePrefix         string // {server} stands for the entry's name
	AddedBytes         int    // what else it adds to each tool
	LongestDescription int    // in characters; 0 if it cuts none
	// Defers marks a client that by default sends a tool's definition only once the model has searched for it.
	Defers bool
}

// An Offer says which of a server's tools an entry puts before the model, where, and in what form.
type Offer struct {
	Sending
	Filter  interface{ Admits(tool string) bool } // nil admits all
	Profile string                                // a window loads one profile of its client
	OffIn   []string                              // the project folders in which it is switched off
}

// EstimateTokens says how much of a model's context some tools take as their server names them.
func EstimateTokens(tools ...Tool) (tokens int) {
	for _, tool := range tools {
		tokens += Sending{}.tokens("", tool)
	}
	return tokens
}

// tokens takes four bytes of JSON for a token, since every model counts in its own way.
func (s Sending) tokens(server string, tool Tool) int {
	const bytesPerToken = 4
	size := tool.Size - tool.Unsent + len(strings.ReplaceAll(s.NamePrefix, "{server}", server)) + s.AddedBytes
	if s.LongestDescription > 0 && utf8.RuneCountInString(tool.Description) > s.LongestDescription {
		size -= len(string([]rune(tool.Description)[s.LongestDescription:]))
	}
	return (size + bytesPerToken - 1) / bytesPerToken
}

// A ServerCost is the context that one server's tools take.
type ServerCost struct {
	Server
	Tokens int
}

// CostByServer gives the servers whose tools are known, the costliest first.
func CostByServer(servers []Server) (costs []ServerCost) {
	for _, server := range servers {
		if len(server.Tools) > 0 {
			costs = append(costs, ServerCost{Server: server, Tokens: EstimateTokens(server.Tools...)})
		}
	}
	slices.SortStableFunc(costs, func(a, b ServerCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return costs
}

// A Cost is the context that the tools of one window take. Its JSON names are public.
type Cost struct {
	Folder    string `json:"folder,omitempty"` // the project's folder
	Servers   int    `json:"servers"`          // how many servers count
	Tools     int    `json:"tools"`            // how many tools they give
	Tokens    int    `json:"tokens"`           // the estimate for those tools
	Uncounted int    `json:"uncounted"`        // how many more servers it may load, whose tools are not known
}

// A ClientCost is the Cost of the user's own servers in a client, and of each project that loads others. Its JSON names are public.
type ClientCost struct {
	Client  Client `json:"client"`            // which client
	Profile string `json:"profile,omitempty"` // which of its profiles
	Cost
	Defers   bool   `json:"defers"`   // it sends a tool only once the model looks for it, so this is the most
	Projects []Cost `json:"projects"` // the totals in each project that loads other servers
}

// An Entry is one use of a server, with the server.
type Entry struct {
	Use
	Server *Server
}

// EntriesByClient gives each client's entries, in config order.
func EntriesByClient(servers []Server) map[Client][]Entry {
	entries := map[Client][]Entry{}
	for i := range servers {
		for _, use := range servers[i].Uses {
			entries[use.Client] = append(entries[use.Client], Entry{Use: use, Server: &servers[i]})
		}
	}
	return entries
}

// LoadedIn picks those of a client's entries that a window of one profile loads in a folder. A project's entry hides
// the user's of the same name, unless the client has not accepted it.
func LoadedIn(entries []Entry, profile, folder string) []Entry {
	hidden := map[string]bool{}
	for _, e := range entries {
		if folder != "" && e.Project == folder {
			cause := e.Server.VerdictOf(e.ID).Reason.Cause
			hidden[e.Name] = cause != CauseApprovalPending && cause != CauseRejected
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		switch {
		case e.Server.VerdictOf(e.ID).State == Off:
			return true
		case e.Project != "":
			return e.Project != folder
		}
		return e.Offer.Profile != profile || hidden[e.Name] || slices.Contains(e.Offer.OffIn, folder)
	})
}

func (c *Cost) add(e Entry) {
	server := e.Server
	state := server.VerdictOf(e.ID).State
	if state == Dead || state == Warn && server.Checked() && server.ToolCount == nil { // a client would get no list either
		return
	}
	if server.Tools == nil && server.ToolCount == nil {
		c.Uncounted++
		return
	}
	before := c.Tools
	for _, tool := range server.Tools {
		if e.Offer.Filter == nil || e.Offer.Filter.Admits(tool.Name) {
			c.Tools++
			c.Tokens += e.Offer.tokens(e.Name, tool)
		}
	}
	if c.Tools > before {
		c.Servers++
	}
}

// CostByClient gives a total for each profile of each client that has any tools, the costliest first.
func CostByClient(servers []Server) (costs []ClientCost) {
	for client, entries := range EntriesByClient(servers) {
		profiles, folders := map[string]bool{}, map[string]bool{}
		for _, e := range entries {
			if e.Project == "" {
				profiles[e.Offer.Profile] = true
			}
			for _, folder := range append([]string{e.Project}, e.Offer.OffIn...) {
				folders[folder] = true
			}
		}
		if len(profiles) == 0 {
			profiles[""] = true
		}
		for profile := range profiles {
			cost := costOfProfile(entries, profile, slices.Sorted(maps.Keys(folders)))
			cost.Client, cost.Defers = client, entries[0].Offer.Defers
			if cost.Cost != (Cost{}) || len(cost.Projects) > 0 {
				costs = append(costs, cost)
			}
		}
	}
	slices.SortFunc(costs, func(a, b ClientCost) int {
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Client, b.Client), cmp.Compare(a.Profile, b.Profile))
	})
	return costs
}

func costOfProfile(entries []Entry, profile string, folders []string) ClientCost {
	costIn := func(folder string) (cost Cost) {
		for _, e := range LoadedIn(entries, profile, folder) {
			cost.add(e)
		}
		return cost
	}
	total := ClientCost{Profile: profile, Cost: costIn(""), Projects: []Cost{}}
	for _, folder := range folders {
		hasOwn := slices.ContainsFunc(entries, func(e Entry) bool { return e.Project == folder })
		if cost := costIn(folder); folder != "" && (hasOwn || cost != total.Cost) {
			cost.Folder = folder
			total.Projects = append(total.Projects, cost)
		}
	}
	slices.SortStableFunc(total.Projects, func(a, b Cost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return total
}
