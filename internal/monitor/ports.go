package monitor

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

const (
	localDialWait  = 500 * time.Millisecond
	remoteDialWait = 3 * time.Second
	remoteDials    = 32 // at a time
	// Servers that stop together may do so on both sides of a tick. A second look finds
	// the rest in time for the same notification.
	secondLookAfter = 700 * time.Millisecond
)

type portState int

const (
	portUnknown portState = iota
	portOpen
	portClosed
)

// portMemory is what is believed of a server's port.
type portMemory struct {
	state    portState
	dialled  portState // the last change that a dial reported
	disputes int       // times in a row that a check has overturned it
}

// learn keeps the state in step with what a real check has found. Behind some proxies a dial
// and a check always disagree; the dial's view is then kept, since each dial would otherwise look like a change.
func (p *portMemory) learn(outcome health.Outcome) {
	const mostDisputes = 2
	var found portState
	switch cause := outcome.Reason.Cause; {
	case cause == health.CauseRefused || cause == health.CauseIDEClosed:
		found = portClosed
	case outcome.Checked() && !outcome.State.Failing():
		found = portOpen
	default:
		return
	}
	if p.dialled == portUnknown || p.dialled == found {
		p.state, p.disputes = found, 0
	} else if found != p.state && p.disputes < mostDisputes {
		p.state = found
		p.disputes++
	}
}

// A watchedPort is one address, and the servers behind it.
type watchedPort struct {
	address  string
	loopback bool
	servers  []*tracked
}

func watchedPorts(servers []*tracked) (ports []watchedPort) {
	index := map[string]int{}
	for _, t := range servers {
		if !t.Checkable() || !t.Watchable() || t.Role == roster.EDTPort {
			continue
		}
		address, loopback := t.Port()
		if _, known := index[address]; !known {
			index[address] = len(ports)
			ports = append(ports, watchedPort{address: address, loopback: loopback})
		}
		ports[index[address]].servers = append(ports[index[address]].servers, t)
	}
	return ports
}

type probe struct {
	watchedPort
	expected, found portState
}

// pollPorts dials the loopback ports, or the others. A change is never a verdict: it
// only brings the next real check forward.
func (m *Monitor) pollPorts(loopback bool, changed func()) {
	busy := &m.sensors.pollingRemote
	if loopback {
		busy = &m.sensors.pollingLocal
	}
	var probes []probe
	for _, port := range m.sensors.ports {
		if first := slices.IndexFunc(port.servers, (*tracked).automatic); first >= 0 && port.loopback == loopback {
			expected := port.servers[first].port.state
			if slices.ContainsFunc(port.servers, func(t *tracked) bool { return t.automatic() && t.port.state != expected }) {
				expected = portUnknown
			}
			probes = append(probes, probe{watchedPort: port, expected: expected})
		}
	}
	if len(probes) == 0 {
		return
	}
	m.poll(busy, func() {
		m.dial(probes, loopback)
		probes = slices.DeleteFunc(probes, func(p probe) bool { return p.found == p.expected })
		if len(probes) > 0 {
			m.post(func() {
				if m.portsChanged(probes) {
					changed()
				}
			})
		}
	})
}

func (m *Monitor) lookAgain(plan *wakeUp) {
	if plan.due(m.sensors.secondLook) {
		m.sensors.secondLook = time.Time{}
		m.pollPorts(true, func() {})
	}
}

func (m *Monitor) dial(probes []probe, loopback bool) {
	one := func(p *probe, wait time.Duration) {
		ctx, cancel := context.WithTimeout(m.ctx, wait)
		defer cancel()
		p.found = portClosed
		if m.config.Sensors.PortOpen(ctx, p.address) {
			p.found = portOpen
		}
	}
	var dialling sync.WaitGroup
	slots := make(chan struct{}, remoteDials)
	for i := range probes {
		if loopback { // these answer at once, and a goroutine for each would cost more than the dial
			one(&probes[i], localDialWait)
			continue
		}
		slots <- struct{}{}
		dialling.Go(func() {
			one(&probes[i], remoteDialWait)
			<-slots
		})
	}
	dialling.Wait()
}

func (m *Monitor) portsChanged(probes []probe) (checking bool) {
	for _, p := range probes {
		for _, t := range p.servers {
			if t.automatic() && t.port.state != p.found && t.port.state != portUnknown {
				checking = true
				m.advance(t, schedule.Hint{WarmUp: p.found == portOpen})
			}
			t.port.state, t.port.dialled = p.found, p.found
		}
	}
	return checking
}
