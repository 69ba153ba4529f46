// Package runner turns a roster's server into an outcome: it checks each launch, has package diagnose judge each
// entry, and masks what was seen. The tray, watch and check all use it.
package runner

import (
	"cmp"
	"context"
	"net/url"
	"runtime"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/launch/installed"
	"mcptray/internal/launch/proc"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/sys/network"
	"mcptray/internal/sys/secret"
)

// A Checker checks servers, a bounded number at a time.
type Checker struct {
	// Tokens may be nil.
	Tokens Tokens
	// KeepTools keeps each tool's description and digest, not only their number.
	KeepTools bool
	// KeepDefinitions also keeps the whole definition of each of these tools.
	KeepDefinitions bool
	// Offline reports that this machine has no network. It may be nil.
	Offline func() bool

	commands, requests *gate
	largeReplies       chan struct{} // a semaphore of one
}

// Limits on open files.
const (
	usualFileLimit = 256 // the lowest that any system sets by default
	ampleFileLimit = 4096
)

// New gives a Checker sized for this machine.
func New() *Checker {
	const ownFiles, filesPerCommand, filesPerURL = 24, 8, 2
	share := (fileLimit() - ownFiles) / 2
	return &Checker{
		// Starting a command is mostly CPU: too many at once would all time out together.
		commands: newGate(4*runtime.NumCPU(), min(96, max(1, share/filesPerCommand)), 5*time.Second),
		// Each request in flight costs about 100 KiB, and with fewer the processors wait for replies.
		requests:     newGate(32, min(256, max(1, share/filesPerURL)), 25*time.Millisecond),
		largeReplies: make(chan struct{}, 1),
	}
}

// Memory is what earlier checks of a server have shown.
type Memory struct {
	Modern bool // it answers only to server/discover
	Worked bool
	// FromCache forbids a launcher to download or update anything: it is neither the first check nor one that the user asked for.
	FromCache bool
	// Monitored adds what a monitor needs to plan the next check: the outcome's Harm and Dependencies.
	Monitored bool

	idle func() // gives up the check's place among the busy ones
}

// firstRunTimeout is the least while a launcher may be downloading:
// interrupting npx then can corrupt its cache.
const firstRunTimeout = 4 * settings.DefaultStdioTimeout

// Server checks one server.
func (c *Checker) Server(ctx context.Context, server *roster.Server, memory Memory) health.Outcome {
	if memory.FromCache {
		if command := server.Installs(); command != "" { // kept offline, npm ci would still empty node_modules
			outcome := server.Unchecked(health.CauseInstalls.With(command))
			outcome.At = time.Now().Round(0) // so that a restart does not take the server for a new one
			return outcome
		}
	}
	idle, leave, ok := c.gateFor(server.Target).enter(ctx)
	if !ok {
		return health.Unchecked(health.Skipped, health.CauseCancelled)
	}
	defer leave()
	memory.idle = idle
	return c.checkLaunches(ctx, server, memory)
}

func (c *Checker) gateFor(target check.Target) *gate {
	if target.Transport == health.Stdio {
		return c.commands
	}
	return c.requests
}

// An observation is the check that speaks for one entry.
type observation struct {
	diagnose.Check
	mask     secret.Mask
	signedIn bool
}

// checkLaunches takes the launches one after the other, so that two copies do not compete for a port or a lock.
func (c *Checker) checkLaunches(ctx context.Context, server *roster.Server, memory Memory) health.Outcome {
	observations := make([]observation, len(server.Entries))
	verdicts := make([]health.Verdict, len(server.Entries))
	var cpu time.Duration
	var harm health.Reason
	var commands []proc.Spec
	var bare, signedIn observation
	slot := &largeReplySlot{semaphore: c.largeReplies}
	defer slot.release()
	for at, launch := range server.Launches {
		if at == 0 || !server.LeadAlike(server.Launches[at-1], launch) {
			bare, signedIn = c.checkLaunch(ctx, server, launch, memory, slot)
			cpu += bare.CPU
			harm = cmp.Or(harm, diagnose.Harm(signedIn.Result))
			// The command as written counts too, since one that fails has no process left to look at.
			written := proc.Spec{Command: bare.Target.Command, Args: bare.Target.Args, Environ: launch.Environ, Dir: launch.Dir}
			commands = append(append(commands, written), bare.Running...)
		}
		for _, i := range launch.Entries {
			e := server.Entries[i]
			observations[i] = bare
			if e.Traits.CanSignIn() { // our token speaks only for clients that could get one of their own
				observations[i] = signedIn
			}
			observations[i].Bridge = lookAtBridge(ctx, server, e)
			verdict := diagnose.Entry(e, diagnose.Facts{Check: &observations[i].Check})
			verdicts[i] = verdict.Masked(observations[i].mask.WithOutput(observations[i].Stdout + observations[i].Stderr))
		}
	}
	worst := diagnose.Worst(verdicts)
	outcome := describe(observations[worst], verdicts[worst])
	outcome.CPU, outcome.Harm = cpu, harm
	if memory.Monitored && server.Target.Transport == health.Stdio {
		outcome.Dependencies = installed.Dependencies(commands)
	}
	if c.KeepTools && server.Role == roster.Configured && outcome.Checked() {
		outcome.Tools = describeTools(observations[worst], c.KeepDefinitions)
	}
	if c.KeepDefinitions {
		addDefinitions(outcome.Tools, observations[worst], server)
	}
	return diagnose.Row(outcome, server.Identity, verdicts)
}

// checkLaunch gives the same observation twice, unless a token of ours made a difference.
func (c *Checker) checkLaunch(
	ctx context.Context, server *roster.Server, launch roster.Launch, memory Memory, slot check.LargeReplySlot,
) (bare, signedIn observation) {
	target := server.TargetOf(launch)
	target.Route = server.RouteOf(launch)
	target.Modern, target.FromCache, target.Slot = memory.Modern, memory.FromCache, slot
	target.Monitored, target.Leaving = memory.Monitored, memory.idle
	if server.Downloads && !memory.Worked {
		target.Timeout = max(target.Timeout, firstRunTimeout)
	}
	bare.mask = server.Mask
	if launch.Call != nil {
		bare.mask = bare.mask.WithJSON(launch.Call.Arguments)
	}
	result, openListing := c.checkBare(ctx, server, target)
	direct, eitherWay := withoutProxy(target)
	if eitherWay && !wasReached(result) {
		if second, open := c.checkBare(ctx, server, direct); wasReached(second) {
			target, result, openListing = direct, second, open
		}
	}
	bare.Check = diagnose.Check{Result: result, Target: target, ShellPath: server.ShellPath, IDE: server.IDE}
	bare.EitherWay, bare.WentDirect = eitherWay, eitherWay && target.Route == direct.Route
	if !result.Listed { // or a server could keep text out of a lock file by printing it
		bare.mask = bare.mask.WithOutput(result.Stderr)
	}
	if !bare.Failure.IsZero() {
		bare.MissingPath, bare.Offline = missingRelativePath(target, launch.GuessedDir), c.isCutOff(server)
		bare.ProxyScript, bare.MacHome, bare.Worked = doubtProxy(target), macHome(), memory.Worked
	}
	lookBeside(ctx, &bare.Check, server)
	retry := c.retryWithToken(ctx, server, target, bare.Result, openListing)
	signedIn = bare
	signedIn.NoToken, signedIn.OpenListing = retry.noToken, openListing
	if retry.token != "" {
		signedIn.Result, signedIn.mask, signedIn.signedIn = retry.result, bare.mask.With(retry.token), true
	}
	return bare, signedIn
}

// withoutProxy gives the other way to a URL, for a client that may or may not follow its proxy.
func withoutProxy(target check.Target) (_ check.Target, possible bool) {
	address, err := url.Parse(target.URL)
	if err != nil {
		return target, false
	}
	target.Route = target.Route.Direct(address)
	return target, target.Route != nil
}

func wasReached(result check.Result) bool {
	return result.Protocol != "" || result.Failure.Cause == health.CauseUnauthorized
}

// doubtProxy has the system's setting read anew for the next check, and reports whether it leaves the choice to a script.
func doubtProxy(target check.Target) (scripted bool) {
	address, err := url.Parse(target.URL)
	if err != nil || target.Transport == health.Stdio || network.IsLoopback(address.Hostname()) {
		return false
	}
	network.DoubtSystemProxy()
	return target.Route.LeftToScript(address)
}

func (c *Checker) isCutOff(server *roster.Server) bool {
	address, loopback := server.Port()
	return address != "" && !loopback && c.Offline != nil && c.Offline()
}
