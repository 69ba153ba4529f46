package diagnose

import (
	"slices"
	"strings"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
	"mcptray/internal/sys/pattern"
)

// byFailure judges a check that did not get to the end.
func byFailure(e spec.Entry, c Check) health.Verdict {
	failure := remedy.Explain(c.Result)
	if excuse := excuseFor(e, c, failure.Cause); !excuse.IsZero() {
		return cannotTell(excuse)
	}
	// A server that asks for a sign-in only at the call is like any other that asks for one.
	wantsSignIn := failure.Cause == health.CauseUnauthorized && e.Traits.CanSignIn() && e.IgnoredCredentials.IsZero()
	if failure.Stage == health.StageCall && !wantsSignIn && failure.Cause != health.CauseCancelled {
		return health.Verdict{State: health.Warn, Reason: failure}
	}
	state := failure.Cause.State()
	switch {
	case wantsSignIn:
		return awaitingSignIn(c, failure)
	case remedy.HasClient(c.Result):
		return health.Verdict{State: state, Reason: failure, Remedy: health.Remedy{Advice: health.AdviceOneClient}}
	case failure.Cause == health.CauseRefused && c.IDE == IDEProject:
		failure = health.Reason{Cause: health.CauseIDEClosed}
	case state == health.Dead && failure.Stage == health.StageList && !failure.Cause.Ended() && failure.Cause != health.CauseRefused:
		state = health.Warn // it has passed the handshake, and is still there
	}
	return health.Verdict{State: state, Reason: failure}
}

var launchFailures = []health.Cause{health.CauseNotFound, health.CauseNoDir, health.CauseExited}

// excuseFor gives the reason why a failure proves nothing about the user's client, if there is one.
func excuseFor(e spec.Entry, c Check, cause health.Cause) health.Reason {
	failedToLaunch := slices.Contains(launchFailures, cause)
	// A terminal client runs its commands in whatever folder the user starts it from.
	folderUnknown := e.DefaultCwd == "" && !e.Graphical && e.Client != health.UnknownClient
	switch {
	case cause == health.CauseShortage, cause == health.CauseStalled:
		return c.Failure
	case c.NotCached != "":
		return health.CauseNotCached.With(c.NotCached)
	case c.Offline && cause.Transient():
		return health.Reason{Cause: health.CauseOffline}
	case c.ProxyScript && (cause.Transient() || cause == health.CauseRefused):
		return health.Reason{Cause: health.CauseProxyScript}
	case e.Mistake.Cause == health.CauseProjectVar && cause != health.CauseCancelled:
		return e.Mistake
	case c.IDE == IDEEntry && cause == health.CauseRefused:
		return health.Reason{Cause: health.CauseIDEClosed}
	case failedToLaunch && e.Mistake.Cause == health.CauseScriptGuess:
		return e.Mistake
	case failedToLaunch && folderUnknown && c.MissingPath != "":
		return health.CauseRelativePath.With(c.MissingPath)
	}
	return deniedByMacOS(c)
}

var outOfFiles = pattern.New(`\bEMFILE\b|(?i:too many open files)`)

// AllowForOwnFaults takes out of a result what mcptray itself has caused: by standing still for some time, or by passing on a
// low limit on open files.
func AllowForOwnFaults(result check.Result, stalled time.Duration, fewFiles bool) check.Result {
	switch cause := result.Failure.Cause; {
	case cause == "":
		longer := &result.Handshake
		if result.List > result.Handshake {
			longer = &result.List
		}
		if *longer > stalled {
			*longer -= stalled
		}
	case cause == health.CauseExited && fewFiles && outOfFiles.In(result.Stderr):
		result.Failure = health.Reason{Cause: health.CauseShortage, Quote: outOfFiles().FindString(result.Stderr)}
	case stalled > 0 && (cause.Transient() || cause == health.CauseSessionLost): // a server drops a client that has fallen silent
		result.Failure = health.Reason{Cause: health.CauseStalled, Wait: stalled.Round(100 * time.Millisecond)}
	}
	return result
}

// withRemedy adds better advice than the cause's general hint to a failing verdict, where the facts allow it.
// A mistake in the entry goes first, unless the fault is plainly somewhere else.
func withRemedy(verdict health.Verdict, c Check) health.Verdict {
	if verdict.Remedy.Advice != "" || verdict.Reason.Stage == health.StageCall {
		return verdict
	}
	telling, found := remedy.For(verdict.Reason, remedy.Facts{Result: c.Result, Target: c.Target, Setup: c.Setup, Sibling: c.Sibling})
	if !verdict.Mistake.IsZero() && !slices.Contains(outsideTheEntry, found.Advice) {
		return verdict
	}
	verdict.Remedy = found
	if telling != "" {
		verdict.Reason.Quote = telling
	}
	return verdict
}

// outsideTheEntry is the advice for faults that no mistake in an entry brings about.
var outsideTheEntry = []health.Advice{
	health.AdviceStartDocker, health.AdviceStartPodman, health.AdviceDockerGroup, health.AdviceDockerHelper, health.AdvicePullLimit,
	health.AdviceClearNpxCache, health.AdviceClearNpmCache, health.AdviceClearUVCache, health.AdviceOwnCache, health.AdviceFreeSpace,
	health.AdviceOtherNode, health.AdviceUpdateNode, health.AdviceUVPython, health.AdvicePinPythonSDK, health.AdviceAllowHost,
}

// withLastResort gives advice to a failure that neither a rule nor a mistake explains.
func withLastResort(verdict health.Verdict, e spec.Entry, c Check) health.Verdict {
	cause, key := verdict.Reason.Cause, e.TimeoutKey
	unit := strings.TrimPrefix(key.Unit.String(), "1")
	unexplained := verdict.Remedy.Advice == "" || verdict.Remedy.Advice == health.AdviceRestartServer
	switch {
	case !unexplained, !verdict.Mistake.IsZero(), verdict.Reason.Stage == health.StageCall:
	case cause.Ended():
		verdict.Remedy = remedy.ForCrash(c.Result)
	case cause != health.CauseTimeout && cause != health.CauseSlow, key.Key == "", e.Client == health.UnknownClient:
	case key.IsVariable:
		verdict.Remedy = health.AdviceRaiseTimeoutVariable.With(key.Key, unit)
	default:
		verdict.Remedy = health.AdviceRaiseTimeout.With(key.Key, unit)
	}
	return verdict
}

// refusalNotes say which message an HTTP failure answered, and what kind of thing gave the answer.
func refusalNotes(failure health.Reason, r check.Refusal) []health.Reason {
	switch {
	case failure.Cause != health.CauseHTTP && failure.Cause != health.CauseSessionLost, r.Request == "":
		return nil
	case r.RPCCode != 0:
		return []health.Reason{health.CauseRefusedByServer.With(r.Request)}
	case r.MediaType == "text/html":
		return []health.Reason{health.CauseRefusedByPage.With(r.Request).Quoting(r.Software)}
	}
	return []health.Reason{health.CauseRefusedByOther.With(r.Request).Quoting(strings.Trim(r.MediaType+", "+r.Software, ", "))}
}

// Harm says why a check should not be repeated unasked, if it has shown a reason. A held port or lock is none: another
// program may have it for a moment, and trying again takes nothing from anyone.
func Harm(result check.Result) health.Reason {
	switch {
	case result.Detached.PID != 0:
		return health.CauseLeavesHelper.With(result.Detached.Program, result.Detached.PID)
	case remedy.HasClient(result):
		return health.Reason{Cause: health.CauseSingleClient}
	}
	return health.Reason{}
}
