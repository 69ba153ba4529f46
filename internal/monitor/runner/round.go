package runner

import (
	"context"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/roster"
)

// A Round is one pass over a roster, for a command that then ends.
type Round struct {
	// Pause gives the reason to leave a server alone, if any.
	Pause func(*roster.Server) health.Reason
	// Progress is called once for each configured server that is checked, from any goroutine.
	Progress func()
}

// Once runs a single round.
func (c *Checker) Once(ctx context.Context, r *roster.Roster, round Round) *health.Snapshot {
	began := time.Now()
	servers := r.All()
	rows := make([]health.Server, len(servers))
	queues := map[*gate][]int{}
	for index, server := range servers {
		pause := round.Pause(server)
		rows[index] = health.Server{Identity: server.Identity, Checkable: server.Checkable(), Paused: server.Checkable() && !pause.IsZero()}
		if !server.Checkable() || !pause.IsZero() {
			rows[index].Outcome = server.Unchecked(pause)
			continue
		}
		rows[index].Outcome = health.Unchecked(health.Skipped, health.CauseCancelled)
		gate := c.gateFor(server.Target)
		queues[gate] = append(queues[gate], index)
	}
	var running sync.WaitGroup
	for gate, queue := range queues {
		running.Go(func() {
			workers := pool{group: &running, jobs: make(chan func())}
			defer close(workers.jobs)
			for _, index := range queue {
				// Entering first keeps thousands of waiting checks from each holding a goroutine.
				idle, leave, ok := gate.enter(ctx)
				if !ok {
					return
				}
				workers.run(func() {
					defer leave()
					rows[index].Outcome = c.checkLaunches(ctx, servers[index], Memory{idle: idle})
					if servers[index].Role == roster.Configured {
						round.Progress()
					}
				})
			}
		})
	}
	running.Wait()
	snapshot := r.Snapshot(rows)
	snapshot.RoundEnded, snapshot.RoundTook = time.Now(), time.Since(began)
	return snapshot
}

// A pool reuses goroutines. A check needs a deep stack, and growing a new one is a noticeable part of a URL's check.
type pool struct {
	group *sync.WaitGroup
	jobs  chan func() // unbuffered; closing it ends the goroutines
}

func (p pool) run(job func()) {
	select {
	case p.jobs <- job:
	default:
		p.group.Go(func() {
			job()
			for next := range p.jobs {
				next()
			}
		})
	}
}
