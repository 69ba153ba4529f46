package inspect

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/entry"
	"mcptray/internal/edt"
	"mcptray/internal/plain"
	"mcptray/internal/roster"
	"mcptray/internal/secret"
	"mcptray/internal/status"
)

// Once runs a single round. Pause gives the reason to leave a server alone, if any.
// Progress is called once for each server checked, from any goroutine.
func (i *Inspector) Once(ctx context.Context, r *roster.Roster, pause func(*roster.Server) check.Reason, progress func()) *status.Snapshot {
	began := time.Now()
	snapshot := r.Base
	snapshot.Servers = make([]status.Server, len(r.Servers))
	queues := map[*gate][]int{}
	for index, server := range r.Servers {
		row := &snapshot.Servers[index]
		row.Identity, row.Outcome, row.Checkable = server.Identity, server.Fixed, server.Checkable()
		if !server.Checkable() {
			continue
		}
		if reason := pause(server); !reason.IsZero() {
			row.Outcome, row.Paused = status.Outcome{State: check.Skipped, Reason: reason}, true
			continue
		}
		row.Outcome = status.Unchecked(check.Skipped, check.CauseCancelled)
		gate := i.gateFor(server.Target)
		queues[gate] = append(queues[gate], index)
	}
	var running sync.WaitGroup
	running.Go(func() { snapshot.EDT = i.EDT(ctx, r.EDT) })
	for gate, queue := range queues {
		running.Go(func() {
			for _, index := range queue {
				// Entering first keeps thousands of waiting checks from each holding a goroutine.
				leave, ok := gate.enter(ctx)
				if !ok {
					return
				}
				running.Go(func() {
					defer leave()
					snapshot.Servers[index].Outcome = i.inspect(ctx, r.Servers[index], Memory{})
					progress()
				})
			}
		})
	}
	running.Wait()
	snapshot.RoundEnded, snapshot.RoundTook = time.Now(), time.Since(began)
	return &snapshot
}

// EDT asks each project's IDE, and each other port of the range.
func (i *Inspector) EDT(ctx context.Context, plan edt.Plan) status.EDT {
	run := func(target check.Target) check.Result {
		leave, ok := i.requests.enter(ctx)
		if !ok {
			return check.Result{Failure: check.Reason{Cause: check.CauseCancelled}}
		}
		defer leave()
		target.Transport, target.Timeout = check.HTTP, plan.Timeout
		return check.Run(ctx, target)
	}
	report := status.EDT{Projects: make([]status.EDTProject, len(plan.Projects)), OrphanPorts: slices.Clone(plan.Scan)}
	var running sync.WaitGroup
	for index, project := range plan.Projects {
		mask, shown := secret.For(entry.Entry{Launch: entry.Launch{URL: project.URL, Headers: project.Headers}})
		row := &report.Projects[index]
		row.Name, row.URL = plain.Line(project.Name, nameLimit), plain.Line(shown.URL, descriptionLimit)
		if project.URL == "" {
			row.Outcome = status.Unchecked(check.Skipped, status.CauseNoEDTAddress)
			continue
		}
		running.Go(func() {
			result := run(check.Target{URL: project.URL, Headers: project.Headers})
			traits := check.Traits{OwnCredentials: secret.SendsCredentials(project.URL, project.Headers)}
			row.Outcome = describe(result, check.Judge(result, traits), mask, false)
			if row.Reason.Cause == check.CauseRefused {
				row.Reason = check.Reason{Cause: status.CauseIDEClosed}
			}
		})
	}
	for index, port := range plan.Scan {
		running.Go(func() {
			if !run(check.Target{URL: "http://127.0.0.1:" + strconv.Itoa(port) + "/mcp", HandshakeOnly: true}).Failure.IsZero() {
				report.OrphanPorts[index] = 0
			}
		})
	}
	running.Wait()
	report.OrphanPorts = slices.DeleteFunc(report.OrphanPorts, func(port int) bool { return port == 0 })
	return report
}
