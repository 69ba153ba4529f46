package launch

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/sys/environ"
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

// line gives the command as the user would have typed it.
func (p Process) line() Line {
	words := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return arg == "" })
	if len(words) == 1 {
		words = strings.Fields(words[0])
	}
	if len(words) == 0 {
		return Line{}
	}
	if Program(words[0]) == "node" && len(words) > 1 {
		return Line{strings.TrimSuffix(words[1], "-cli.js"), words[2:]}
	}
	if Is(words[0], Interpreter) && len(words) > 2 && words[1] == "-m" {
		return Line{words[2], words[3:]}
	}
	return Line{words[0], words[1:]}
}

// Work tells what the process is doing, given the others of its launch.
func (p Process) Work(launch []Process) Work {
	parsed := p.line().Parse()
	parsed.Commands = parsed.Commands[:1] // what it runs in turn is a process of its own
	c := parsed.Commands[0]
	switch installs := c.installVerb() != ""; {
	case len(parsed.npxCalls()) > 0 && !p.hasStartedServer(launch), installs && c.Program == "npm":
		return RollsBack
	case installs && listed("bun,pip,pip3", c.Program):
		return MustFinish
	case len(parsed.containerRuns()) > 0:
		return Attached
	}
	return NoWork
}

// hasStartedServer tells the server from npm's other children, the install scripts, by the event that npm names for each.
func (p Process) hasStartedServer(launch []Process) bool {
	return slices.ContainsFunc(launch, func(child Process) bool {
		return child.Parent == p.PID && environ.Get(child.Environ, "npm_lifecycle_event") == "npx"
	})
}

// installVerb gives the subcommand or flag by which the command installs, pulls or updates something, or "".
func (c *Command) installVerb() string {
	args := c.words[1:]
	_, verb := args.after(c.installs)
	switch {
	case c.Program == "yarn" && len(args.options(c.takesValue)) == len(args) && args.index("--version") < 0 && args.index("-v") < 0:
		return "install"
	case c.Program == "curl" || c.Program == "wget":
		if text := c.Program + " " + strings.Join(c.Args(), " ") + " "; download().MatchString(text) && !noDownload().MatchString(text) {
			return "URL"
		}
	}
	return verb
}

var (
	download   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^wget | (-[a-zA-Z]*[oO]|--output|--remote-name) `) })
	noDownload = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--spider|[oO] ?- |/dev/null|(?i) nul `) })
)

// Installs names a command that installs, pulls or updates something, and that no variable or flag of ours can keep from it
// without harm, such as "npm ci". It is "" if there is none. The name is made of our own words alone.
func (p Parsed) Installs() string {
	for i, c := range p.Commands {
		name, _, _ := strings.Cut(c.Program, "@")
		if verb := c.installVerb(); verb != "" {
			return name + " " + verb
		}
		if i > 0 && listed("curl,wget", p.Commands[i-1].Program) && c.kind&Shell != 0 && (len(c.words) == 1 || c.words.index("-s") == 1) {
			return p.Commands[i-1].Program + " | " + name
		}
	}
	for _, run := range p.containerRuns() {
		if !run.editable() || run.mayPull() {
			return run.program + " run"
		}
	}
	return ""
}
