package health

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// HistoryLength is how far back the history goes.
const HistoryLength = 7 * 24 * time.Hour

// A Timeline is one server's history, oldest first.
type Timeline struct {
	Transitions []Transition
	// Former are those from before the entry was pointed at the server that it has now.
	Former      []Transition
	ToolChanges []ToolChange
	// DroppedToolChanges counts those that the history had no room for.
	DroppedToolChanges int
	Responses          []Response // one for each hour that had a successful check
	// Unstored means that no history is kept, so that this is only what the running process has seen.
	Unstored bool
}

// A Transition is a change of state or of cause. An empty state means "unknown from here on".
// It is stored, so its JSON names are a format; times are Unix seconds.
type Transition struct {
	At     int64  `json:"t"`
	State  State  `json:"s,omitempty"`
	Reason Reason `json:"r,omitzero"`
	Merged Merged `json:"m,omitzero"`
}

// Merged sums up the short stretches of other states that lie within a transition's own, and that the history had no
// room for. It is stored, so its JSON names are a format.
type Merged struct {
	Failures int   `json:"failures,omitempty"`
	Seconds  int64 `json:"seconds,omitempty"`
	Up       int64 `json:"up,omitempty"`   // those of the seconds that were ok
	Down     int64 `json:"down,omitempty"` // those that were failing
}

// Add gives the sum of the two.
func (m Merged) Add(other Merged) Merged {
	return Merged{m.Failures + other.Failures, m.Seconds + other.Seconds, m.Up + other.Up, m.Down + other.Down}
}

// Whole sums up the transition's stretch, with all that is merged into it.
func (t Transition) Whole(end int64) Merged {
	own := Merged{Seconds: max(0, end-t.At-t.Merged.Seconds)}
	switch {
	case t.State == OK:
		own.Up = own.Seconds
	case t.State.Failing():
		own.Failures, own.Down = 1, own.Seconds
	}
	return own.Add(t.Merged)
}

// Continues reports that the state and the cause are those of an earlier transition. Earlier releases stored old
// failures without a cause.
func (t Transition) Continues(earlier Transition) bool {
	return t.State == earlier.State && (t.Reason.Cause == earlier.Reason.Cause || t.State.Failing() && earlier.Reason.IsZero())
}

// ChangedNamesKept is the most names that each list of a ToolChange has.
const ChangedNamesKept = 40

// A ToolChange says how a server's tools came to differ.
// It is stored, so its JSON names are a format.
type ToolChange struct {
	At        int64       `json:"t"`
	Before    int         `json:"before"`
	After     int         `json:"after"`
	Added     []string    `json:"added,omitempty"`
	Removed   []string    `json:"removed,omitempty"`
	Redefined []string    `json:"redefined,omitempty"`
	Counts    ToolCounts  `json:"counts,omitzero"`    // zero in a file of an earlier release
	Reworded  []Rewording `json:"reworded,omitempty"` // the redefined tools that have a new description
	// Parameters are the changes in the redefined tools' parameters.
	Parameters []ParameterChange `json:"parameters,omitempty"`
	// Undescribed counts the items that the history had no room for in those two lists.
	Undescribed int `json:"undescribed,omitempty"`
}

// ToolCounts are the lengths that a ToolChange's lists would have, were they not cut short.
type ToolCounts struct {
	Added     int `json:"added,omitempty"`
	Removed   int `json:"removed,omitempty"`
	Redefined int `json:"redefined,omitempty"`
}

// A ParameterChange names the parameters of one tool that differ.
type ParameterChange struct {
	Tool string `json:"tool"`
	Diff
}

// A Rewording is the part of a tool's description around a change, before and after it.
type Rewording struct {
	Tool   string `json:"tool"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// MergeTimelines makes a row's timeline from those of its entries. Like the row, it has the worst of their states.
func MergeTimelines(entries []Timeline) (row Timeline) {
	var moments []int64
	for _, entry := range entries {
		for _, transition := range entry.Transitions {
			moments = append(moments, transition.At)
		}
		// The entries share their checks, but one may have joined the row later than another, or come from another server.
		isNewcomer := len(entry.Former) > 0 && slices.ContainsFunc(entries, func(other Timeline) bool { return len(other.Former) == 0 })
		if len(entry.ToolChanges) > len(row.ToolChanges) && !isNewcomer {
			row.ToolChanges, row.DroppedToolChanges = entry.ToolChanges, entry.DroppedToolChanges
		}
		if len(entry.Responses) > len(row.Responses) {
			row.Responses = entry.Responses
		}
		row.Unstored = row.Unstored || entry.Unstored
	}
	if len(entries) == 1 {
		row.Transitions = entries[0].Transitions
		return row
	}
	slices.Sort(moments)
	var last Transition
	for _, moment := range slices.Compact(moments) {
		var worst Transition
		for _, entry := range entries {
			if current := entry.inForceAt(moment); current.State.WorseThan(worst.State) {
				worst = current
			}
		}
		if worst.At != moment {
			worst.At, worst.Merged = moment, Merged{}
		}
		if worst.State != last.State || worst.Reason.Cause != last.Reason.Cause || worst.Merged != (Merged{}) {
			last = worst
			row.Transitions = append(row.Transitions, last)
		}
	}
	return row
}

func (t Timeline) inForceAt(moment int64) Transition {
	later := sort.Search(len(t.Transitions), func(i int) bool { return t.Transitions[i].At > moment })
	if later == 0 {
		return Transition{}
	}
	return t.Transitions[later-1]
}

// An Incident is a stretch of one failure. Time in which mcptray was not watching does not end it.
type Incident struct {
	At     int64
	State  State
	Reason Reason
	// End is when another state was next known, and Recovered says that it was ok. End is 0 if none is known.
	End       int64
	Recovered bool
	// Unwatched means that mcptray was not watching just before its end, or has not been since.
	Unwatched bool
	// Seen is how long it was seen failing, without a stretch that still lasts.
	Seen time.Duration
}

// Ongoing reports a failure that lasts to this moment.
func (i Incident) Ongoing() bool { return i.End == 0 && !i.Unwatched }

// Incidents gives the failures among some transitions, oldest first.
func Incidents(transitions []Transition) (incidents []Incident) {
	var open *Incident
	for i, next := range transitions {
		switch {
		case open == nil:
		case next.State == "":
			open.Unwatched = true
		case next.Continues(Transition{State: open.State, Reason: open.Reason}):
			open.Unwatched, open.Reason = false, cmp.Or(open.Reason, next.Reason)
		default:
			open.End, open.Recovered = next.At, next.State == OK
			open = nil
		}
		if !next.State.Failing() {
			continue
		}
		if open == nil {
			incidents = append(incidents, Incident{At: next.At, State: next.State, Reason: next.Reason})
			open = &incidents[len(incidents)-1]
		}
		if i+1 < len(transitions) {
			open.Seen += time.Duration(next.Whole(transitions[i+1].At).Down) * time.Second
		}
	}
	return incidents
}

// A Span is a stretch of time in one state; "" if mcptray was not watching.
type Span struct {
	From, To time.Time
	State    State
	up, down float64 // the shares of it that were ok and failing
}

// Spans gives the known stretches between two moments.
func (t Timeline) Spans(from, to time.Time) (spans []Span) {
	for i, transition := range t.Transitions {
		span := Span{From: time.Unix(transition.At, 0), To: to, State: transition.State}
		if i+1 < len(t.Transitions) && t.Transitions[i+1].At < to.Unix() {
			span.To = time.Unix(t.Transitions[i+1].At, 0)
		}
		whole := transition.Whole(max(span.To.Unix(), transition.At+1))
		span.up, span.down = float64(whole.Up)/float64(whole.Seconds), float64(whole.Down)/float64(whole.Seconds)
		if span.From.Before(from) {
			span.From = from
		}
		if span.State != "" && span.To.After(from) && span.From.Before(to) {
			spans = append(spans, span)
		}
	}
	return spans
}

// Uptime is the share of the judged time that was ok, and how much time was judged.
func Uptime(spans []Span) (share float64, judged time.Duration) {
	var up, down float64
	for _, span := range spans {
		length := float64(span.To.Sub(span.From))
		up += length * span.up
		down += length * span.down
	}
	if up+down == 0 {
		return 0, 0
	}
	return up / (up + down), time.Duration(up + down)
}

// A Response is the time that one hour's successful checks took.
type Response struct {
	Hour          time.Time
	Mean, Longest time.Duration
}
