package launch

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// labelKey marks the containers that checks start. A name would clash with the user's own --name, and removing by
// that name could hit the client's container.
const labelKey = "mcptray.check"

// A containerRun is one "docker run", "docker container run" or "docker compose run".
type containerRun struct {
	program string
	engine  phrase // the engine and its global options
	verb    word
	args    phrase
	compose bool
	inShell bool
}

var engineTakesValue = noneOf("-D", "--debug", "--tls", "--tlsverify", "-r", "--remote", "--syslog", "--noout", "--transient-store")

// containerCall reads an engine's "run" or "exec".
func (c *Command) containerCall() (run containerRun, found bool) {
	run = containerRun{program: c.Program, engine: c.words[:1+len(c.words[1:].options(engineTakesValue))], inShell: c.behind&Shell != 0}
	rest := c.words[len(run.engine):]
	args, verb := rest.after("run,exec,container run,container exec,compose run,compose exec")
	if verb != "" {
		run.verb, run.args, run.compose = rest[len(rest)-len(args)-1], args, strings.HasPrefix(verb, "compose")
	}
	return run, verb != ""
}

// containerCommand is what the engine runs in the container, as far as the line tells.
func (c *Command) containerCommand() phrase {
	run, _ := c.containerCall()
	options := run.args.options(runTakesValue)
	command := run.args.from(len(options) + 1)
	if entrypoint, found := options.value("--entrypoint"); found {
		return slices.Concat(phrase{entrypoint}, command)
	}
	return command
}

func (p Parsed) containerRuns() (runs []containerRun) {
	for _, c := range p.Commands {
		if c.kind&Engine == 0 || c.behind&Remote != 0 {
			continue
		}
		if run, found := c.containerCall(); found && run.verb.text == "run" {
			runs = append(runs, run)
		}
	}
	return runs
}

// editable reports whether the run can be given flags, and its engine asked again by the same words.
func (r containerRun) editable() bool {
	last := r.engine[len(r.engine)-1]
	inOnePiece := !slices.ContainsFunc(r.engine, func(w word) bool { return !w.editable || w.inScript != last.inScript })
	return inOnePiece && r.verb.editable && (!last.inScript || r.verb.inScript && r.verb.arg == last.arg && r.verb.start > last.start)
}

// mayPull reports whether a routine check could not keep the run from pulling, or a script means it to.
func (r containerRun) mayPull() bool {
	policy, _ := r.args.options(runTakesValue).value("--pull")
	edits := r.neverPull()
	if len(edits) == 0 || slices.ContainsFunc(edits, func(e edit) bool { return !e.at.editable }) {
		return true
	}
	return r.inShell && listed("always,newer", policy.text)
}

func (r containerRun) removes() bool {
	return slices.ContainsFunc(r.args, func(w word) bool { return w.text == "--rm" || w.text == "--rm=true" })
}

// LeavesContainer gives the engine, if the line runs a container without --rm.
func (p Parsed) LeavesContainer() string {
	for _, run := range p.containerRuns() {
		if !run.removes() {
			return run.program
		}
	}
	return ""
}

var runSwitches = []string{
	"--rm", "--interactive", "--tty", "--detach", "--init", "--privileged", "--read-only", "--publish-all", "--quiet", "--sig-proxy",
	"--no-healthcheck", "--oom-kill-disable", "--disable-content-trust", "--use-api-socket", "--replace", "--rmi", "--no-hosts", "--env-host",
	"--no-deps", "--no-TTY", "--build", "--service-ports", "--remove-orphans", "--quiet-pull",
}

func runTakesValue(option string) bool {
	if strings.HasPrefix(option, "--") {
		return !slices.Contains(runSwitches, option)
	}
	// Short switches may be joined, and only the last letter may want the next word.
	return len(strings.TrimLeft(option[1:], "itdPqT")) == 1
}

// neverPull replaces the user's own policy where there is one, since the last flag wins.
func (r containerRun) neverPull() (edits []edit) {
	options := r.args.options(runTakesValue)
	for i, w := range options {
		if strings.HasPrefix(w.text, "--pull=") {
			edits = append(edits, edit{at: w, with: []string{"--pull=never"}})
		} else if i > 0 && options[i-1].text == "--pull" {
			edits = append(edits, edit{at: w, with: []string{"never"}})
		}
	}
	if len(edits) == 0 && !r.compose { // all but the latest releases of Compose refuse the flag
		edits = append(edits, insertAfter(r.verb, "--pull=never"))
	}
	return edits
}

// A Sweep removes the container of one launch. Ending the engine's client is not enough: the container is the
// daemon's child, and as process 1 it ignores any signal that it has no handler for.
type Sweep struct {
	// Engine is the launch's own line up to the verb, so that it reaches the same daemon through the same wrappers.
	Engine Line `json:"engine"`
	// InScript is set if its last argument is a shell's script, which the rest must be added to.
	InScript bool   `json:"inScript,omitempty"`
	Label    string `json:"label"`
}

func (r containerRun) sweep(l Line, label string) Sweep {
	last := r.engine[len(r.engine)-1]
	sweep := Sweep{Engine: Line{l.Command, slices.Clone(l.Args[:last.arg+1])}, Label: label}
	if sweep.InScript = last.inScript; sweep.InScript { // without the script's other commands
		sweep.Engine.Args[last.arg] = l.Args[last.arg][last.commandStart:last.end]
	}
	return sweep
}

// Find is the command that prints the container's id, if it still exists.
func (s Sweep) Find() Line { return s.with("ps", "-a", "-q", "--filter", "label="+s.Label) }

var containerID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[0-9a-f]{12,64}\b`) })

// Remove is the command that does what --rm would have, given what Find printed; false if there is nothing to do.
func (s Sweep) Remove(found string) (Line, bool) {
	ids := containerID().FindAllString(found, -1)
	return s.with(append([]string{"rm", "-f", "-v"}, ids...)...), len(ids) > 0
}

func (s Sweep) with(words ...string) Line {
	args := slices.Clone(s.Engine.Args)
	if s.InScript {
		args[len(args)-1] += " " + strings.Join(words, " ")
		return Line{s.Engine.Command, args}
	}
	return Line{s.Engine.Command, append(args, words...)}
}
