// Package monitor keeps the servers checked, and publishes snapshots and events. One goroutine owns all of its
// state; slow work runs beside it and reports back.
package monitor

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
	"mcptray/internal/store"
)

// A Checker runs the checks.
type Checker interface {
	Server(context.Context, *roster.Server, runner.Memory) health.Outcome
}

// A Source reads the roster. Its methods are never called at the same time.
type Source interface {
	Load(context.Context, store.Choices) *roster.Roster
	// RereadEnvironment has the next Load ask for the user's environment again.
	RereadEnvironment()
}

// Config connects a Monitor to the world.
type Config struct {
	Source  Source
	Checker Checker
	Store   *store.Store
	Sensors Sensors
	// Clients is the watcher to which the Source gives its entries.
	Clients ClientWatcher
	// SignInDir changes whenever another process signs in or out.
	SignInDir string
	// AtLogin gives servers time to start before a failure is announced.
	AtLogin bool
	// CheapEnvironment says that reading it runs no login shell, so that it can follow every not-found and not only the first.
	CheapEnvironment bool
	// Emit gets every event about a configured server. It must not block.
	Emit func(health.Event)
}

// A Monitor keeps servers checked. Its methods are safe to call from any goroutine.
type Monitor struct {
	config Config
	tasks  chan func()
	done   chan struct{}
	latest atomic.Pointer[published]

	// The rest belongs to Run's goroutine.
	ctx       context.Context
	workers   sync.WaitGroup
	roster    *roster.Roster
	servers   []*tracked // in the order of the roster's All
	choices   store.Choices
	round     round
	loader    loader
	sensors   sensorState
	clients   clientState
	saver     saver
	publisher publisher
	broken    brokenConfigs
	departed  map[string]predecessor // by entry id

	handlers   map[store.RequestKind]func(name string) // replaced, never changed: polls read it
	paceWanted bool

	graceUntil   time.Time
	summaryUntil time.Time // the latest end of the wait for one summary at start; zero once it is over
}

// New gives a monitor whose first snapshot holds the last results, marked as old.
func New(config Config) *Monitor {
	m := &Monitor{config: config, tasks: make(chan func()), done: make(chan struct{}), choices: config.Store.Choices()}
	m.loader.stored, m.loader.storedTools = config.Store.Results(), config.Store.Tools()
	m.broken.told, m.departed = config.Store.Notices().BrokenConfigs, map[string]predecessor{}
	first := &health.Snapshot{Refreshing: true}
	m.clients.latest.Running = diagnose.Remembered(store.Lacking(m.loader.stored))
	for _, result := range m.loader.stored {
		result.Old = result.Checked()
		first.Servers = append(first.Servers, result.Server)
	}
	m.latest.Store(&published{snapshot: first, outdated: make(chan struct{})})
	return m
}

// Run monitors until ctx ends, and returns once every check has cleaned up after itself.
func (m *Monitor) Run(ctx context.Context) {
	m.ctx, m.summaryUntil = ctx, time.Now().Add(summaryWait)
	if m.config.AtLogin {
		m.graceUntil = time.Now().Add(schedule.Grace)
	}
	m.startSensors()
	m.workers.Go(func() { m.config.Clients.Run(ctx, m.lookAtClients) })
	m.serveRequests(m.config.Store.TakeRequests(servedBy(nil))) // before any stored result is trusted
	m.reload()
	ticker, timer := time.NewTicker(tick), time.NewTimer(time.Hour)
	defer ticker.Stop()
	defer timer.Stop()
	for {
		select {
		case task := <-m.tasks:
			task()
			m.drain()
		case <-timer.C:
		case <-ticker.C:
			if !m.sense() {
				continue
			}
		case <-ctx.Done():
			close(m.done)
			m.save()
			m.workers.Wait()
			return
		}
		timer.Reset(m.step(time.Now()))
	}
}

// drain runs the tasks that are already waiting, so that a burst costs one step.
func (m *Monitor) drain() {
	for range 256 {
		select {
		case task := <-m.tasks:
			task()
		default:
			return
		}
	}
}

// post runs a task on the monitor's goroutine, unless that has stopped.
func (m *Monitor) post(task func()) {
	select {
	case m.tasks <- task:
	case <-m.done:
	}
}

// A wakeUp finds the earliest of several future moments.
type wakeUp struct{ now, next time.Time }

func (a *wakeUp) wakeAt(at time.Time) {
	if at.After(a.now) && at.Before(a.next) {
		a.next = at
	}
}

// due reports whether a set moment has come, and otherwise arranges to wake for it.
func (a *wakeUp) due(at time.Time) bool {
	a.wakeAt(at)
	return !at.IsZero() && !at.After(a.now)
}

// step does whatever is due, and says how long nothing will be.
func (m *Monitor) step(now time.Time) time.Duration {
	plan := &wakeUp{now: now, next: now.Add(time.Hour)}
	if m.roster != nil {
		m.lookAgain(plan)
		m.rereadIfDue(plan)
		m.pace(now)
		m.followClients(plan)
		m.startDue(plan)
		m.endRound(now)
		m.updateHolds(plan)
		m.tellBrokenConfigs(plan)
		m.publish(plan)
	}
	return plan.next.Sub(now)
}
