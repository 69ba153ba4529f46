package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor"
	"mcptray/internal/notify/remote"
	"mcptray/internal/notify/rules"
	"mcptray/internal/output"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// remoteAlerts keeps a dispatcher running for each destination that the settings name.
type remoteAlerts struct {
	store        *store.Store
	settingsPath string
	recheck      func(id string)
	onProblems   func()

	mu      sync.Mutex
	running []*runningDestination   // changed only by follow and stopAllBut, which never run at the same time
	latest  map[string]health.Event // by row, for a destination that is added later
}

type runningDestination struct {
	*remote.Destination
	dispatcher *rules.Dispatcher
	// stop returns once its ledger is written.
	stop func()

	line    int // an edit above it moves it
	failure health.Reason
}

// newRemoteAlerts also gives the source for the monitor, through which they learn of each edit of the settings.
func (s *service) newRemoteAlerts() (*remoteAlerts, monitor.Source) {
	w := s.workspace
	a := &remoteAlerts{store: w.store, settingsPath: w.settingsPath, onProblems: s.snapshots.signal, latest: map[string]health.Event{}}
	a.recheck = func(id string) { s.CheckNow(id) }
	// A second monitor with the same settings would send everything twice.
	if other, running := w.store.Status(); running && other.Settings == w.settingsPath {
		tell := sync.OnceFunc(func() { output.Complain(w.Say(i18n.OtherSendsAlerts)) })
		return a, followedSource{w.source, func(loaded *roster.Roster) {
			if len(loaded.Settings.Alerts) > 0 {
				tell()
			}
		}}
	}
	return a, followedSource{w.source, a.follow}
}

// A followedSource shows each roster to a follower before the monitor gets it.
type followedSource struct {
	monitor.Source
	follow func(*roster.Roster)
}

func (f followedSource) Load(ctx context.Context, choices store.Choices) *roster.Roster {
	loaded := f.Source.Load(ctx, choices)
	f.follow(loaded)
	return loaded
}

// Consume takes an event, and never blocks.
func (a *remoteAlerts) Consume(event health.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, d := range a.running {
		d.dispatcher.Consume(event)
	}
	if event.Kind == health.Noticed {
		return
	}
	for _, use := range event.Server.Uses {
		delete(a.latest, use.ID)
	}
	if event.Kind != health.Removed {
		a.latest[event.Server.ID] = event
	}
}

// follow switches to the destinations of a roster. Those that are unchanged carry on undisturbed.
func (a *remoteAlerts) follow(loaded *roster.Roster) {
	wanted := remote.All(loaded.Settings)
	a.stopAllBut(wanted)
	var keys []string
	for _, d := range wanted {
		keys = append(keys, d.Key)
		if !slices.ContainsFunc(a.running, func(r *runningDestination) bool { return r.Key == d.Key }) {
			a.start(d)
		}
	}
	// A slip in the settings must not cost a destination what waits for it.
	if !slices.ContainsFunc(loaded.Base.Problems, func(p health.Problem) bool { return p.File == a.settingsPath }) {
		a.store.KeepLedgers(keys)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.running {
		r.line = wanted[slices.Index(keys, r.Key)].Line
	}
	a.onProblems()
}

func (a *remoteAlerts) stopAllBut(wanted []*remote.Destination) {
	var kept []*runningDestination
	for _, r := range a.running {
		if slices.ContainsFunc(wanted, r.SameAs) {
			kept = append(kept, r)
		} else {
			r.stop()
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = kept
}

func (a *remoteAlerts) start(d *remote.Destination) {
	ctx, cancel := context.WithCancel(context.Background())
	var ended sync.WaitGroup
	r := &runningDestination{Destination: d, line: d.Line, stop: func() { cancel(); ended.Wait() }}
	r.dispatcher = rules.NewRemoteDispatcher(d.Key, d, a.store, rules.Remote{After: d.After, Recheck: a.recheck, Report: func(err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if failure, _ := errors.AsType[health.Reason](err); failure != r.failure {
			r.failure = failure
			a.onProblems()
		}
	}})
	a.mu.Lock()
	defer a.mu.Unlock()
	for event := range maps.Values(a.latest) {
		r.dispatcher.Consume(event)
	}
	a.running = append(a.running, r)
	ended.Go(func() { r.dispatcher.Run(ctx) })
}

// Problems lists the destinations that cannot be reached.
func (a *remoteAlerts) Problems() (problems []health.Problem) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.running {
		if reason := cmp.Or(r.Fault, r.failure); !reason.IsZero() {
			problems = append(problems, health.Problem{File: a.settingsPath, Line: r.line, Reason: reason})
		}
	}
	return problems
}

// An AlertTest is what came of testing the destinations.
type AlertTest struct {
	Sent, Failed int
	BadSettings  bool
}

// TestAlerts sends a test event to each destination, and prints what became of it.
func (w *Workspace) TestAlerts(ctx context.Context) (test AlertTest) {
	loaded := w.source.Load(ctx, w.store.Choices()) // with the variables that the monitor would have
	problems := slices.DeleteFunc(slices.Clone(loaded.Base.Problems), func(p health.Problem) bool { return p.File != w.settingsPath })
	w.Terminal(os.Stderr).Problems(&health.Snapshot{Problems: problems})
	test.BadSettings = len(problems) > 0

	destinations := remote.All(loaded.Settings)
	if len(destinations) == 0 && !test.BadSettings {
		output.Complain(w.Say(i18n.NoDestinations, "file", i18n.Path(w.settingsPath)))
	}
	results := make([]chan error, len(destinations))
	for i, d := range destinations {
		results[i] = make(chan error, 1)
		go func() { results[i] <- d.Deliver(ctx, nil) }()
	}
	for i, d := range destinations {
		failure, failed := errors.AsType[health.Reason](<-results[i])
		w.Terminal(os.Stdout).Delivery(d.Label, d.Line, failure)
		if failed {
			test.Failed++
		} else {
			test.Sent++
		}
	}
	return test
}
