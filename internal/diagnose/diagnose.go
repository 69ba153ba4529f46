// Package diagnose is the one place that decides a verdict. It is pure: an entry and the facts go in, a state with
// its cause and remedy comes out. What it quotes from a server is not masked yet.
package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
)

// Facts are all that is known about one entry. The zero value is an entry that waits for its first check.
type Facts struct {
	// Why it is not contacted, if it is not.
	Unwatched bool // it lies in a project that the user has not trusted
	Ignored   bool
	Obstacle  health.Reason // what to contact cannot be told from the entry
	Pause     health.Reason

	// Check is what a check has just seen. Without one, the Earlier verdict stands, if there is one.
	Check   *Check
	Earlier health.Verdict
}

// A Check is one check of an entry's launch, and the circumstances that bear on it.
type Check struct {
	check.Result
	Target check.Target
	// NoToken says why mcptray had no sign-in of its own to offer, unless the user never signed in.
	NoToken health.Reason
	// OpenListing is set if the server has a sign-in, yet listed its tools without one.
	OpenListing bool
	// Offline is set if the server is on another machine, and this one has no network.
	Offline bool
	// ProxyScript is set if the client leaves the choice of proxy to a script, so that the check went without one.
	ProxyScript bool
	// EitherWay is set if only some versions of the client use the proxy, and WentDirect if that did not lead to the server.
	EitherWay, WentDirect bool
	// MissingPath is a relative path in the command that leads nowhere from our folder.
	MissingPath string
	// ShellPath is the command's full path, if only the login shell's PATH leads to it.
	ShellPath string
	IDE       IDE
	// MacHome is the home folder on macOS, and "" on any other system.
	MacHome string
	// Worked is set if an earlier check has passed.
	Worked bool
	// At is when the check ended.
	At time.Time
	// Setup, Sibling and Bridge are what was looked up beside the check. Bridge is nil for any other entry.
	Setup   remedy.Setup
	Sibling check.Sibling
	Bridge  *Bridge
}

// An IDE says how an address is related to 1C:EDT, whose ports are closed most of the time.
type IDE int

// The relations.
const (
	NoIDE      IDE = iota
	IDEProject     // a row of the EDT block
	IDEEntry       // a project's own entry for that same address
)

// Entry judges one entry for its own client.
func Entry(e spec.Entry, facts Facts) health.Verdict {
	switch {
	case facts.Check != nil:
		return byCheck(e, *facts.Check)
	case facts.Earlier.State != "":
		return facts.Earlier
	}
	return withoutContact(e, facts)
}

func withoutContact(e spec.Entry, facts Facts) health.Verdict {
	switch {
	case e.Standing == spec.SwitchedOff:
		return health.Verdict{State: health.Off, Reason: e.Reason}
	case facts.Unwatched:
		return cannotTell(health.CauseUnwatched.With(e.Project))
	case facts.Ignored:
		return cannotTell(health.Reason{Cause: health.CauseIgnored})
	case e.Reason.Cause == health.CauseFileRefused, e.Reason.Cause == health.CauseNoCommand,
		e.Standing == spec.Refused && e.Mistake.Cause == health.CauseBareNumber:
		return health.Verdict{State: health.Dead, Reason: e.Reason, Mistake: e.Mistake}
	case e.Standing == spec.Refused:
		return health.Verdict{State: health.Dead, Reason: e.Reason}
	case e.Standing == spec.Unknowable:
		return cannotTell(e.Reason)
	}
	return cannotTell(cmp.Or(facts.Obstacle, facts.Pause, health.Reason{Cause: health.CausePending}))
}

func cannotTell(reason health.Reason) health.Verdict {
	return health.Verdict{State: health.Skipped, Reason: reason}
}

// certificateNotice is how long before its end a certificate is worth a note.
const certificateNotice = 7 * 24 * time.Hour

func byCheck(e spec.Entry, c Check) health.Verdict {
	verdict := byBridge(c)
	bridgeFails, bridgeNotes := verdict.State != "", verdict.Notes
	switch {
	case bridgeFails:
	case c.UsedSSE && e.Traits.NoSSEFallback:
		verdict = health.Verdict{State: health.Dead, Reason: health.Reason{Cause: health.CauseSSEOnly, Stage: health.StageHandshake}}
	case c.Interpreter != "" && e.Traits.NoShebang:
		verdict.State = health.Dead
		verdict.Reason = health.CauseNoShebang.With(c.Interpreter).At(health.StageStart)
	case !c.Failure.IsZero():
		verdict = byFailure(e, c)
	default:
		verdict = byAnswer(e, c.Result)
	}
	if verdict.State.Failing() {
		verdict.Mistake = mistakeOf(e, c)
	}
	if verdict.State.Failing() && !bridgeFails {
		verdict = withLastResort(withMistake(withRemedy(verdict, c), e, c), e, c)
	}
	verdict = withFolderAdvice(verdict, e)
	verdict.Notes = slices.Concat(verdict.Notes, bridgeNotes, refusalNotes(verdict.Reason, c.Refusal), ignoredNotes(e, verdict))
	if !c.CertificateExpiry.IsZero() && c.CertificateExpiry.Sub(c.At) < certificateNotice {
		ends := c.CertificateExpiry.UTC().Format("2006-01-02 15:04 MST")
		verdict.Notes = append(verdict.Notes, health.CauseCertificateEnds.With(ends))
	}
	verdict.Notes = append(verdict.Notes, signInNotes(c)...)
	switch {
	case c.WentDirect:
		verdict.Notes = append(verdict.Notes, health.CauseOnlyDirect.With(e.Client.Title()))
	case c.EitherWay && verdict.State == health.OK:
		verdict.Notes = append(verdict.Notes, health.CauseViaProxy.With(e.Client.Title()))
	}
	if c.ShellPath != "" && e.Graphical && e.Env["PATH"] == "" {
		verdict.Notes = append(verdict.Notes, health.CauseShellPath.With(c.ShellPath))
	}
	return verdict
}

// mistakeOf gives the mistake in the entry that bears on a failure.
// It leaves out a variable that the client passes on as written if mcp-remote then fills it in from the entry's env.
func mistakeOf(e spec.Entry, c Check) health.Reason {
	if c.Failure.Cause == health.CauseUnauthorized && !e.IgnoredCredentials.IsZero() {
		return e.IgnoredCredentials
	}
	bridged := e.Transport != c.Target.Transport
	value := e.Env[e.Mistake.Arg("variable")]
	if bridged && value != "" && !strings.Contains(value, "${") {
		return health.Reason{}
	}
	return e.Mistake
}
