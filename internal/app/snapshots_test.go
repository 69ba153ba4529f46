package app

import (
	"errors"
	"testing"
	"testing/synctest"

	"mcptray/internal/health"
	"mcptray/internal/store"
)

func TestAStoresProblemShowsAndEndsWithNoNewsFromTheMonitor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		monitors := &health.Snapshot{Loaded: true, Problems: []health.Problem{{File: "mcp.json"}}}
		state, joined := store.Open("state"), newSnapshots("en")
		state.OnProblems, joined.problems = joined.signal, state.Problems
		joined.monitor = func() (*health.Snapshot, <-chan struct{}) { return monitors, nil }
		go joined.run(t.Context())
		synctest.Wait()

		for _, step := range []struct {
			err      error
			problems int
		}{{errors.New("disk full"), 2}, {nil, 1}} {
			_, outdated := joined.latest()
			state.Wrote("history.db", step.err)
			<-outdated
			snapshot, _ := joined.latest()
			equal(t, len(snapshot.Problems), step.problems)
			equal(t, len(monitors.Problems), 1)
		}
	})
}
