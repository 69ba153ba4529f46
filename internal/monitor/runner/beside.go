package runner

import (
	"context"
	"errors"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/diagnose/remedy"
	"mcptray/internal/health"
	"mcptray/internal/launch/installed"
	"mcptray/internal/launch/proc"
	"mcptray/internal/roster"
)

// lookBeside adds the facts that can explain a check that has just ended. One that went well costs nothing more.
func lookBeside(ctx context.Context, seen *diagnose.Check, server *roster.Server) {
	seen.At = time.Now()
	target, failure := seen.Target, remedy.Explain(seen.Result)
	if server.Role != roster.Configured || failure.Stage == health.StageCall {
		return
	}
	if target.Transport != health.Stdio {
		if seen.Protocol == "" { // or the address has answered initialize, and is right
			seen.Sibling = check.FindSibling(ctx, target, failure)
		}
		return
	}
	process := proc.Spec{Command: target.Command, Args: target.Args, Environ: target.Environ, Dir: target.Dir}
	if failure.Cause == health.CauseNotFound { // on Windows it may be a program that cmd or a #! line names
		process.Command = failure.Arg("program")
	}
	if !failure.IsZero() {
		seen.Setup = setupOf(process)
	}
	// npm waits this long before it first tries its registry again.
	const npmRetry = 10 * time.Second
	if failure.Cause == health.CauseTimeout || seen.Handshake > npmRetry {
		seen.Setup.RegistryError = installed.RegistryError(process, seen.At.Add(-seen.Elapsed()))
	}
}

func setupOf(process proc.Spec) remedy.Setup {
	program := installed.FindProgram(process)
	return remedy.Setup{
		Program: program, Move: installed.FindMove(installed.Paths(process, program)), Venv: installed.FindBrokenVenv(process.Command, program),
	}
}

// lookAtBridge gives nil unless the entry is an mcp-remote command. Only its Node.js is run, to learn the version.
func lookAtBridge(ctx context.Context, server *roster.Server, e spec.Entry) *diagnose.Bridge {
	command, launcher, isBridge := server.BridgeOf(e)
	if !isBridge {
		return nil
	}
	bridge := &diagnose.Bridge{Release: installed.ParseVersion(command.Release), Latest: command.Latest, RefusesURL: command.RefusesURL}
	if launcher.Command == "" {
		return bridge
	}
	bridge.Setup = setupOf(launcher)
	_, err := proc.LookPath(launcher.Command, launcher.Environ, launcher.Dir)
	switch program := bridge.Setup.Program; {
	case errors.Is(err, proc.ErrNotFound), program.InterpreterMissing:
		bridge.Unstartable = health.CauseNotFound.With(launcher.Command)
	case err != nil:
		bridge.Unstartable = health.CauseCannotStart.With(launcher.Command).Quoting(err.Error())
	case command.UnderOwnNode:
		bridge.Node = installed.FindNode(ctx, program, launcher.Environ, launcher.Dir)
	}
	return bridge
}
