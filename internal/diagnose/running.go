package diagnose

import (
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/safetext"
)

// Own is what mcptray's own checks say of a server.
type Own struct {
	// Outcome is that of the last check, or says why there is none.
	health.Outcome
	// StartsProcess is false of a URL, and of a bridge, whose URL is checked in its place.
	StartsProcess bool
	// Deferred says that no check is coming, as the command is left to a client.
	Deferred bool
	// Counted is the number of tools at the last handshake that passed for these very entries; nil if none has.
	Counted *int
	// FailedBeside is how a check has failed while the server worked in a client.
	FailedBeside health.Cause
	// PassingSince is when the checks of these entries began to pass. A client's earlier tries may have met a fault that is now mended.
	PassingSince time.Time
}

// WithClients gives a server's outcome. Where a client runs, what happened to it decides, and our own check only explains.
func WithClients(own Own, server health.Identity, usage Usage) health.Outcome {
	outcome := own.Outcome
	if outcome.Reason.Cause == health.CauseIgnored || len(usage.Connections)+len(usage.AddedLater) == 0 && !own.Deferred {
		return outcome
	}
	verdicts := make([]health.Verdict, len(server.Uses))
	for i, use := range server.Uses {
		others := func(c health.Connection) bool { return c.Entry != use.ID }
		verdicts[i] = own.forEntry(use, Usage{Connections: slices.DeleteFunc(slices.Clone(usage.Connections), others)})
		for _, c := range slices.DeleteFunc(slices.Clone(usage.AddedLater), others) {
			verdicts[i].Notes = appendNew(slices.Clip(verdicts[i].Notes), inWindow(health.CauseAddedLater, c))
		}
	}
	outcome = Row(outcome, server, verdicts)
	if outcome.State == health.Skipped && usage.Held() { // what cannot be told for a closed client hides no running one
		outcome = preferWorking(outcome, server, verdicts)
	}
	if outcome.ToolCount == nil && outcome.State == health.OK {
		outcome.ToolCount = own.Counted
	}
	return outcome
}

func preferWorking(outcome health.Outcome, server health.Identity, verdicts []health.Verdict) health.Outcome {
	if i := slices.IndexFunc(verdicts, func(v health.Verdict) bool { return v.State == health.OK }); i >= 0 {
		return rowShowing(i, outcome, server, verdicts)
	}
	return outcome
}

func (own Own) forEntry(use health.Use, usage Usage) health.Verdict {
	verdict, lacking := own.VerdictOf(use.ID), usage.Lacking()
	proven := slices.ContainsFunc(usage.Connections, func(c health.Connection) bool { return c.State == health.Connected && c.Proven })
	switch {
	case verdict.State == health.Off:
		return verdict
	case len(lacking) > 0:
		return own.whenLacking(verdict, use, lacking[0])
	case own.StartsProcess:
		return own.ofCommand(verdict, usage, proven)
	case proven && !isAboutTheURL(verdict):
		return working(verdict, health.Reason{Cause: health.CauseWorksInClient})
	}
	return verdict
}

// isAboutTheURL is false of a check that could not be made, or that lacked the credentials which the client has.
func isAboutTheURL(verdict health.Verdict) bool {
	switch verdict.Reason.Cause {
	case health.CauseUnauthorized:
		return false
	case health.CausePending, health.CauseOffline, health.CauseIDEClosed:
		return true
	}
	return verdict.State == health.OK || verdict.State.Failing() && verdict.Reason.Stage != ""
}

func (own Own) ofCommand(verdict health.Verdict, usage Usage, proven bool) health.Verdict {
	pending := verdict.Reason.Cause == health.CausePending
	cannotStart := verdict.State == health.Dead || verdict.State == health.Skipped && own.Checked()
	switch {
	case cannotStart && usage.Works():
		ok := working(verdict, health.Reason{Cause: health.CauseFreshStartFails}, verdict.Reason)
		ok.Mistake, ok.Remedy = verdict.Mistake, verdict.Remedy
		return ok
	case verdict.State != health.Skipped:
		return verdict
	case proven, own.Counted != nil && (usage.Held() || pending && own.Deferred):
		if verdict.Reason.Cause.Pauses() {
			return working(verdict, verdict.Reason)
		}
		return working(verdict)
	case pending && own.Deferred:
		return cannotTell(health.Reason{Cause: health.CauseNotCounted})
	}
	return verdict
}

func working(own health.Verdict, notes ...health.Reason) health.Verdict {
	return health.Verdict{State: health.OK, Notes: slices.Concat(notes, own.Notes)}
}

// whenLacking lets a failed check speak first, as reconnecting would not help yet.
func (own Own) whenLacking(verdict health.Verdict, use health.Use, c health.Connection) health.Verdict {
	reconnect := reconnectIn(c, use.Name)
	fails := verdict.State == health.Dead || verdict.State == health.Warn && own.ToolCount == nil
	// A URL that goes down fails our check before its client has noticed, so there only a want of credentials is ours alone.
	oursAlone := verdict.Reason.Cause == own.FailedBeside && (own.StartsProcess || !isAboutTheURL(verdict))
	if fails && !oursAlone {
		verdict.Then = reconnect
		return verdict
	}
	warning := health.Verdict{State: health.Warn, Reason: lackOf(c), Remedy: reconnect, Notes: verdict.Notes}
	if c.RetriedAt.After(own.PassingSince) && !fails && own.StartsProcess {
		warning.Remedy, warning.Then = health.AdviceCompareStart.With(c.Window.Client.Title()), reconnect
	}
	if verdict.State.Failing() {
		warning.Notes = slices.Concat([]health.Reason{verdict.Reason}, verdict.Notes)
	}
	return warning
}

func lackOf(c health.Connection) health.Reason {
	switch {
	case c.Symptom == health.WantsSignIn:
		return inWindow(health.CauseClientSignIn, c)
	case c.State == health.Failing:
		return health.CauseCallsFailing.With(c.Window.Client.Title(), folderOf(c), c.Symptom)
	case c.State == health.Missing:
		return inWindow(health.CauseClientMissing, c)
	}
	return inWindow(health.CauseClientLost, c)
}

func inWindow(cause health.Cause, c health.Connection) health.Reason {
	return cause.With(c.Window.Client.Title(), folderOf(c))
}

func folderOf(c health.Connection) string {
	const longest = 200
	return safetext.Line(c.Window.Folder, longest)
}

func reconnectIn(c health.Connection, name string) health.Remedy {
	const longestName = 60
	return c.Remedy(safetext.Line(name, longestName))
}
