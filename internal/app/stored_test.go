package app

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/diff"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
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

// Each folder is the state that a released build left, and the .txt file beside it is what commit cc1dba3 reads in it.
// Users have such files, so never regenerate a folder. Edit the text only for a rewording that is meant.
func TestReleasedStateReadsTheSame(t *testing.T) {
	for _, release := range []struct {
		folder       string
		nextDay      time.Time // a history keeps only a week
		destinations []string
	}{
		{"format-1", time.Date(2026, 12, 27, 0, 0, 0, 0, time.UTC), []string{store.User}}, // commit 9532805
		{"cc1dba3", time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), []string{store.User, "c18a8397fdce"}},
	} {
		t.Run(release.folder, func(t *testing.T) {
			state, want := openCopy(t, release.folder), must(os.ReadFile("testdata/"+release.folder+".txt"))
			compare := func(when string) {
				got := &stateText{}
				got.addFiles(state, release.destinations)
				synctest.Test(t, func(*testing.T) {
					time.Sleep(time.Until(release.nextDay))
					got.addHistory(state)
				})
				text := strings.ReplaceAll(got.String(), `\`, "/")
				if changes := diff.Diff("released", want, "today", []byte(text)); changes != nil {
					t.Errorf("%s:\n%s", when, changes)
				}
				equal(t, state.Problems(), nil)
			}
			compare("as released")

			for _, destination := range release.destinations {
				state.SaveLedger(destination, state.Ledger(destination))
			}
			state.SaveChoices(state.Choices())
			state.SaveResults(state.Results())
			state.SaveTools(state.Tools())
			state.SaveNotices(state.Notices())
			compare("saved again")
		})
	}
}

// openCopy opens a copy of a state folder as the writer. Its status counts as that of a running monitor.
func openCopy(t *testing.T, folder string) *store.Store {
	dir := t.TempDir()
	equal(t, os.CopyFS(dir, os.DirFS("testdata/"+folder)), nil)
	packed := must(os.Open(filepath.Join(dir, "history.db.gz")))
	equal(t, os.WriteFile(filepath.Join(dir, "history.db"), must(io.ReadAll(must(gzip.NewReader(packed)))), 0o600), nil)
	equal(t, packed.Close(), nil)
	state, running := store.Open(dir), flock.New(filepath.Join(dir, "status.lock"))
	equal(t, state.Lock(), nil)
	equal(t, running.Lock(), nil)
	t.Cleanup(func() {
		state.Close()
		equal(t, running.Close(), nil)
	})
	return state
}

// A stateText spells out stored values, with causes and remedies as the user reads them.
type stateText struct{ strings.Builder }

func (s *stateText) line(values ...any) {
	for i, value := range values {
		switch value := value.(type) {
		case time.Time:
			values[i] = value.UTC().Format(time.RFC3339Nano)
		case *int:
			values[i] = orNone(value)
		case *bool:
			values[i] = orNone(value)
		}
	}
	s.WriteString(strings.TrimRight(fmt.Sprintln(values...), " \n") + "\n")
}

func orNone[T any](value *T) any {
	if value == nil {
		return "none"
	}
	return *value
}

// words adds a line for each language that has any.
func (s *stateText) words(say func(i18n.Language) (string, string)) {
	for _, l := range []i18n.Language{"en", "ru"} {
		if first, second := say(l); first+second != "" {
			s.line("   ", l, first, "|", strings.ReplaceAll(second, "\n", " | "))
		}
	}
}

func (s *stateText) addServer(heading string, server health.Server) {
	s.line(heading, server.ID, server.Name, server.Label, server.State, "tools", server.ToolCount, server.Reason.Cause)
	for _, use := range server.Uses {
		s.line("    use", use.ID, use.Name, use.Client, use.Source, use.Project)
	}
	s.words(func(l i18n.Language) (string, string) { return l.Explain(server.Outcome) })
}

func (s *stateText) addFiles(state *store.Store, destinations []string) {
	choices := state.Choices()
	s.line("projects", choices.Projects, "all", choices.AllProjects, "snoozed until", choices.SnoozedUntil)
	for _, id := range slices.Sorted(maps.Keys(choices.Servers)) {
		c := choices.Servers[id]
		single := c.Pause.Reason.Cause == health.CauseSingleClient
		s.line("choice", id, "automatic", c.Automatic, "muted", c.Muted, "single client", single, "collisions", c.Collisions)
	}
	for _, r := range state.Results() {
		s.addServer("result", r.Server)
		s.line("   ", r.Transport, r.Endpoint, "since", r.Since, "digests", r.Definition, r.Fingerprint, r.Program)
		s.line("    checked", r.At, r.Handshake, r.List, "cpu", r.CPU, "exit code", r.ExitCode, r.ServerName, r.ServerVersion, r.Protocol)
	}
	tools := state.Tools()
	for _, id := range slices.Sorted(maps.Keys(tools)) {
		for _, tool := range tools[id] {
			s.line("tool", id, tool.Name, tool.Size, tool.Digest, tool.Description)
		}
	}
	for _, destination := range destinations {
		ledger := state.Ledger(destination)
		s.line("told", destination, ledger.Told)
		for _, alert := range ledger.Outbox {
			for _, c := range alert {
				s.line("undelivered", c.ID, c.Name, c.Kind, c.From, c.State, c.At, c.ToolNames)
			}
			s.words(func(l i18n.Language) (string, string) { return l.Alert(alert) })
		}
	}
	s.line("broken configs", state.Notices().BrokenConfigs)
	if status, running := state.Status(); running {
		s.line("status", status.Settings, status.Snapshot.Language, "loaded", status.Snapshot.Loaded)
		for _, server := range status.Snapshot.Servers {
			s.addServer("status", server)
		}
		for _, p := range status.Snapshot.Problems {
			s.line("problem", p.File, "unreadable", p.Unreadable)
			s.words(func(l i18n.Language) (string, string) { return l.Problem(p), l.Hint(p.Reason) })
		}
	}
}

func (s *stateText) addHistory(state *store.Store) {
	var ids []string
	for _, result := range state.Results() {
		ids = append(ids, result.ID)
	}
	timelines := history.Open(state).Timelines(ids)
	for _, id := range ids {
		for _, change := range timelines[id].Transitions {
			s.line("history", id, time.Unix(change.At, 0), change.State)
			s.words(func(l i18n.Language) (string, string) { return l.Detail(change.Reason), l.Hint(change.Reason) })
		}
		for _, c := range timelines[id].ToolChanges {
			s.line("tools changed", id, time.Unix(c.At, 0), c.Before, c.After, c.Added, c.Removed, c.Redefined, c.Counts, c.Reworded)
		}
		for _, r := range timelines[id].Responses {
			s.line("responses", id, r.Hour, r.Mean, r.Longest)
		}
	}
}
