//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"mcptray/internal/health"
)

// A storedPast is an entry's record in history.db.
type storedPast struct {
	Run         int64               `json:"run"`
	Transitions []health.Transition `json:"transitions"`
	Hours       [][4]int64          `json:"hours"`
	ToolChanges []health.ToolChange `json:"toolChanges"`
}

// pastWeek is what browser/looking-back.js expects: docs and postgres each failed once in the night, and search flapped
// after a change of its tools.
func pastWeek(start, night, now time.Time) map[string]*storedPast {
	week := map[string]*storedPast{}
	for _, name := range []string{"deploy", "docs", "github", "postgres", "search", "tracker"} {
		past := &storedPast{Run: start.Unix(), Transitions: []health.Transition{{At: start.Unix(), State: health.OK}}}
		for hour := start.Unix() / 3600; hour <= now.Unix()/3600; hour++ {
			mean := 40 + hour*7%23
			past.Hours = append(past.Hours, [4]int64{hour, 1, mean, mean + hour*13%41})
		}
		week[name] = past
	}
	fail := func(name string, at time.Time, length time.Duration) {
		refused := health.Transition{At: at.Unix(), State: health.Dead, Reason: health.Reason{Cause: health.CauseRefused}}
		week[name].Transitions = append(week[name].Transitions, refused, health.Transition{At: at.Add(length).Unix(), State: health.OK})
	}
	fail("postgres", night, 7*time.Minute)
	fail("docs", night.Add(-5*time.Hour), 149*time.Minute)
	for i := range 12 {
		fail("search", now.Add(time.Duration(i-60)*time.Hour), time.Minute)
	}
	grown := health.ToolChange{At: now.Add(-70 * time.Hour).Unix(), Before: 2, After: 57, Counts: health.ToolCounts{Added: 55}}
	for i := range health.ChangedNamesKept {
		grown.Added = append(grown.Added, fmt.Sprint("index_", i+1))
	}
	week["search"].ToolChanges = []health.ToolChange{grown}
	return week
}

// writePastWeek gives the path of a history of Cursor's servers.
func writePastWeek(t *testing.T, night time.Time) string {
	now := time.Now()
	start, path := now.Add(-6*24*time.Hour), filepath.Join(t.TempDir(), "history.db")
	file, err := bolt.Open(path, 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]byte{"version": []byte("1"), "runs": fmt.Appendf(nil, "[[%d,%d]]", start.Unix(), now.Unix())}
	for name, past := range pastWeek(start, night, now) {
		values["server/cursor:"+name], _ = json.Marshal(past)
	}
	err = file.Update(func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucket([]byte("mcptray"))
		for key, value := range values {
			if err == nil {
				err = bucket.Put([]byte(key), value)
			}
		}
		return err
	})
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}
