package history

import (
	"fmt"
	"slices"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"mcptray/internal/health"
)

// The keys and values are spelt out, so that a change of the types cannot change the test with it.
func TestFileOfTheFirstReleaseOpensWhole(t *testing.T) {
	d, start := newDiary(t), epoch.Unix()
	stored := map[string]string{
		"version": "1",
		"runs":    fmt.Sprintf("[[%d,%d]]", start, start+1200),
		"tools/a": `{"read":9223372036854775812}`,
		"server/a": fmt.Sprintf(`{"run":%[1]d,"transitions":[{"t":%[1]d,"s":"ok"},{"t":%[2]d,"s":"dead","r":{"cause":"refused","number":80}}],`+
			`"hours":[[%[3]d,2,60,40]],"toolChanges":[{"t":%[1]d,"before":2,"after":1,"removed":["find"]}]}`, start, start+600, start/3600),
	}
	err := open(d.store.Path(fileName), true, func(tx *bolt.Tx) error {
		return inBucket(tx, func(file transaction) {
			for key, value := range stored {
				file.put(key, []byte(value))
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	d.restart(time.Hour)
	d.note(listing("a", "read"))
	d.watch(time.Minute)
	d.expect("a", "ok 0-10, dead 10-20, ok 60-61")
	got := d.timeline("a")
	if got.Transitions[1].Reason != (health.CauseRefused.With("", 80)) || got.Responses[0].Mean != 30*time.Millisecond {
		t.Errorf("got %+v", got)
	}
	if len(got.ToolChanges) != 1 || !slices.Equal(got.ToolChanges[0].Removed, []string{"find"}) {
		t.Errorf("got %+v", got.ToolChanges)
	}
}
