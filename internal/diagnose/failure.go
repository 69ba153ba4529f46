package diagnose

import (
	"slices"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// byFailure judges a check that did not get to the end.
func byFailure(e spec.Entry, c Check) health.Verdict {
	failure := explainExit(c.Failure, c.Stderr)
	if excuse := excuseFor(e, c, failure.Cause); !excuse.IsZero() {
		return cannotTell(excuse)
	}
	// A server that asks for a sign-in only at the call is like any other that asks for one.
	wantsSignIn := failure.Cause == health.CauseUnauthorized && e.Traits.CanSignIn()
	if failure.Stage == health.StageCall && !wantsSignIn && failure.Cause != health.CauseCancelled {
		return health.Verdict{State: health.Warn, Reason: failure}
	}
	switch failure.Cause {
	case health.CauseUnauthorized:
		if wantsSignIn {
			return awaitingSignIn(c, failure)
		}
	case health.CauseInUse, health.CauseCancelled:
		return cannotTell(failure)
	case health.CauseRateLimited, health.CauseOldProtocol, health.CauseNewProtocol:
		return health.Verdict{State: health.Warn, Reason: failure}
	case health.CauseRefused:
		if c.IDE == IDEProject {
			failure = health.Reason{Cause: health.CauseIDEClosed}
		}
		return health.Verdict{State: health.Dead, Reason: failure}
	case health.CauseExited, health.CauseKilled:
		return health.Verdict{State: health.Dead, Reason: failure}
	}
	if failure.Stage == health.StageList {
		return health.Verdict{State: health.Warn, Reason: failure}
	}
	return health.Verdict{State: health.Dead, Reason: failure}
}

var (
	launchFailures = []health.Cause{health.CauseNotFound, health.CauseNoDir, health.CauseExited}
	unreachable    = []health.Cause{health.CauseDNS, health.CauseNetwork, health.CauseTimeout, health.CauseProxy, health.CauseClosed}
)

// excuseFor gives the reason why a failure proves nothing about the user's client, if there is one.
func excuseFor(e spec.Entry, c Check, cause health.Cause) health.Reason {
	failedToLaunch := slices.Contains(launchFailures, cause)
	// A terminal client runs its commands in whatever folder the user starts it from.
	folderUnknown := e.DefaultCwd == "" && !e.Graphical && e.Client != health.UnknownClient
	switch {
	case cause == health.CauseShortage, cause == health.CauseStalled:
		return c.Failure
	case c.NotCached != "":
		return health.Reason{Cause: health.CauseNotCached, Subject: c.NotCached}
	case c.Offline && slices.Contains(unreachable, cause):
		return health.Reason{Cause: health.CauseOffline}
	case c.ProxyScript && (slices.Contains(unreachable, cause) || cause == health.CauseRefused):
		return health.Reason{Cause: health.CauseProxyScript}
	case e.Slip.Cause == health.CauseProjectVar && cause != health.CauseCancelled:
		return e.Slip
	case c.IDE == IDEEntry && cause == health.CauseRefused:
		return health.Reason{Cause: health.CauseIDEClosed}
	case failedToLaunch && e.Slip.Cause == health.CauseScriptGuess:
		return e.Slip
	case failedToLaunch && folderUnknown && c.MissingPath != "":
		return health.Reason{Cause: health.CauseRelativePath, Subject: c.MissingPath}
	}
	return deniedByMacOS(c)
}
