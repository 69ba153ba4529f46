package app

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
	"mcptray/internal/store/history"
	_ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// openFormat1 gives a copy of the state folder that commit 9532805 wrote while "db" crashed and "notes" gained a tool.
func openFormat1(t *testing.T) *store.Store {
	dir := t.TempDir()
	equal(t, os.CopyFS(dir, os.DirFS("testdata/format-1")), nil)
	packed := must(os.Open(filepath.Join(dir, "history.db.gz")))
	equal(t, os.WriteFile(filepath.Join(dir, "history.db"), must(io.ReadAll(must(gzip.NewReader(packed)))), 0o600), nil)
	equal(t, packed.Close(), nil)
	state := store.Open(dir)
	equal(t, state.Lock(), nil)
	t.Cleanup(func() {
		equal(t, state.Problems(), nil)
		state.Close()
	})
	return state
}

var crash = health.Reason{Cause: health.CauseExited, Stage: health.StageHandshake, Text: "Error: no database", Number: 3}

func TestFormat1ChoicesOpenWhole(t *testing.T) {
	equal(t, openFormat1(t).Choices(), store.Choices{
		Servers: map[string]store.ServerChoice{
			"cursor:notes": {Automatic: new(true), Muted: true}, "cursor:paused": {Automatic: new(false)}, "cursor:single": {SingleClient: true},
		},
		Projects: []string{"/src/shop"}, SnoozedUntil: time.Date(2026, 12, 27, 9, 0, 0, 0, time.UTC),
	})
}

func TestFormat1ResultsOpenWhole(t *testing.T) {
	state := openFormat1(t)
	results := state.Results()
	if len(results) != 4 {
		t.Fatalf("got %+v", results)
	}
	equal(t, results[0].Uses, []health.Use{{ID: "cursor:notes", Name: "notes", Client: "cursor", Source: "/tmp/home/.cursor/mcp.json"}})
	equal(t, results[0].Outcome, health.Outcome{
		Verdict: health.Verdict{State: health.OK}, At: time.Date(2026, 12, 26, 20, 0, 2, 875148757, time.UTC),
		Handshake: 9600927, List: 7230299, ToolCount: new(2), ServerName: "notes", ServerVersion: "1.0", Protocol: "2025-06-18",
	})
	equal(t, results[1].Verdict, health.Verdict{State: health.Dead, Reason: crash})
	equal(t, results[1].ExitCode, new(3))
	equal(t, results[1].Since, time.Date(2026, 12, 26, 20, 0, 3, 365735827, time.UTC))
	equal(t, results[2].Reason.Cause, health.CausePaused)
	equal(t, results[3].Reason.Cause, health.CauseSingleClient)
	equal(t, state.Ledger(store.User).Told, map[string]health.State{"cursor:db": health.Dead})
}

func TestFormat1HistoryOpensWhole(t *testing.T) {
	state := openFormat1(t)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 12, 27, 0, 0, 0, 0, time.UTC))) // a history keeps only a week
		timelines := history.Open(state).Timelines([]string{"cursor:notes", "cursor:db", "cursor:paused", "cursor:single"})
		states := map[string][]health.State{}
		for id, timeline := range timelines {
			for _, transition := range timeline.Transitions {
				states[id] = append(states[id], transition.State)
			}
		}
		equal(t, states, map[string][]health.State{ // each ends where the watching did
			"cursor:notes": {health.OK, ""}, "cursor:db": {health.OK, health.Dead, ""},
			"cursor:paused": {health.Skipped, ""}, "cursor:single": {health.Skipped, ""},
		})
		equal(t, timelines["cursor:db"].Transitions[1].Reason, crash)
		notes := timelines["cursor:notes"]
		equal(t, notes.ToolChanges, []health.ToolChange{
			{At: time.Date(2026, 12, 26, 20, 0, 2, 0, time.UTC).Unix(), Before: 1, After: 2, Added: []string{"write"}},
		})
		equal(t, len(notes.Responses), 2)
	})
}
