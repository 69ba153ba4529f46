package diagnose

import (
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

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

// asksForSignIn matches the reasons for a 401 that only say what "needs sign-in" does.
var asksForSignIn = pattern.New(`(?i)missing|required|invalid.(access )?token|not? (auth|provided|token|bearer|access)|unauthenticated`)

// beyondSignIn keeps a server's reason for turning away a check without credentials, if it adds anything.
func beyondSignIn(said string) string {
	if asksForSignIn.In(said) && !strings.Contains(strings.ToLower(said), "expired") {
		return ""
	}
	return said
}
