package check

import (
	"errors"
	"runtime"
	"syscall"

	"mcptray/internal/health"
	"mcptray/internal/launch/proc"
)

const onWindows = runtime.GOOS == "windows"

func (t Target) spec() proc.Spec {
	return proc.Spec{Command: t.Command, Args: t.Args, Environ: t.Environ, Dir: t.Dir}
}

// throughInterpreter gives the target that runs a #! script on Windows, and the interpreter; else the same target and "".
func throughInterpreter(target Target) (_ Target, interpreter string) {
	if !onWindows {
		return target, ""
	}
	spec, isScript := proc.ByShebang(target.spec())
	if !isScript {
		return target, ""
	}
	target.Command, target.Args = spec.Command, spec.Args
	return target, spec.Command
}

// missedByCmd turns the exit of a cmd.exe that did not find its program into the failure to start that it is.
func missedByCmd(target Target, result Result) health.Reason {
	const general, notRecognized = 1, 9009 // cmd /c and a batch file differ
	failure := result.Failure
	exited := failure.Cause == health.CauseExited && failure.Stage == health.StageHandshake
	if !onWindows || !exited || failure.Number("code") != general && failure.Number("code") != notRecognized {
		return failure
	}
	if program := proc.MissedByCmd(target.spec(), result.Stderr); program != "" {
		return health.CauseNotFound.With(program).At(health.StageStart)
	}
	return failure
}

// isHeldOnWindows is true of a program's file that another process has locked, as an installer or a virus scanner does.
func isHeldOnWindows(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return onWindows && errors.Is(err, sharingViolation)
}
