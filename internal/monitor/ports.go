package monitor

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

const (
	localDialWait  = 500 * time.Millisecond
	remoteDialWait = 3 * time.Second
	remoteDials    = 32 // at a time
)

type portState int

const (
	portUnknown portState = iota
	portOpen
	portClosed
)

// learn keeps the state in step with what a real check has found.
func (p *portState) learn(outcome status.Outcome) {
	if outcome.Reason.Cause == check.CauseRefused || outcome.Reason.Cause == status.CauseIDEClosed {
		*p = portClosed
	} else if !outcome.State.Failing() && outcome.Checked() {
		*p = portOpen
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
		if !t.Checkable() || !t.Watchable() {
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
func (m *Monitor) pollPorts(loopback bool, busy *atomic.Bool) {
	var probes []probe
	for _, port := range m.senses.ports {
		if first := slices.IndexFunc(port.servers, (*tracked).automatic); first >= 0 && port.loopback == loopback {
			expected := port.servers[first].port
			if slices.ContainsFunc(port.servers, func(t *tracked) bool { return t.automatic() && t.port != expected }) {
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
		if probes = slices.DeleteFunc(probes, func(p probe) bool { return p.found == p.expected }); len(probes) > 0 {
			m.post(func() { portsChanged(probes) })
		}
	})
}

func (m *Monitor) dial(probes []probe, loopback bool) {
	one := func(p *probe, wait time.Duration) {
		ctx, cancel := context.WithTimeout(m.ctx, wait)
		defer cancel()
		if p.found = portClosed; m.config.Senses.PortOpen(ctx, p.address) {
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

func portsChanged(probes []probe) {
	for _, p := range probes {
		for _, t := range p.servers {
			if t.automatic() && t.port != p.found && t.port != portUnknown {
				t.checkAt(time.Now())
				if p.found == portOpen {
					t.retries = warmUp
				}
			}
			t.port = p.found
		}
	}
}
