// Package remedy knows failures by what programs and servers say of them, and gives the advice for each. It is pure.
package remedy

import (
	"path"
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/installed"
)

// Setup is what a look at a command's files has shown, after it failed or was slow.
type Setup struct {
	Program installed.Program
	Move    installed.Move
	Venv    installed.BrokenVenv
	// RegistryError is the code with which npm failed to reach its registry.
	RegistryError string
}

// Facts are what a check saw, and what was looked up beside it.
type Facts struct {
	check.Result
	Target  check.Target
	Setup   Setup
	Sibling check.Sibling
}

// For gives the remedy for a failure, and the line of stderr that it rests on. Either may be empty.
func For(reason health.Reason, c Facts) (telling string, remedy health.Remedy) {
	c.Stderr = plainText(complaints(c.Result))
	waited := reason.Cause == health.CauseTimeout || reason.Cause == health.CauseSlow
	switch {
	case reason.Cause == health.CauseNotFound, reason.Cause == health.CauseCannotStart:
		return "", ForStart(reason, c)
	case waited && c.Setup.RegistryError != "":
		return "", health.AdviceNpmRetries.With("", c.Setup.RegistryError)
	case c.Failure.IsZero():
		return "", health.Remedy{}
	case reason.Cause.Ended():
		return forExit(reason, c)
	case waited && health.Transport(reason.Arg("transport")) == health.Stdio:
		return bySilence(c)
	case c.Target.Transport == health.Stdio:
		return "", health.Remedy{}
	}
	return "", forURL(reason, c)
}

func forExit(reason health.Reason, c Facts) (telling string, remedy health.Remedy) {
	telling, remedy = byStderr(c, Statements(c.Stderr))
	switch {
	case c.Setup.Move.Gone != "" && (remedy.Advice == health.AdviceCheckScript || strings.Contains(c.Stderr, c.Setup.Move.Gone)):
		remedy = movedRemedy(c.Setup.Move)
	case c.Setup.Program.WindowsLineEnds:
		remedy = health.Remedy{Advice: health.AdviceUnixLineEnds}
	case remedy.Advice == health.AdviceAddToPath && isNpxProgram(remedy.Arg("program"), c):
		remedy.Advice = health.AdviceNpxProgram
	case remedy.Advice == "" && reason.Cause == health.CauseExited && reason.Number("code") == 0 && reason.Stage == health.StageHandshake:
		remedy.Advice = health.AdviceNotAServer
	}
	return telling, remedy
}

// isNpxProgram tells the program that npx was asked for from one that the server itself misses.
func isNpxProgram(name string, c Facts) bool {
	return len(parse(c.Target).Calls("npx")) > 0 && slices.ContainsFunc(c.Target.Args, func(arg string) bool {
		unversioned, _, _ := strings.Cut(path.Base(arg), "@")
		// The packages @scope/server-x mostly call their program mcp-server-x.
		return name != "npx" && (unversioned == name || strings.HasPrefix(arg, "@") && "mcp-"+unversioned == name)
	})
}

var installAdvice = map[string]health.Advice{
	"npx": health.AdviceInstallNode, "node": health.AdviceInstallNode, "npm": health.AdviceInstallNode,
	"uvx": health.AdviceInstallUV, "uv": health.AdviceInstallUV, "docker": health.AdviceInstallDocker,
	"python": health.AdviceTryPython3, "cmd": health.AdviceDropCmd, "nvm": health.AdviceShellFunction,
}

var interpreters = map[string]string{".js": "node", ".mjs": "node", ".cjs": "node", ".py": "python", ".jar": "java -jar", ".sh": "sh"}

// ForStart is for a command that the system did not start.
func ForStart(reason health.Reason, c Facts) health.Remedy {
	command, program, move, venv := reason.Arg("program"), c.Setup.Program, c.Setup.Move, c.Setup.Venv
	interpreter := interpreters[path.Ext(launch.Program(program.Path))]
	switch {
	case venv.Move.Installed != "": // the other Python alone would lack the environment's packages
		return health.AdviceRemakeVenvWith.With(venv.Folder, venv.Move.Installed)
	case venv.Folder != "":
		return health.AdviceRemakeVenv.With(venv.Folder)
	case move.Gone != "" && program.InterpreterMissing: // the path is in the script, not in the entry
		return health.AdviceReinstallUnder.With(move.Installed, move.Gone)
	case move.Gone != "" && program.Path == "":
		return movedRemedy(move)
	case program.Path == "" && launch.Program(command) == "python" && strings.ContainsAny(command, `/\`):
		return health.Remedy{} // a wrong path, not a system that has only python3
	case program.Path == "" && strings.Contains(command, "fnm_multishells"):
		return health.Remedy{Advice: health.AdviceFnmPath}
	case program.Path == "" && launch.UserShell() == launch.Windows && slices.Contains([]string{"cmd", "nvm"}, launch.Program(command)):
		return health.Remedy{} // both are ordinary programs there
	case program.Path == "":
		return health.Remedy{Advice: installAdvice[launch.Program(command)]}
	case program.Folder:
		return health.AdviceCommandIsFolder.With(program.Path)
	case program.Interpreter == nil && interpreter != "":
		return health.AdviceNameInterpreter.With(interpreter)
	case program.NotExecutable:
		return health.AdviceMakeExecutable.With(program.Path).FixedBy(makeExecutable(program.Path, c.Target))
	case program.WindowsLineEnds:
		return health.Remedy{Advice: health.AdviceUnixLineEnds}
	case program.InterpreterMissing:
		return health.AdviceInterpreterGone.With(program.Interpreter[0])
	case !wrongFormat.In(reason.Quote):
		return health.Remedy{}
	case program.Text:
		return health.Remedy{Advice: health.AdviceAddShebang}
	}
	return health.Remedy{Advice: health.AdviceOtherBuild}
}

var wrongFormat = re(`(?i)exec format error|bad CPU type|not a valid Win32 application|not compatible with the version of Windows`)

func movedRemedy(move installed.Move) health.Remedy {
	if move.Path == "" {
		return health.AdviceReinstallUnder.With(move.Installed, move.Gone)
	}
	return health.AdviceUseVersion.With(move.Path, move.Gone)
}
