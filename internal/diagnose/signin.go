package diagnose

import "mcptray/internal/health"

// awaitingSignIn judges a refusal that the client may well have a token for. It suggests no sign-in that cannot succeed.
func awaitingSignIn(c Check, failure health.Reason) health.Verdict {
	if c.NoToken.Cause == health.CauseSignInClosed {
		return cannotTell(c.NoToken)
	}
	reason := health.Reason{Cause: health.CauseSignIn, Stage: failure.Stage, Quote: beyondSignIn(failure.Quote)}
	return health.Verdict{State: health.Skipped, Reason: reason, Mistake: c.NoToken}
}

// signInNotes say what an open list of tools leaves unknown, and what became of mcptray's own sign-in there.
func signInNotes(c Check) []health.Reason {
	if !c.OpenListing {
		return nil
	}
	notes := []health.Reason{{Cause: health.CauseOpenListing}}
	if !c.NoToken.IsZero() && c.NoToken.Cause != health.CauseSignInClosed {
		notes = append(notes, c.NoToken)
	}
	return notes
}
