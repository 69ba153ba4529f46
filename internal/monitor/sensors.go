package monitor

import (
	"context"
	"sync/atomic"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
	"mcptray/internal/sys/filewatch"
	"mcptray/internal/sys/network"
)

const (
	// tick is shared by everything that is polled: waking once for all costs a
	// fraction of waking for each.
	tick          = 2 * time.Second
	remoteTicks   = 7 // ports on other hosts
	networkTicks  = 3
	programTicks  = 10
	searchTicks   = 15 * programTicks // for a program that now comes earlier on the PATH
	sleepGap      = 20 * time.Second  // between ticks, by the wall clock
	settleOnWrite = 150 * time.Millisecond
)

// Sensors are the monitor's cheap ways of noticing that a check is due.
type Sensors struct {
	// PortOpen connects and closes at once.
	PortOpen func(ctx context.Context, address string) bool
	Network  func() network.State
	// ProgramFiles searches for a command's files, and Stamp changes when files do.
	ProgramFiles func(*roster.Server) []string
	Stamp        func(paths []string) uint64
	// WallClock runs on during sleep, unlike the clock of timers.
	WallClock func() time.Time
}

// RealSensors look at this machine, and at those clients on it.
func RealSensors() Sensors {
	return Sensors{
		Network:      network.Look,
		ProgramFiles: (*roster.Server).ProgramFiles,
		Stamp:        roster.Stamp,
		WallClock:    func() time.Time { return time.Now().Round(0) },
		PortOpen: func(ctx context.Context, address string) bool {
			connection, err := check.Dial(ctx, "tcp", address)
			if err == nil {
				_ = connection.Close()
			}
			return err == nil
		},
	}
}

type sensorState struct {
	ticks      int
	lastTick   time.Time
	files      filewatch.Watcher
	signIns    filewatch.Stamp
	network    network.State
	ports      []watchedPort
	secondLook time.Time // at the loopback ports; zero if none is wanted
	// Each of these is set while its poll is out, so that a slow one is not piled upon.
	pollingFiles, pollingPrograms, pollingLocal, pollingRemote atomic.Bool
}

func (m *Monitor) startSensors() {
	m.sensors.network, m.sensors.lastTick = m.config.Sensors.Network(), m.config.Sensors.WallClock()
	m.sensors.signIns = filewatch.StampOf(m.config.SignInDir)
}

func (m *Monitor) hasSlept() bool {
	return m.config.Sensors.WallClock().Sub(m.sensors.lastTick) > sleepGap
}

// sense runs on every tick, and reports whether it has given the monitor work. The polls
// report only if they have found something.
func (m *Monitor) sense() (work bool) {
	woke := m.hasSlept()
	m.sensors.lastTick = m.config.Sensors.WallClock()
	m.sensors.ticks++
	if m.roster == nil {
		return false
	}
	if woke {
		m.wake()
	}
	m.config.Clients.Poll()
	m.pollFiles(m.sensors.ticks%networkTicks == 0)
	if m.sensors.ticks%programTicks == 0 {
		m.pollPrograms(m.sensors.ticks%searchTicks == 0)
	}
	if !m.roster.Settings.NoPortWatch {
		m.pollPorts(true, func() { m.sensors.secondLook = time.Now().Add(secondLookAfter) })
		if m.sensors.ticks%remoteTicks == 0 {
			m.pollPorts(false, func() {})
		}
	}
	return m.publisher.dirty
}

func (m *Monitor) poll(busy *atomic.Bool, work func()) {
	if busy.CompareAndSwap(false, true) {
		m.workers.Go(func() {
			defer busy.Store(false)
			work()
		})
	}
}

func (m *Monitor) pollFiles(andNetwork bool) {
	signIns, known, loading, served := m.sensors.signIns, m.sensors.network, m.loader.running, servedBy(m.handlers)
	m.poll(&m.sensors.pollingFiles, func() {
		if andNetwork {
			if state := m.config.Sensors.Network(); state != known {
				m.post(func() { m.networkChanged(state) })
			}
		}
		if requests := m.config.Store.TakeRequests(served); len(requests) > 0 {
			m.post(func() { m.serveRequests(requests) })
		}
		if current := filewatch.StampOf(m.config.SignInDir); current != signIns {
			m.post(func() { m.signInsChanged(current) })
		}
		if !loading && m.sensors.files.Poll(time.Now()) {
			time.Sleep(settleOnWrite) // an editor may have emptied the file and not yet filled it
			m.post(m.reload)
		}
	})
}

// wake marks the results as old, but for fresh ones of commands, and starts over as if the user had just logged in.
func (m *Monitor) wake() {
	m.graceUntil, m.publisher.dirty = time.Now().Add(schedule.Grace), true
	var current []*tracked
	for _, t := range m.servers {
		if !t.shown.old && !t.schedule.Running() && !t.schedule.Confirming() {
			current = append(current, t)
		}
		t.abandon()
		m.advance(t, schedule.Woke{})
		if t.automatic() {
			t.shown.old = t.shown.Checked()
		} else { // no check will tell the history that it is as it was before the sleep
			m.show(t, t.Unchecked(t.pause), health.Updated)
		}
	}
	m.trustFresh(current)
}

func (m *Monitor) networkChanged(state network.State) {
	m.sensors.network = state
	for _, t := range m.servers {
		address, loopback := t.Port()
		remote := address != "" && !loopback
		failing := t.shown.State.Failing() && t.Role == roster.Configured
		if t.automatic() && (remote || failing) {
			m.advance(t, schedule.Hint{After: schedule.AfterWake, WarmUp: t.Target.Transport != health.Stdio})
		}
	}
}

func (m *Monitor) signInsChanged(current filewatch.Stamp) {
	m.sensors.signIns = current
	for _, t := range m.servers {
		if t.automatic() && (t.shown.HangsOnSignIn() || t.shown.SignedIn) {
			m.advance(t, schedule.Hint{})
		}
	}
}
