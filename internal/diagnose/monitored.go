package diagnose

import (
	"slices"

	"mcptray/internal/health"
)

// SameServer finds a server among the running monitor's rows, and narrows that row to its entries.
func SameServer(monitored []health.Server, server health.Identity) (row health.Server, found bool) {
	at := slices.IndexFunc(monitored, func(row health.Server) bool {
		return row.Endpoint == server.Endpoint && !slices.ContainsFunc(server.Uses, func(use health.Use) bool { return !row.Has(use.ID) })
	})
	if at < 0 {
		return row, false
	}
	return narrowed(monitored[at], server.Uses), true
}

// AsMonitored adds to a single check what the monitor knows from having watched: a loss may leave no trace to find later.
func AsMonitored(own Own, usage Usage, row health.Server) (Own, Usage) {
	usage.Connections, own.Counted = row.Live, row.ToolCount
	failedAlike := func(note health.Reason) bool { return note.Cause == own.Reason.Cause }
	if row.Reason.Cause.InClient() && slices.ContainsFunc(row.Notes, failedAlike) {
		own.FailedBeside = own.Reason.Cause
	}
	if row.Remedy.Advice != health.AdviceCompareStart {
		own.PassingSince = own.At
	}
	return own, usage
}

// InSandbox withdraws the failures of a round that ran in a sandbox, which may have caused them. The monitor's result
// takes their place where there is one.
func InSandbox(s *health.Snapshot, monitored []health.Server) {
	for i := range s.Servers {
		row := &s.Servers[i]
		switch known, found := SameServer(monitored, row.Identity); {
		case !row.State.Failing() && !row.FailsAfresh():
		case found && !known.Waiting():
			row.Outcome = known.Outcome
		case row.State.Failing():
			unknown := health.Verdict{State: health.Skipped, Reason: health.CauseInSandbox.With()}
			if !row.Checked() { // a fault in its entry most likely holds outside too
				unknown.Notes = []health.Reason{row.Reason}
			}
			row.Verdict, row.ByEntry, row.Affects = unknown, nil, nil
		}
	}
	// Claude Code puts a device in the place of each config that a command must not create.
	s.Problems = slices.DeleteFunc(slices.Clone(s.Problems), func(p health.Problem) bool { return p.Reason.Cause == health.CauseNotAFile })
}
