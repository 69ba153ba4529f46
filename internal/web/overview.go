package web

import (
	"slices"
	"time"

	"mcptray/internal/health"
)

// failingNamed keeps the header to a line or two.
const failingNamed = 8

// An overview is what the page says above its tabs.
type overview struct {
	*health.Snapshot
	Failures, ToolChanges int // in the last 24 hours
	Held, Leftover        holding
	Unstored              bool
	Failing               []failingServer
	MoreFailing           int
}

type failingServer struct {
	RowID, Label string
	Look         health.State
}

func newOverview(snapshot *health.Snapshot, cards []card, events []event, now time.Time) overview {
	whole := overview{Snapshot: snapshot}
	var copies []health.Connection
	for _, c := range cards {
		copies = append(copies, c.Live...)
		whole.Unstored = whole.Unstored || c.Past.Unstored
		if c.Look().Failing() {
			whole.Failing = append(whole.Failing, failingServer{RowID: c.ID, Label: c.Label, Look: c.Look()})
		}
	}
	named := min(len(whole.Failing), failingNamed)
	whole.Failing, whole.MoreFailing = whole.Failing[:named], len(whole.Failing)-named
	whole.Held, whole.Leftover = holdingOf(copies, health.Connected), holdingOf(copies, health.Leftover)
	dayAgo := now.Add(-lastDay.length).Unix()
	for _, e := range events {
		if e.Tools != nil && e.At > dayAgo {
			whole.ToolChanges++
		}
		if e.Tools == nil && (max(e.At, e.End) > dayAgo || e.Ongoing()) {
			whole.Failures++
		}
	}
	return whole
}

// IsEditable is false for mcptray's own stored files, which are not for an editor.
func (overview) IsEditable(problem health.Problem) bool {
	return problem.File != "" && !problem.Reason.Cause.InStore()
}

// A holding sums up the clients' copies that are in one state.
type holding struct {
	Count   int
	Memory  uint64
	Clients []health.Client
}

func holdingOf(copies []health.Connection, state health.ConnectionState) (sum holding) {
	for _, process := range copies {
		if process.State != state {
			continue
		}
		sum.Count++
		sum.Memory += process.MemoryBytes
		if !slices.Contains(sum.Clients, process.Window.Client) {
			sum.Clients = append(sum.Clients, process.Window.Client)
		}
	}
	return sum
}
