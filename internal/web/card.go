package web

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/sys/safetext"
)

// openAtFirst is how many failing cards start out open. More would push the other failures off the screen.
const openAtFirst = 3

// A card is one server's part of the page. It holds only what it is made from, and leaves the rest to methods:
// an update does no work for a card that is equal to the last one.
type card struct {
	health.Server
	Past       health.Timeline
	entryPasts []health.Timeline // in the order of Uses
	Urgent     bool
	SignIn     *signIn // set while one that was begun on the page waits, or after it has failed
}

func newCards(servers []health.Server, past map[string]health.Timeline, latest *signIn) []card {
	cards := make([]card, len(servers))
	for i, server := range servers {
		cards[i] = card{Server: server, Urgent: server.State.Failing() && i < openAtFirst}
		for _, use := range server.Uses {
			cards[i].entryPasts = append(cards[i].entryPasts, past[use.ID])
		}
		cards[i].Past = health.MergeTimelines(cards[i].entryPasts)
		if latest != nil && latest.id == server.ID && offersSignIn(server) {
			cards[i].SignIn = latest
		}
	}
	return cards
}

// Look is the state that the card is coloured by.
func (c card) Look() health.State { return c.lookOf(c.State) }

// lookOf keeps an old result from passing for a fresh one.
func (c card) lookOf(state health.State) health.State {
	if c.Old {
		return health.Skipped
	}
	return state
}

// ShownName is the name that a search may give exactly.
func (c card) ShownName() string { return showableName(c.Name) }

// FullName is the name, if the label has only its beginning.
func (c card) FullName() string {
	if name := c.ShownName(); !strings.HasPrefix(c.Label, name) {
		return name
	}
	return ""
}

func showableName(name string) string {
	const longest = 2000
	return cmp.Or(safetext.Line(name, longest), `""`)
}

// CanSignIn reports whether the card has a button for it.
func (c card) CanSignIn() bool { return offersSignIn(c.Server) }

// Held sums up the copies that clients run.
func (c card) Held() holding { return holdingOf(c.Live, health.Connected) }

// Leftover sums up the copies that have outlived their clients.
func (c card) Leftover() holding { return holdingOf(c.Live, health.Leftover) }

// Report is the text for a bug report.
func (c card) Report() string {
	home, _ := os.UserHomeDir()
	return output.Pasteable(c.Server, home)
}

// An explanation is a verdict in words.
type explanation struct {
	Detail, Hint, Fix string
	Cause             health.Cause
}

func explain(language i18n.Language, outcome health.Outcome) explanation {
	detail, hint := language.Explain(outcome)
	return explanation{Detail: detail, Hint: hint, Fix: outcome.Remedy.Fix, Cause: outcome.Reason.Cause}
}

// An entry is one client's use of a server, with that client's own verdict.
type entry struct {
	health.Use
	RowID string
	Look  health.State
	// Own is set if the verdict is not the row's.
	Own *health.Outcome
}

// Entries lists who uses the server.
func (c card) Entries() []entry {
	entries := make([]entry, len(c.Uses))
	for i, use := range c.Uses {
		verdict := c.VerdictOf(use.ID)
		entries[i] = entry{Use: use, RowID: c.ID, Look: c.lookOf(verdict.State)}
		if !reflect.DeepEqual(verdict, c.Verdict) {
			entries[i].Own = &health.Outcome{Verdict: verdict}
		}
	}
	return entries
}

// ShownName is the name that its client knows the server by.
func (e entry) ShownName() string { return showableName(e.Name) }

// Differs names the keys on which any of the entries disagrees with a namesake.
func (c card) Differs() (keys []string) {
	for _, use := range c.Uses {
		keys = append(keys, use.Differs...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A listedTool is a line of the card's list of tools.
type listedTool struct {
	health.Tool
	Tokens           int
	Added, Redefined bool // within the history's length
}

// ListedTools gives the tools in the server's order.
func (c card) ListedTools() []listedTool {
	tools := make([]listedTool, len(c.Tools))
	for i, tool := range c.Tools {
		tools[i] = listedTool{Tool: tool, Tokens: health.EstimateTokens(tool)}
		for _, change := range c.notableChanges() {
			tools[i].Added = tools[i].Added || slices.Contains(change.Added, tool.Name)
			tools[i].Redefined = tools[i].Redefined || slices.Contains(change.Redefined, tool.Name)
		}
	}
	return tools
}

// Tokens estimates the context that the tools take.
func (c card) Tokens() int { return health.EstimateTokens(c.Tools...) }
