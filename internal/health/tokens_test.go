package health

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

type only []string

func (o only) Admits(tool string) bool { return slices.Contains(o, tool) }

// listing has the tools a and b, of 100 tokens each.
func listing(state State, uses ...Use) Server {
	tools := []Tool{{Name: "a", Size: 400}, {Name: "b", Size: 3000, Unsent: 2600}}
	for i := range uses {
		uses[i].Client = "zed"
	}
	return Server{Identity: Identity{Uses: uses}, Outcome: Outcome{Verdict: Verdict{State: state}, Tools: tools}}
}

func TestAClientsCostIsThatOfOneWindow(t *testing.T) {
	notes := Use{Name: "notes"}
	unlisted, unapproved := listing(Skipped, Use{Name: "new"}), listing(Off, Use{Name: "notes", Project: "/shop"})
	unlisted.Tools, unapproved.Reason.Cause = nil, CauseApprovalPending
	one, two := Cost{Servers: 1, Tools: 2, Tokens: 200}, Cost{Servers: 2, Tools: 4, Tokens: 400}
	in := func(folder string, cost Cost) Cost {
		cost.Folder = folder
		return cost
	}
	for name, test := range map[string]struct {
		servers []Server
		want    []Cost // each total, and then its projects
	}{
		"two names": {[]Server{listing(OK, notes, Use{Name: "again"})}, []Cost{two}},
		"filter":    {[]Server{listing(OK, Use{Offer: Offer{Filter: only{"b"}}})}, []Cost{{Servers: 1, Tools: 1, Tokens: 100}}},
		"paused":    {[]Server{listing(Skipped, notes), listing(Dead, Use{Name: "b"}), listing(Off, Use{Name: "c"})}, []Cost{one}},
		"unlisted":  {[]Server{unlisted}, []Cost{{Uncounted: 1}}},
		"profiles":  {[]Server{listing(OK, notes, Use{Name: "notes", Offer: Offer{Profile: "web"}})}, []Cost{one, one}},
		"off there": {[]Server{listing(OK, Use{Offer: Offer{OffIn: []string{"/shop"}}})}, []Cost{one, {Folder: "/shop"}}},
		"projects": {
			[]Server{listing(OK, notes, Use{Name: "notes", Project: "/blog"}, Use{Name: "orders", Project: "/shop"})},
			[]Cost{one, in("/shop", two), in("/blog", one)},
		},
		"unapproved namesake": {[]Server{listing(OK, notes), unapproved}, []Cost{one, in("/shop", one)}},
	} {
		var got []Cost
		for _, cost := range CostByClient(test.servers) {
			got = append(append(got, cost.Cost), cost.Projects...)
		}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestAClientAddsToAToolAndCutsIt(t *testing.T) {
	tool := Tool{Size: 400, Description: strings.Repeat("я", 100)}
	if got := (Sending{NamePrefix: "mcp_{server}_", AddedBytes: 30, LongestDescription: 40}).tokens("notes", tool); got != 80 {
		t.Errorf("got %d tokens", got)
	}
}
