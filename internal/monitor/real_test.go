package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/live"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/notify/rules"
	"mcptray/internal/store"
	"mcptray/internal/store/history"
	"mcptray/internal/testkit/mcptest"
)

// An app is a monitor with nothing faked, wired as the tray wires it.
type app struct {
	*Monitor
	history *history.History
	stop    func()

	mu     sync.Mutex
	titles []string
}

func startApp(t testing.TB, config string) *app {
	scratchHome(t)
	dir := t.TempDir()
	path := filepath.Join(dir, "mcp.json")
	state := store.Open(filepath.Join(dir, "state"))
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil || state.Lock() != nil {
		t.Fatal(err)
	}
	a, inspector := &app{history: history.Open(state)}, runner.New()
	inspector.KeepTools = true
	alerts := rules.NewDispatcher(store.User, a, state)
	a.Monitor = New(Config{
		Source: sourceOf(path, ""), Checker: inspector, Store: state, Sensors: RealSensors(), Clients: live.NewWatcher(clients.All()),
		Emit: func(event health.Event) {
			a.history.Consume(event)
			alerts.Consume(event)
		},
	})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { a.Run(ctx) })
	running.Go(func() { a.history.Run(ctx) })
	running.Go(func() { alerts.Run(ctx) })
	a.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		state.Close()
	})
	t.Cleanup(a.stop)
	return a
}

func (a *app) Deliver(_ context.Context, news health.Alert) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	title, _ := i18n.English.Alert(news)
	a.titles = append(a.titles, title)
	return nil
}

func (a *app) await(holds func(*health.Snapshot) bool) *health.Snapshot {
	for {
		snapshot, outdated := a.Snapshot()
		if holds(snapshot) {
			return snapshot
		}
		<-outdated
	}
}

func (a *app) awaitTitles(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	mcptest.Eventually(t, fmt.Sprint("the notifications ", want), func() bool {
		a.mu.Lock()
		defer a.mu.Unlock()
		got = slices.Clone(a.titles)
		return len(got) >= len(want)
	})
	if !slices.Equal(got, want) {
		t.Fatalf("notified %q, want %q", got, want)
	}
}

func TestRealServersEndToEnd(t *testing.T) {
	web, witness := mcptest.NewServer(t, nil), mcptest.NewWitness(t)
	a := startApp(t, fmt.Sprintf(`{"mcpServers": {"web": {"url": %q}, "files": {"command": %s, "env": {%q: "healthy", %q: %q}}}}`,
		web.URL, mcptest.Quote(mcptest.Command()), mcptest.BehaviourVariable, mcptest.WitnessVariable, witness.Address))
	first := a.await(func(s *health.Snapshot) bool { return !s.RoundEnded.IsZero() })
	if tally := first.Tally(); tally.Answering != 2 || *first.Servers[1].ToolCount != 3 {
		t.Fatalf("got %+v", first.Servers)
	}
	id := first.Servers[0].ID

	web.Stop()
	a.awaitTitles(t, "“web” is down")
	if snapshot, _ := a.Snapshot(); snapshot.Overall() != health.Dead || snapshot.Servers[0].Reason.Cause != health.CauseRefused {
		t.Errorf("got %+v", snapshot.Servers)
	}
	web.Start()
	a.awaitTitles(t, "“web” is down", "“web” works again")
	web.SetTools("[]")
	a.CheckNow(id)
	a.awaitTitles(t, "“web” is down", "“web” works again", "“web”: 3 → 0 tools")

	var states []health.State
	for _, transition := range a.history.Timelines([]string{id})[id].Transitions {
		states = append(states, transition.State)
	}
	if a.stop(); !slices.Equal(states, []health.State{health.OK, health.Dead, health.OK}) || web.OpenSessions() != 0 {
		t.Errorf("the history has %v; %d sessions are open", states, web.OpenSessions())
	}
	mcptest.Eventually(t, "the command has run once and ended", func() bool { return witness.Started() == 1 && witness.Alive() == 0 })
}

// BenchmarkThousandRounds shows whether anything grows. Run it with -benchtime 1x.
func BenchmarkThousandRounds(b *testing.B) {
	const servers, rounds, warmUpRounds = 20, 1000, 20
	var config []string
	for i := range servers {
		config = append(config, fmt.Sprintf("s%d=%s", i, forgetfulServer(b)))
	}
	a := startApp(b, configOf(config...))
	last := a.await(func(s *health.Snapshot) bool { return !s.RoundEnded.IsZero() })
	run := func(count int) {
		for range count {
			a.post(func() { // as if the interval had passed; Refresh would rest between rounds
				for _, t := range a.servers {
					a.advance(t, schedule.Begin{})
				}
			})
			last = a.await(func(s *health.Snapshot) bool { return !s.Refreshing && s.RoundEnded.After(last.RoundEnded) })
			if tally := last.Tally(); tally.Answering != servers {
				b.Fatalf("got %+v", tally)
			}
		}
	}
	run(warmUpRounds)
	before := footprint()
	for b.Loop() {
		run(rounds)
	}
	for unit, after := range footprint() {
		b.ReportMetric(before[unit], unit+"-before")
		b.ReportMetric(after, unit+"-after")
	}
}

// forgetfulServer keeps no list of requests, which would count as the monitor's heap.
func forgetfulServer(t testing.TB) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e := mcptest.Exchange{HTTP: r, W: w}
		_ = json.NewDecoder(r.Body).Decode(&e.Request)
		if reply := e.Healthy(mcptest.Tools(20)); reply != "" {
			e.JSON(reply)
		} else {
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/mcp"
}

// footprint takes the least of several samples, to leave out a write or a dial in flight.
func footprint() map[string]float64 {
	least := map[string]float64{}
	sample := func(unit string, value int) {
		if known, ok := least[unit]; !ok || float64(value) < known {
			least[unit] = float64(value)
		}
	}
	for range 5 {
		time.Sleep(300 * time.Millisecond)
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		sample("heap-KiB", int(memory.HeapAlloc>>10))
		sample("goroutines", runtime.NumGoroutine())
		if descriptors, err := os.ReadDir("/dev/fd"); err == nil {
			sample("descriptors", len(descriptors))
		}
	}
	return least
}
