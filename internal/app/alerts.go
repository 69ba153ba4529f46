package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor"
	"mcptray/internal/notify/remote"
	"mcptray/internal/notify/rules"
	"mcptray/internal/output"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
)

// takeOverPoll is how often a second monitor looks whether it is to send the alerts.
const takeOverPoll = 2 * time.Second

// remoteAlerts keeps a dispatcher running for each destination that the settings name. Of the monitors that share a settings
// file, only one does so: the writer of the main store if it is among them, and otherwise the first to take the ledgers' lock.
type remoteAlerts struct {
	main, ledgers *store.Store
	settingsPath  string
	recheck       func(id string)
	onProblems    func()
	tellWaiting   func()

	updating  sync.Mutex
	wanted    []*remote.Destination
	isPartial bool // the settings have a fault, so wanted may lack some
	poll      *time.Timer

	mu      sync.Mutex
	running []*runningDestination   // changed only with both locks
	latest  map[string]health.Event // by row, for a destination that is started later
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
	a := &remoteAlerts{
		main: w.store, ledgers: w.store.ForAlerts(w.settingsPath), settingsPath: w.settingsPath, latest: map[string]health.Event{},
		recheck: func(id string) { s.CheckNow(id) }, onProblems: s.snapshots.signal,
		tellWaiting: sync.OnceFunc(func() { output.Complain(w.Say(i18n.DestinationOtherSends)) }),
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
	a.updating.Lock()
	defer a.updating.Unlock()
	a.wanted = destinationsIn(loaded.Settings)
	a.isPartial = slices.ContainsFunc(loaded.Base.Problems, func(p health.Problem) bool { return p.File == a.settingsPath })
	a.updateLocked()
}

// stop returns once the ledgers are written, and leaves them to another monitor.
func (a *remoteAlerts) stop() {
	a.updating.Lock()
	defer a.updating.Unlock()
	a.wanted, a.isPartial = nil, true
	a.updateLocked()
}

// updateLocked sends or waits, whichever is this monitor's part now. The main one polls only while it waits.
func (a *remoteAlerts) updateLocked() {
	sends := len(a.wanted) > 0 && !a.mainIsOther() && a.ledgers.Lock() == nil
	if sends {
		a.switchTo(a.wanted)
	} else {
		a.switchTo(nil)
	}
	if !a.isPartial && (sends || len(a.wanted) == 0) { // a typo in the settings must not cost a destination what waits for it
		a.ledgers.KeepLedgers(keysOf(a.wanted))
	}
	if !sends {
		a.ledgers.Close()
	}
	if a.poll != nil {
		a.poll.Stop()
	}
	if len(a.wanted) == 0 || sends && a.main.IsWriter() {
		return
	}
	if !sends && !a.main.IsWriter() {
		a.tellWaiting()
	}
	a.poll = time.AfterFunc(takeOverPoll, func() {
		a.updating.Lock()
		defer a.updating.Unlock()
		a.updateLocked()
	})
}

// mainIsOther reports whether another monitor with these settings writes the main store.
func (a *remoteAlerts) mainIsOther() bool {
	if a.main.IsWriter() {
		return false
	}
	other, running := a.main.Status()
	return running && other.Settings == a.settingsPath
}

func destinationsIn(set settings.Settings) []*remote.Destination {
	var specs []remote.Spec
	for _, alert := range set.Alerts {
		specs = append(specs, remote.Spec{Kind: string(alert.Kind), Words: alert.Words, After: alert.After, Line: alert.Line})
	}
	return remote.All(specs, i18n.Choose(set.Language), settings.Expand)
}

func keysOf(destinations []*remote.Destination) (keys []string) {
	for _, d := range destinations {
		keys = append(keys, d.Key)
	}
	return keys
}

func (a *remoteAlerts) switchTo(wanted []*remote.Destination) {
	before := a.Problems()
	var kept []*runningDestination
	for _, r := range a.running {
		if slices.ContainsFunc(wanted, r.SameAs) {
			kept = append(kept, r)
		} else {
			r.stop()
		}
	}
	a.mu.Lock()
	a.running = nil
	for _, d := range wanted {
		if i := slices.IndexFunc(kept, func(r *runningDestination) bool { return r.Key == d.Key }); i >= 0 {
			kept[i].line = d.Line
			a.running = append(a.running, kept[i])
		} else {
			a.running = append(a.running, a.startLocked(d))
		}
	}
	a.mu.Unlock()
	if !slices.Equal(before, a.Problems()) {
		a.onProblems()
	}
}

func (a *remoteAlerts) startLocked(d *remote.Destination) *runningDestination {
	ctx, cancel := context.WithCancel(context.Background())
	var ended sync.WaitGroup
	r := &runningDestination{Destination: d, line: d.Line, stop: func() { cancel(); ended.Wait() }}
	r.dispatcher = rules.NewRemoteDispatcher(d.Key, d, a.ledgers, rules.Remote{After: d.After, Recheck: a.recheck, Report: func(err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if failure, _ := errors.AsType[health.Reason](err); failure != r.failure {
			r.failure = failure
			a.onProblems()
		}
	}})
	for event := range maps.Values(a.latest) {
		r.dispatcher.Consume(event)
	}
	ended.Go(func() { r.dispatcher.Run(ctx) })
	return r
}

// Problems lists the destinations that cannot be reached, and what is wrong with the file of their ledgers.
func (a *remoteAlerts) Problems() (problems []health.Problem) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.running {
		if reason := cmp.Or(r.Fault, r.failure); !reason.IsZero() {
			problems = append(problems, health.Problem{File: a.settingsPath, Line: r.line, Reason: reason})
		}
	}
	return append(problems, a.ledgers.Problems()...)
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

	destinations := destinationsIn(loaded.Settings)
	if len(destinations) == 0 && !test.BadSettings {
		output.Complain(w.Say(i18n.DestinationNone, "file", i18n.Path(w.settingsPath)))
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
