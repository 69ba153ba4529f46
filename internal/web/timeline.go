package web

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// Bounds that keep the timeline to one look.
const (
	eventsShown     = 1000
	failuresPerDay  = 3 // of one server; its shorter ones are folded, so that a flapping one cannot bury the others
	namesInTimeline = 4
)

// An event is a line of the timeline: a failure with its end, or else a change of tools.
type event struct {
	RowID, Label string
	health.Incident
	Clients []health.Client // those that had the failure; nil if all of the row's did
	Former  bool            // it is of the server that the entry led to before
	Folded  []event         // shorter failures of the same server on that day

	Tools *toolChange
}

// Began and Ended are the incident's times.
func (e event) Began() time.Time { return time.Unix(e.At, 0) }
func (e event) Ended() time.Time { return time.Unix(e.End, 0) }

// Interrupted reports that only part of the time between its beginning and its end was seen failing.
func (e event) Interrupted() bool {
	return e.Unwatched || e.End != 0 && e.Seen < e.Ended().Sub(e.Began())
}

// weight says which events to keep in sight when not all can be.
func (e event) weight() time.Duration {
	switch {
	case e.Tools != nil:
		return 10 * time.Minute // more than a blip, and less than an outage: its card has it too
	case e.Ongoing():
		return math.MaxInt64
	}
	return e.Seen
}

func weightiestFirst(a, b event) int { return cmp.Compare(b.weight(), a.weight()) }
func newestFirst(a, b event) int {
	return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.RowID, b.RowID))
}

// eventsOf gives the events of all servers, newest first.
func eventsOf(cards []card) (events []event) {
	for _, c := range cards {
		events = append(events, failuresOf(c)...)
		for _, stored := range c.notableChanges() {
			change := newToolChange(stored, namesInTimeline)
			events = append(events, event{RowID: c.ID, Label: c.Label, Incident: health.Incident{At: stored.At}, Tools: &change})
		}
	}
	slices.Reverse(events) // for those of one second
	slices.SortStableFunc(events, newestFirst)
	return events
}

// failuresOf takes each entry's own failures, and makes one event of those that entries share.
func failuresOf(c card) (events []event) {
	places := map[health.Incident]int{}
	add := func(client health.Client, transitions []health.Transition, former bool) {
		for _, incident := range health.Incidents(transitions) {
			if _, known := places[incident]; !known {
				places[incident] = len(events)
				events = append(events, event{RowID: c.ID, Label: c.Label, Incident: incident, Former: former})
			}
			if e := &events[places[incident]]; !slices.Contains(e.Clients, client) {
				e.Clients = append(e.Clients, client)
			}
		}
	}
	for i, past := range c.entryPasts {
		add(c.Uses[i].Client, past.Former, true)
		add(c.Uses[i].Client, past.Transitions, false)
	}
	for i := range events {
		if len(events[i].Clients) == len(c.Clients()) {
			events[i].Clients = nil
		}
	}
	return events
}

// A timeline is the events by day, with a count of what it does not list.
type timeline struct {
	Days    [][]event
	Omitted int
}

func newTimeline(cards []card, events []event) (t timeline) {
	for _, c := range cards {
		t.Omitted += c.MergedFailures() + c.DroppedToolChanges()
	}
	if len(events) > eventsShown {
		t.Omitted += len(events) - eventsShown
		events = slices.SortedStableFunc(slices.Values(events), weightiestFirst)[:eventsShown]
		slices.SortStableFunc(events, newestFirst)
	}
	for len(events) > 0 {
		date := events[0].Began().YearDay()
		end := slices.IndexFunc(events, func(e event) bool { return e.Began().YearDay() != date })
		if end < 0 {
			end = len(events)
		}
		t.Days, events = append(t.Days, foldShortFailures(events[:end])), events[end:]
	}
	return t
}

// foldShortFailures gives a line to each server's longest failures, and puts its others under the last of those.
func foldShortFailures(day []event) (lines []event) {
	type group struct{ row, clients string } // the filter shows or hides a line with all that is under it
	failures := map[group][]event{}
	for _, e := range day {
		if e.Tools != nil {
			lines = append(lines, e)
		} else {
			key := group{e.RowID, i18n.Clients(e.Clients)}
			failures[key] = append(failures[key], e)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(failures), func(a, b group) int { return cmp.Compare(a.clients, b.clients) }) {
		all := failures[key]
		if len(all) > failuresPerDay {
			slices.SortStableFunc(all, weightiestFirst)
			folded := slices.SortedStableFunc(slices.Values(all[failuresPerDay:]), newestFirst)
			all = slices.SortedStableFunc(slices.Values(all[:failuresPerDay]), newestFirst)
			all[failuresPerDay-1].Folded = folded
		}
		lines = append(lines, all...)
	}
	slices.SortStableFunc(lines, newestFirst)
	return lines
}
