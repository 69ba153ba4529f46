package health

import (
	"slices"
	"testing"
	"time"
)

func TestARowHasTheWorstOfItsEntriesPasts(t *testing.T) {
	lost := Reason{Cause: CauseTimeout}
	row := MergeTimelines([]Timeline{
		{Transitions: []Transition{{At: 10, State: OK}, {At: 50}}},
		{Transitions: []Transition{{At: 5, State: Off}, {At: 20, State: Warn, Reason: lost}, {At: 30, State: OK}, {At: 60}}},
		{ToolChanges: []ToolChange{{At: 7}}},
	})
	want := []Transition{{At: 5, State: Off}, {At: 10, State: OK}, {At: 20, State: Warn, Reason: lost}, {At: 30, State: OK}, {At: 60}}
	if !slices.Equal(row.Transitions, want) || len(row.ToolChanges) != 1 {
		t.Errorf("got %+v", row)
	}
}

func TestIncidentsOutlastAStopOfMcptray(t *testing.T) {
	past := []Transition{
		{At: 1, State: OK}, {At: 2, State: Dead}, {At: 3}, {At: 4, State: Dead}, {At: 5, State: Warn}, {At: 6}, {At: 7, State: OK},
		{At: 8, State: Dead},
	}
	want := []Incident{
		{At: 2, State: Dead, End: 5, Seen: 2 * time.Second},
		{At: 5, State: Warn, End: 7, Recovered: true, Unwatched: true, Seen: time.Second},
		{At: 8, State: Dead},
	}
	if got := Incidents(past); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnOutageIsWholeThoughAnEarlierReleaseDroppedItsFirstCause(t *testing.T) {
	refused := Reason{Cause: CauseRefused}
	got := Incidents([]Transition{{At: 1, State: Dead}, {At: 2}, {At: 3, State: Dead, Reason: refused}})
	if len(got) != 1 || got[0].At != 1 || got[0].Reason != refused {
		t.Errorf("got %+v", got)
	}
}
