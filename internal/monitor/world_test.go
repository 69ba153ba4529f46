package monitor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/notify/rules"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/network"
	"mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	mcptest.ServeIfChild()
	os.Exit(m.Run())
}

const interval = settings.DefaultInterval

// A fake is how a server answers. The zero value works at once.
type fake struct {
	outcome health.Outcome
	takes   time.Duration
	cleanUp time.Duration // after a cancelled check
	program uint64        // the stamp of its files
	closed  bool          // to a dial
}

func failure(state health.State, cause health.Cause) fake {
	return fake{outcome: health.Unchecked(state, cause)}
}

var (
	working  = fake{}
	stopped  = fake{outcome: health.Unchecked(health.Dead, health.CauseRefused), closed: true}
	crashing = failure(health.Dead, health.CauseExited)
)

// The fakes' addresses are only names: nothing dials them.
func local(name string) spec.Entry  { return at(name, "http://"+name+".localhost/mcp") }
func remote(name string) spec.Entry { return at(name, "http://"+name+".invalid/mcp") }

func at(name, url string) spec.Entry {
	return spec.Entry{Name: name, Client: "cursor", Launch: spec.Launch{Transport: health.HTTP, URL: url}}
}

func command(name string) spec.Entry {
	return spec.Entry{Name: name, Client: "cursor", Launch: spec.Launch{Transport: health.Stdio, Command: name}}
}

func idOf(name string) string { return local(name).ID() }

// A world is everything around a monitor, on the clock of a synctest bubble.
type world struct {
	*Monitor
	t          *testing.T
	dir        string
	store      *store.Store
	atLogin    bool
	dispatcher *rules.Dispatcher
	stop       func()
	// load replaces the entries and settings below.
	load func(context.Context, store.Choices) *roster.Roster

	cheapEnvironment bool

	mu            sync.Mutex
	entries       []spec.Entry
	problems      []health.Problem
	settings      settings.Settings
	plan          edt.Plan
	fakes         map[string]fake
	network       network.State
	slept         time.Duration
	checks        map[string]int
	dials         map[string][]time.Time
	states        map[string]health.State
	rereads       int
	downloads     int // the checks that were allowed to
	deliveryError error
	alerts        []string
	lastBody      string
	recorded      []string
	revisions     int
	searches      int // for a command's files
	clients       fakeClients
}

func simulate(t *testing.T, entries []spec.Entry, story func(*world)) {
	t.Helper()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, dir: dir, entries: entries, stop: func() {}, states: map[string]health.State{}}
		w.fakes, w.checks, w.dials = map[string]fake{}, map[string]int{}, map[string][]time.Time{}
		w.clients.wake = make(chan struct{}, 1)
		defer func() { w.stop() }()
		story(w)
	})
}

func (w *world) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) write(name, content string) {
	w.t.Helper()
	if err := os.WriteFile(w.path(name), []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// create makes a monitor in the place of the running one, as a new process would.
func (w *world) create() {
	w.stop()
	w.store = store.Open(w.path("state"))
	if err := w.store.Lock(); err != nil {
		w.t.Fatal(err)
	}
	if w.load == nil {
		w.load = w.build
	}
	w.dispatcher = rules.NewDispatcher(store.User, w, w.store)
	w.Monitor = New(Config{
		Source: w, Checker: fakeChecker{w}, Store: w.store, Sensors: w.fakeSensors(), SignInDir: w.path("signins"), AtLogin: w.atLogin,
		CheapEnvironment: w.cheapEnvironment, Clients: fakeWatcher{w},
		Emit: func(event health.Event) {
			w.dispatcher.Consume(event)
			w.locked(func() { w.record(event) })
		},
	})
}

// record notes, as the history would, each check and each change of an entry's state.
func (w *world) record(event health.Event) {
	if event.Kind == health.Noticed || event.Server.Waiting() {
		return
	}
	for _, use := range event.Server.Uses {
		state := event.Server.VerdictOf(use.ID).State
		if event.Kind == health.Checked || event.Kind == health.Removed || w.states[use.ID] != state {
			w.recorded = append(w.recorded, use.ID+"="+string(state))
		}
		w.states[use.ID] = state
	}
}

func (w *world) Load(ctx context.Context, choices store.Choices) *roster.Roster {
	return w.load(ctx, choices)
}

func (w *world) RereadEnvironment() { w.locked(func() { w.rereads++ }) }

func (w *world) Deliver(_ context.Context, alert health.Alert) (err error) {
	title, body := i18n.English.Alert(alert)
	w.locked(func() {
		err = w.deliveryError
		if err == nil {
			w.alerts, w.lastBody = append(w.alerts, title), body
		}
	})
	return err
}

func (w *world) run() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx) })
	running.Go(func() { w.dispatcher.Run(ctx) })
	w.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		w.store.Close()
	})
	w.pass(100 * time.Millisecond)
}

func (w *world) start() {
	w.create()
	w.run()
}

func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) build(_ context.Context, choices store.Choices) *roster.Roster {
	w.mu.Lock()
	defer w.mu.Unlock()
	inventory := spec.Inventory{Entries: w.entries, Problems: w.problems, Consulted: []string{w.path("config")}}
	built := roster.Build(inventory, w.settings, choices)
	built.AddEDT(w.plan, choices)
	return built
}

// edit changes the entries or settings, and gives the monitor the 3 s that it has to notice.
func (w *world) edit(change func()) {
	w.locked(change)
	w.revisions++
	w.write("config", strings.Repeat("x", w.revisions))
	w.pass(3 * time.Second)
}

func (w *world) set(name string, f fake) { w.locked(func() { w.fakes[name] = f }) }

func (w *world) fakeSensors() Sensors {
	return Sensors{
		PortOpen: func(_ context.Context, address string) (open bool) {
			name, _, _ := strings.Cut(address, ".")
			w.locked(func() { open, w.dials[name] = !w.fakes[name].closed, append(w.dials[name], time.Now()) })
			return open
		},
		Network: func() (state network.State) {
			w.locked(func() { state = w.network })
			return state
		},
		ProgramFiles: func(server *roster.Server) []string {
			w.locked(func() { w.searches++ })
			return []string{server.Name}
		},
		Stamp: func(paths []string) (stamp uint64) {
			for _, path := range paths {
				w.locked(func() { stamp += w.fakes[path].program })
			}
			return stamp
		},
		WallClock: func() (now time.Time) {
			w.locked(func() { now = time.Now().Add(w.slept) })
			return now
		},
	}
}

type fakeChecker struct{ *world }

func (i fakeChecker) Server(ctx context.Context, server *roster.Server, memory runner.Memory) health.Outcome {
	var f fake
	i.locked(func() {
		f = i.fakes[server.Name]
		i.checks[server.Name]++
		if !memory.FromCache {
			i.downloads++
		}
	})
	select {
	case <-time.After(f.takes):
	case <-ctx.Done():
		time.Sleep(f.cleanUp)
		return health.Unchecked(health.Skipped, health.CauseCancelled)
	}
	f.outcome.At, f.outcome.State = i.fakeSensors().WallClock(), cmp.Or(f.outcome.State, health.OK)
	address, loopback := server.Port()
	if address != "" && !loopback && i.fakeSensors().Network().Offline {
		seen := diagnose.Check{Result: check.Result{Failure: f.outcome.Reason}, Offline: true}
		f.outcome.Verdict = diagnose.Entry(server.Entries[0], diagnose.Facts{Check: &seen})
	}
	return f.outcome
}

func (w *world) snapshot() *health.Snapshot {
	snapshot, _ := w.Snapshot()
	return snapshot
}

func (w *world) server(name string) health.Server {
	w.t.Helper()
	servers := w.snapshot().Servers
	i := slices.IndexFunc(servers, func(s health.Server) bool { return s.Name == name })
	if i < 0 {
		w.t.Fatalf("no server is named %s", name)
	}
	return servers[i]
}

// shows compares every row: its name, its state or, if skipped, its cause, and "old".
func (w *world) shows(want string) {
	w.t.Helper()
	var rows []string
	for _, server := range w.snapshot().Servers {
		row := server.Name + " " + string(server.State)
		if server.State == health.Skipped {
			row = server.Name + " " + string(server.Reason.Cause)
		}
		if server.Old {
			row += " old"
		}
		rows = append(rows, row)
	}
	if got := strings.Join(rows, ", "); got != want {
		w.t.Fatalf("shows %q, want %q", got, want)
	}
}

// notified compares the titles of the notifications since the last call.
func (w *world) notified(want ...string) {
	w.t.Helper()
	var got []string
	if w.locked(func() { got, w.alerts = w.alerts, nil }); !slices.Equal(got, want) {
		w.t.Fatalf("notified %q, want %q", got, want)
	}
}

// checked compares the number of a server's checks since the last call.
func (w *world) checked(name string, want int) {
	w.t.Helper()
	if got := w.takeChecks(name); got != want {
		w.t.Fatalf("%s was checked %d times, want %d", name, got, want)
	}
}

func (w *world) takeChecks(name string) (count int) {
	w.locked(func() { count, w.checks[name] = w.checks[name], 0 })
	return count
}

func (w *world) takeDials(name string) (times []time.Time) {
	w.locked(func() { times, w.dials[name] = w.dials[name], nil })
	return times
}

func (w *world) takeRecords() (records []string) {
	w.locked(func() { records, w.recorded = w.recorded, nil })
	return records
}
