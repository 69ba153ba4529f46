package launch

import (
	"slices"
	"strings"

	"mcptray/internal/launch/cmdline"
)

// A Process is one of those that a launch has led to. Looking at them finds an installer behind any wrapper.
type Process struct {
	PID, Parent int
	Args        []string // or the title that it has put in their place
	Environ     []string
}

// A Work is what a process is in the middle of, as far as that bears on ending it.
type Work int

// The kinds of work.
const (
	// NoWork can be cut off. That includes uv, pnpm and Yarn, which move an install into place when it is whole.
	NoWork Work = iota
	// RollsBack is npm. After one SIGTERM it finishes its downloads and undoes the install; a second one kills it.
	RollsBack
	// MustFinish installs in place, and undoes nothing.
	MustFinish
	// Attached is a container engine's client, whose container leaves only when it has read the end of its input.
	Attached
)

// line gives the command as the user would have typed it, without the interpreter that runs it.
func (p Process) line() Line {
	words := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "" })
	if len(words) == 1 {
		words = cmdline.Split(words[0])
	}
	if len(words) == 0 {
		return Line{}
	}
	switch program := cmdline.Program(words[0]); {
	case program == "node" && len(words) > 1:
		return Line{strings.TrimSuffix(words[1], "-cli.js"), words[2:]}
	case strings.HasPrefix(program, "python") && len(words) > 2 && words[1] == "-m":
		return Line{words[2], words[3:]}
	}
	return Line{words[0], words[1:]}
}

// Work tells what the process is doing, given the others of its launch.
func (p Process) Work(launch []Process) Work {
	line := p.line()
	installs := func(takesValue func(string) bool, verbs ...string) bool {
		_, found := line.phrases()[0][1:].after(takesValue, verbs...)
		return found
	}
	switch cmdline.Program(line.Command) {
	case "npm", "npx":
		isExec := len(line.npxCalls()) > 0
		if isExec && !p.hasStartedServer(launch) || !isExec && installs(npxTakesValue, "install", "i", "ci", "update") {
			return RollsBack
		}
	case "bun", "bunx", "pip", "pip3":
		if installs(oneOf("--python", "--cwd"), "add", "install") {
			return MustFinish
		}
	case "docker", "podman":
		if len(line.containerRuns()) > 0 {
			return Attached
		}
	}
	return NoWork
}

// hasStartedServer tells the server from npm's other children, the install scripts, by the event that npm names for each.
func (p Process) hasStartedServer(launch []Process) bool {
	return slices.ContainsFunc(launch, func(child Process) bool {
		return child.Parent == p.PID && getenv(child.Environ, "npm_lifecycle_event") == "npx"
	})
}
