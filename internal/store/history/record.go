package history

import (
	"encoding/json"
	"slices"
	"time"

	"mcptray/internal/health"
)

// Bounds on one record, which hold the file to its size even if every server flaps.
const (
	maxTransitions = 1000
	maxToolChanges = 100
	maxDetailBytes = 256 << 10 // of the descriptions and parameters in all its tool changes
)

// A record is one entry's history. Its JSON names are a format; times are Unix seconds.
type record struct {
	// Run is the start of the run in which it was last written. Nothing is known about
	// the server after that run's end.
	Run         int64               `json:"run"`
	Transitions []health.Transition `json:"transitions"`
	Hours       []hour              `json:"hours"`
	ToolChanges []health.ToolChange `json:"toolChanges,omitempty"`
	// DroppedAt has the times of the tool changes that there was no room for.
	DroppedAt []int64 `json:"droppedAt,omitempty"`
	// Endpoint is what the entry led to at its last check, and Former has the transitions of the endpoints before it.
	Endpoint string              `json:"endpoint,omitempty"`
	Former   []health.Transition `json:"former,omitempty"`
}

// An hour sums up the successful checks of one hour: its number since the epoch, their
// count, and their total and longest time in milliseconds.
type hour [4]int64

// A run is the first and last second of a stretch in which mcptray was watching.
type run [2]int64

func (r *record) last() health.Transition {
	if len(r.Transitions) == 0 {
		return health.Transition{}
	}
	return r.Transitions[len(r.Transitions)-1]
}

// enter notes a new state, or a new cause for the same one.
func (r *record) enter(t health.Transition) {
	if last := r.last(); t.State == last.State && t.Reason.Cause == last.Reason.Cause {
		return
	}
	if count := len(r.Transitions); count > 0 {
		t.At = max(t.At, r.Transitions[count-1].At)
	}
	r.Transitions = append(r.Transitions, t)
}

// closeRun ends the known time of a record that was last written in an earlier run.
func (r *record) closeRun(runs []run) {
	if current := runs[len(runs)-1][0]; r.Run != current {
		end := r.Run
		if i := slices.IndexFunc(runs, func(candidate run) bool { return candidate[0] == r.Run }); i >= 0 {
			end = runs[i][1]
		}
		r.enter(health.Transition{At: end})
		r.Run = current
	}
}

// follow sets the past aside if the entry now leads to another server.
func (r *record) follow(endpoint string, now int64) {
	if r.Endpoint != "" && r.Endpoint != endpoint {
		r.enter(health.Transition{At: now, State: health.Off})
		r.Former = append(r.Former, r.Transitions...)
		r.Transitions, r.Hours = nil, nil
	}
	r.Endpoint = endpoint
}

// rewind takes back what lies in the future, now that the clock has been set back.
func (r *record) rewind(now int64) {
	r.Transitions = slices.DeleteFunc(r.Transitions, func(t health.Transition) bool { return t.At > now })
	r.Hours = slices.DeleteFunc(r.Hours, func(h hour) bool { return h[0] > now/3600 })
}

func (r *record) addResponse(at time.Time, elapsed time.Duration) {
	number, took := at.Unix()/3600, elapsed.Milliseconds()
	if len(r.Hours) == 0 || r.Hours[len(r.Hours)-1][0] < number {
		r.Hours = append(r.Hours, hour{number})
	}
	last := &r.Hours[len(r.Hours)-1]
	*last = hour{last[0], last[1] + 1, last[2] + took, max(last[3], took)}
}

func (r *record) prune(now time.Time) {
	oldest := now.Add(-health.HistoryLength).Unix()
	r.Transitions, r.Former = pruneTransitions(r.Transitions, oldest), pruneTransitions(r.Former, oldest)
	if len(r.Former) == 1 { // only its end is left
		r.Former = nil
	}
	r.Hours = slices.DeleteFunc(r.Hours, func(h hour) bool { return h[0] < oldest/3600 })
	r.ToolChanges = slices.DeleteFunc(r.ToolChanges, func(c health.ToolChange) bool { return c.At < oldest })
	r.DroppedAt = slices.DeleteFunc(r.DroppedAt, func(at int64) bool { return at < oldest })
}

func pruneTransitions(all []health.Transition, oldest int64) []health.Transition {
	// The last transition before the window gives the state at its start.
	for len(all) > 1 && all[1].At <= oldest {
		all = all[1:]
	}
	for len(all) > maxTransitions {
		all = mergeShortest(all)
	}
	return all
}

// mergeShortest sums up the shortest stretch in the one before it, so that long outages and the uptime stay.
func mergeShortest(all []health.Transition) []health.Transition {
	length := func(i int) int64 { return all[i+1].At - all[i].At }
	shortest := 0
	for i := 1; i < len(all)-1; i++ {
		if all[i-1].State != "" && (shortest == 0 || length(i) < length(shortest)) {
			shortest = i
		}
	}
	if shortest == 0 { // only a damaged record has unknown stretches in a row
		return all[1:]
	}
	before, after := &all[shortest-1], all[shortest+1]
	before.Merged = before.Merged.Add(all[shortest].Whole(after.At))
	if after.State != before.State || after.Reason.Cause != before.Reason.Cause {
		return slices.Delete(all, shortest, shortest+1)
	}
	before.Merged = before.Merged.Add(after.Merged)
	return slices.Delete(all, shortest, shortest+2)
}

// addToolChange makes room by dropping the oldest change that has only names, and then the oldest details.
func (r *record) addToolChange(change health.ToolChange) {
	r.ToolChanges = append(r.ToolChanges, change)
	if len(r.ToolChanges) > maxToolChanges {
		hasOnlyNames := func(c health.ToolChange) bool { return len(c.Reworded)+len(c.Parameters) == 0 }
		i := max(0, slices.IndexFunc(r.ToolChanges[:maxToolChanges], hasOnlyNames))
		r.DroppedAt = append(r.DroppedAt, r.ToolChanges[i].At)
		r.ToolChanges = slices.Delete(r.ToolChanges, i, i+1)
	}
	room := maxDetailBytes
	for i := range slices.Backward(r.ToolChanges) {
		c := &r.ToolChanges[i]
		had := len(c.Reworded) + len(c.Parameters)
		c.Reworded, c.Parameters = fitting(c.Reworded, &room), fitting(c.Parameters, &room)
		c.Undescribed += had - len(c.Reworded) - len(c.Parameters)
	}
}

// fitting keeps the items that there is room for, and takes their size from it.
func fitting[T any](items []T, room *int) []T {
	return slices.DeleteFunc(items, func(item T) bool {
		stored, _ := json.Marshal(item) // plain strings
		if len(stored) > *room {
			return true
		}
		*room -= len(stored)
		return false
	})
}

func (r *record) timeline() health.Timeline {
	responses := make([]health.Response, len(r.Hours))
	for i, h := range r.Hours {
		responses[i] = health.Response{
			Hour:    time.Unix(h[0]*3600, 0),
			Mean:    time.Duration(h[2]) * time.Millisecond / time.Duration(max(h[1], 1)),
			Longest: time.Duration(h[3]) * time.Millisecond,
		}
	}
	return health.Timeline{
		Transitions: r.Transitions, Former: r.Former, Responses: responses,
		ToolChanges: r.ToolChanges, DroppedToolChanges: len(r.DroppedAt),
	}
}
