package history

import (
	"slices"
	"time"

	"mcptray/internal/health"
)

// Bounds on one record, which hold the file to its size even if every server flaps.
const (
	maxTransitions = 400
	reasonsKept    = 20 // older transitions keep only their state
	maxToolChanges = 10
)

// A record is one entry's history. Its JSON names are a format; times are Unix seconds.
type record struct {
	// Run is the start of the run in which it was last written. Nothing is known about
	// the server after that run's end.
	Run         int64               `json:"run"`
	Transitions []health.Transition `json:"transitions"`
	Hours       []hour              `json:"hours"`
	ToolChanges []health.ToolChange `json:"toolChanges,omitempty"`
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
	// The last transition before the window gives the state at its start.
	for len(r.Transitions) > maxTransitions || len(r.Transitions) > 1 && r.Transitions[1].At <= oldest {
		r.Transitions = r.Transitions[1:]
	}
	for i := range len(r.Transitions) - reasonsKept {
		r.Transitions[i].Reason = health.Reason{}
	}
	r.Hours = slices.DeleteFunc(r.Hours, func(h hour) bool { return h[0] < oldest/3600 })
	r.ToolChanges = slices.DeleteFunc(r.ToolChanges, func(c health.ToolChange) bool { return c.At < oldest })
	r.ToolChanges = r.ToolChanges[max(0, len(r.ToolChanges)-maxToolChanges):]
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
	return health.Timeline{Transitions: r.Transitions, ToolChanges: r.ToolChanges, Responses: responses}
}
