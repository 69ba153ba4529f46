package live

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/environ"
	"mcptray/internal/sys/process"
)

// A child is a process that a holder has started. What is costly to read is read only if it decides a match.
type child struct {
	id     process.ID
	args   []string
	tokens form
	input  process.Input

	executable, folder func() string
	environ            func() []string
}

// inputOf is a variable so that the tests can also run as on the systems that do not show it.
var inputOf = process.PID.Input

func readChild(id process.ID) *child {
	args := id.PID.Args()
	return &child{
		id: id, args: args, tokens: seenAs(args), input: inputOf(id.PID),
		executable: sync.OnceValue(id.PID.Executable), folder: sync.OnceValue(id.PID.Folder), environ: sync.OnceValue(id.PID.Environ),
	}
}

// A matcher finds the entry that a holder's child was started for.
type matcher struct {
	holder     *holder
	candidates []*candidate
	// held reports whether the holder has a running copy of the entry already.
	held func(*candidate) bool
}

// byArguments matches a child whose command line still shows the entry's.
func (m matcher) byArguments(ch *child) *candidate {
	var best *candidate
	var bestRank []int
	asNode := ch.tokens
	if len(asNode) > 0 && asNode[0] != "" && asNode[0] == m.holder.program.OwnNode {
		asNode = append(form{"node"}, asNode[1:]...)
	}
	for _, c := range m.candidates {
		fit := unlike
		for _, f := range c.forms() {
			fit = max(fit, f.compare(ch.tokens), f.compare(asNode))
		}
		// With a device for its input, it is the client's shell tool that runs the same command.
		if fit == unlike || !m.inProject(c, ch) || ch.input.IsDevice() && m.held(c) {
			continue
		}
		if rank := m.rank(c, ch, fit); best == nil || slices.Compare(rank, bestRank) > 0 {
			best, bestRank = c, rank
		}
	}
	return best
}

// rank orders the entries that have one command line, by the weightiest evidence first.
func (m matcher) rank(c *candidate, ch *child, fit likeness) []int {
	agreeing, differing := c.compareEnvironment(ch.environ())
	depth := 0
	if within(ch.folder(), c.project()) || within(m.holder.folder, c.project()) {
		depth = len(c.Project)
	} else if c.Project != "" {
		depth = -1
	}
	return []int{
		int(fit), -differing, agreeing, score(slices.Contains(ch.args, c.Command)), score(c.startsIn(ch.folder())),
		score(c.enabledIn(m.holder.switchFolder())), depth, score(c.Client != health.UnknownClient), score(!m.held(c)),
		score(c.Client == m.holder.program.client.ID),
	}
}

func score(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// inProject is false of another project's entry. A graphical client's folder proves nothing.
func (m matcher) inProject(c *candidate, ch *child) bool {
	return m.holder.program.Graphical || m.holder.worksOn(c) || within(ch.folder(), c.project()) || ch.folder() == ""
}

func (c *candidate) startsIn(folder string) bool {
	return !filepath.IsAbs(c.Cwd) || folder == "" || within(folder, realPath(c.Cwd))
}

// compareEnvironment counts the entry's own variables that a process has, and those that it lacks.
func (c *candidate) compareEnvironment(env []string) (agreeing, differing int) {
	if len(env) == 0 {
		return 0, 0
	}
	for name, wanted := range c.Env {
		switch got := environ.Get(env, name); {
		case wanted == "" || isOpen(wanted) || strings.EqualFold(name, "PATH"): // launchers and clients change these
		case got == wanted:
			agreeing++
		default:
			differing++
		}
	}
	return agreeing, differing
}

// byTraces matches a child whose command line is gone: it has set its title, or a wrapper has become another program.
// Only an entry that lacks a copy is considered, and only if no other fits as well.
func (m matcher) byTraces(ch *child) *candidate {
	if ch.input.IsDevice() || len(ch.tokens) == 0 || m.holder.ownFiles {
		return nil
	}
	var best *candidate
	bestWeight := 0
	for _, c := range m.candidates {
		if c.Standing == spec.SwitchedOff || m.held(c) {
			continue
		}
		if weight := m.weighTraces(c, ch); weight > bestWeight {
			best, bestWeight = c, weight
		} else if weight == bestWeight {
			best = nil
		}
	}
	return best
}

func (m matcher) weighTraces(c *candidate, ch *child) (weight int) {
	retitled := ch.isRetitled() && c.runsOn(programName(ch.executable()))
	if !retitled && len(c.Env) == 0 || !m.inProject(c, ch) || !c.startsIn(ch.folder()) {
		return 0
	}
	agreeing, differing := c.compareEnvironment(ch.environ())
	if differing > 0 {
		return 0
	}
	if inherited, _ := c.compareEnvironment(m.holder.environ); agreeing > inherited {
		weight += 4 * agreeing
	}
	if retitled && c.fills(ch) {
		weight += 2
	}
	// An editor has many children with titles, and need not have started the server at all.
	if retitled && !m.holder.program.Graphical {
		weight++
	}
	return weight
}

// isRetitled reports a command line that is a title alone. npm's title names its command, and needs no guess.
func (ch *child) isRetitled() bool {
	return strings.Join(ch.args[1:], "") == "" && ch.tokens[0] != "npm" && ch.tokens[0] != programName(ch.executable())
}

// runsOn reports whether the entry's command ends up as that executable.
func (c *candidate) runsOn(executable string) bool {
	if slices.ContainsFunc(c.forms(), func(f form) bool { return f[0] == executable }) {
		return true
	}
	file, name := c.locate(c.Command), programName(c.Command)
	return name != "npx" && name != "npm" && file != "" &&
		(programName(realPath(file)) == executable || interpreterOf(headOf(file)) == executable)
}

// fills reports whether the entry's command line is as long as the one that a title has overwritten: Node pads its title to that length.
func (c *candidate) fills(ch *child) bool {
	length := func(words ...string) int { return len(strings.Join(words, " ")) }
	file := c.locate(c.Command)
	for _, start := range [][]string{{c.Command}, {file}, {ch.executable()}, {interpreterOf(headOf(file)), file}} {
		if length(slices.Concat(start, c.Args)...) == length(ch.args...) {
			return true
		}
	}
	return false
}
