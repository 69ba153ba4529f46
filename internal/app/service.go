package app

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor"
	"mcptray/internal/notify/rules"
	"mcptray/internal/output"
	"mcptray/internal/store"
	"mcptray/internal/store/history"
	"mcptray/internal/sys/build"
	"mcptray/internal/sys/network"
	"mcptray/internal/sys/process"
	"mcptray/internal/web"
	"mcptray/internal/web/metrics"
)

// A service is the running monitor with its history, alerts, log and web server: all that the tray and watch have in common.
type service struct {
	*monitor.Monitor
	workspace *Workspace
	user      audience
	actions   *actions
	web       *web.Server
	snapshots *snapshots

	ctx  context.Context
	quit context.CancelFunc
	// stop returns once every check has ended and the history is written.
	stop func()
}

// An audience is how a service reaches the user at this machine.
type audience struct {
	announce func(context.Context, i18n.Language, health.Alert) error
	// listening gets lines that give the addresses just taken.
	listening func(addresses string)
	// trouble tells of a failure of mcptray's own. It must not block for long.
	trouble func(detail, hint string)
}

func (w *Workspace) startService(ctx context.Context, user audience) *service {
	s := &service{workspace: w, user: user, snapshots: newSnapshots(w.language)}
	w.store.OnProblems = s.snapshots.signal
	s.ctx, s.quit = context.WithCancel(ctx)
	s.actions = &actions{service: s}
	w.store.Reserve()
	logged := &output.Feed{Terminal: output.Terminal{Out: openLog(w.store)}}
	past, alerts := history.Open(w.store), rules.NewDispatcher(store.User, userDestination{s}, w.store)
	remote, source := s.newRemoteAlerts()
	s.Monitor = w.newMonitor(source, func(event health.Event) {
		past.Consume(event)
		alerts.Consume(event)
		remote.Consume(event)
	})
	s.snapshots.monitor = s.Monitor.Snapshot
	s.snapshots.problems = func() []health.Problem { return append(w.store.Problems(), remote.Problems()...) }
	s.snapshots.update()
	s.web = web.New(web.Config{Snapshot: s.Snapshot, Actions: s.actions, Timelines: past.Timelines})

	// The consumers outlive the monitor, to store the last of what it gives them.
	consuming, endConsumers := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { s.snapshots.run(s.ctx) })
	running.Go(func() { past.Run(consuming) })
	running.Go(func() { alerts.Run(consuming) })
	running.Go(func() {
		defer remote.stop()
		defer endConsumers()
		s.Run(s.ctx)
	})
	status := store.Status{Settings: w.settingsPath, Version: build.Version(), Started: time.Now()}
	running.Go(func() { w.store.PublishStatus(s.ctx, status, s.Snapshot) })
	s.serveRequests()
	running.Go(func() {
		scraped := &metrics.Server{Snapshot: s.Snapshot}
		defer scraped.Close()
		defer s.web.Close()
		pagePort, metricsPort, tidy := s.pageListener(), s.metricsListener(scraped), keepIdleCheap()
		s.follow(func(snapshot *health.Snapshot) {
			pagePort.follow(snapshot.Listen)
			metricsPort.follow(snapshot.MetricsListen)
			logged.Show(snapshot, time.Now())
			tidy()
		})
	})
	s.stop = sync.OnceFunc(func() {
		s.quit()
		running.Wait()
		w.store.Close()
	})
	return s
}

func (w *Workspace) newMonitor(source monitor.Source, emit func(health.Event)) *monitor.Monitor {
	w.checker.KeepTools = true
	w.checker.Offline = func() bool { return network.Look().Offline }
	config := monitor.Config{
		Source: source, Checker: w.checker, Store: w.store, AtLogin: w.options.AtLogin, Emit: emit,
		Sensors: monitor.RealSensors(), Clients: w.running,
		CheapEnvironment: runtime.GOOS == "windows",
	}
	if w.signIns != nil {
		config.SignInDir = w.signIns.MarksDir()
	}
	return monitor.New(config)
}

// A userDestination hands alerts to the audience, in the language of the moment.
type userDestination struct{ *service }

func (u userDestination) Deliver(ctx context.Context, alert health.Alert) error {
	return u.user.announce(ctx, u.language(), alert)
}

// Snapshot is what every surface shows, with a channel that closes when there is a newer one.
func (s *service) Snapshot() (*health.Snapshot, <-chan struct{}) { return s.snapshots.latest() }

func (s *service) language() i18n.Language {
	snapshot, _ := s.Snapshot()
	return i18n.Choose(snapshot.Language)
}

// follow calls see with the latest snapshot, and again for each newer one, until the service ends.
func (s *service) follow(see func(*health.Snapshot)) {
	for s.ctx.Err() == nil {
		snapshot, outdated := s.Snapshot()
		see(snapshot)
		select {
		case <-outdated:
		case <-s.ctx.Done():
		}
	}
}

// keepIdleCheap trades a little speed during a round for less cost between rounds, which
// is most of the time. With one processor, no second thread wakes and spins at each tick.
// Memory is released once the menu and the history have finished with a change.
func keepIdleCheap() (changed func()) {
	const settle = 3 * time.Second
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(50)
	release := time.AfterFunc(settle, func() {
		debug.FreeOSMemory()
		process.ReleaseOwnCode()
	})
	return func() { release.Reset(settle) }
}
