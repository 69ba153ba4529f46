package tray

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcptray/internal/health"
)

var now = time.Date(2030, 1, 1, 14, 32, 0, 0, time.UTC)

// A recorder notes the actions that are called.
type recorder struct {
	mu      sync.Mutex
	calls   []string
	atLogin bool
}

func (r *recorder) note(call string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, call)
}

func (r *recorder) take() (calls string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls, r.calls = strings.Join(r.calls, "; "), nil
	return calls
}

func (r *recorder) Refresh()                               { r.note("refresh") }
func (r *recorder) CountTools()                            { r.note("count tools") }
func (r *recorder) CheckNow(id string)                     { r.note("check " + id) }
func (r *recorder) SetAutomatic(id string, on bool)        { r.note(fmt.Sprintf("automatic %s %v", id, on)) }
func (r *recorder) SetMuted(id string, on bool)            { r.note(fmt.Sprintf("muted %s %v", id, on)) }
func (r *recorder) WatchProject(dir string, on bool)       { r.note(fmt.Sprintf("watch %s %v", dir, on)) }
func (r *recorder) WatchAllProjects(on bool)               { r.note(fmt.Sprint("watch all ", on)) }
func (r *recorder) SignIn(id string, _ func(string)) error { r.note("sign in " + id); return nil }
func (r *recorder) OpenConfig(path string) error           { r.note("open " + path); return nil }
func (r *recorder) OpenDetails(id string) error            { r.note("page#" + id); return nil }
func (r *recorder) EditSettings() error                    { r.note("settings"); return nil }
func (r *recorder) SetStartAtLogin(on bool) error          { r.note(fmt.Sprint("at login ", on)); return nil }
func (r *recorder) EndLeftover(int, time.Time) error       { r.note("end"); return nil }
func (r *recorder) Quit()                                  { r.note("quit") }

func (r *recorder) StartsAtLogin() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.atLogin
}

func (r *recorder) Snooze(until time.Time) {
	if until.IsZero() {
		r.note("resume")
	} else {
		r.note(fmt.Sprint("snooze ", time.Until(until)))
	}
}

func server(name string, state health.State, cause health.Cause) health.Server {
	return health.Server{
		Identity: health.Identity{
			ID: "dsh:" + name, Name: name, Label: name, Endpoint: "http://127.0.0.1:8000/mcp",
			Uses: []health.Use{{Client: "cursor", Source: "mcp.json"}},
		},
		Outcome: health.Unchecked(state, cause), Checkable: state != health.Off,
	}
}

func working(name string, tools int) health.Server {
	s := server(name, health.OK, "")
	s.ToolCount, s.At, s.Since, s.Handshake = &tools, now, now.Add(-time.Hour), 412*time.Millisecond
	return s
}

func refused(name string) health.Server {
	s := server(name, health.Dead, health.CauseRefused)
	s.Reason, s.At = s.Reason.Cause.With("127.0.0.1", 8000), now
	return s
}

func snapshotOf(servers ...health.Server) *health.Snapshot {
	return &health.Snapshot{Servers: servers, Loaded: true, RoundEnded: now, Language: "en"}
}

// everything has each kind of row.
func everything() *health.Snapshot {
	paused := server("paused", health.Skipped, health.CausePaused)
	paused.Paused = true
	s := snapshotOf(working("files", 14), server("tracker", health.Skipped, health.CauseSignIn), server("off", health.Off, ""),
		working("github", 26), refused("postgres"), paused, server("ignored", health.Skipped, health.CauseIgnored))
	s.CommentedOut = []health.CommentedOut{{ID: "mcp-metadata", File: "patch.yml"}}
	s.Projects = []health.Project{{Dir: "shop"}, {Dir: "blog", Watched: true}, {Dir: "pinned", Watched: true, Pinned: true}}
	s.EDT.Projects = []health.EDTProject{
		{Name: "Shop", Outcome: working("", 50).Outcome}, {Name: "Store", Outcome: health.Unchecked(health.Dead, health.CauseIDEClosed)},
	}
	return s
}

func labels(items []Item) (labels []string) {
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	return labels
}

func expectLabels(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func build(s *health.Snapshot) Menu { return Build(s, &recorder{}, now, false) }

// crowd has every kind of group, and count servers of which the last ones fail.
func crowd(count, failing int) *health.Snapshot {
	s := everything()
	s.Servers = []health.Server{server("far", health.Skipped, health.CauseOffline)}
	s.Problems = []health.Problem{{File: "mcp.json", Line: 7, Reason: health.Reason{Cause: health.CauseBadSettings}}}
	for i := range count {
		name := fmt.Sprintf("server-%03d", i)
		if i < count-failing {
			s.Servers = append(s.Servers, working(name, i))
		} else {
			s.Servers = append(s.Servers, refused(name))
		}
	}
	return s
}

// anyServers draws up to 60 servers in any states, from few enough names that two draws share most.
var anyServers = rapid.Custom(func(t *rapid.T) *health.Snapshot {
	s := snapshotOf()
	if rapid.Bool().Draw(t, "with groups") {
		s = crowd(0, 0)
	}
	kinds := rapid.SliceOfN(rapid.IntRange(0, 7), 1, 8).Draw(t, "kinds")
	for i := range rapid.IntRange(0, 60).Draw(t, "count") {
		name := fmt.Sprintf("server-%03d", i)
		old := refused(name)
		old.Old = true
		s.Servers = append(s.Servers, []health.Server{
			working(name, i), refused(name), old, server(name, health.Warn, health.CauseBadTool), server(name, health.Off, health.CauseDisabled),
			server(name, health.Skipped, health.CauseSignIn), server(name, health.Skipped, health.CausePending), working(name, 0),
		}[rapid.SampledFrom(kinds).Draw(t, "kind")])
	}
	return s
})

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed later.
	for name, value := range map[string]string{"rapid.seed": "1412", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
