package launch

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/sys/environ"
)

// A Launch is a command as a client would start it.
type Launch struct {
	Line
	Environ []string
	Dir     string
}

// Parsed is what a line would run. Every branch of a script counts.
type Parsed struct {
	// Commands has the line itself first, and each wrapper before the command that it runs.
	Commands []*Command
	// HasInlineScript means that some argument is read as code, as after sh -c.
	HasInlineScript bool

	launch     Launch
	scripts    []script
	background bool // a script starts something and does not wait for it
}

// A Command is one simple command that a line would run.
type Command struct {
	Program string // the bare name
	program
	words phrase
	scope
	// auxiliary marks a command that a script runs on the way to the one that it ends in.
	auxiliary bool
}

// A scope is what a command inherits.
type scope struct {
	parent *Command
	// behind has the kinds of all the programs that lead up to the command.
	behind    Kind
	depth     int
	dir       string
	file      string            // the script that is being read, if any
	variables map[string]phrase // those that the line sets; $@ and arrays have several words
}

// Words are the program, as it is written, and its arguments.
func (c *Command) Words() []string { return c.words.texts() }

// IsLocal reports whether the command runs on this machine, and in no container.
func (c *Command) IsLocal() bool { return c.behind&Remote == 0 }

// Args are the words after the program.
func (c *Command) Args() []string { return c.words[1:].texts() }

// Parse reads the line alone. It touches no file, and knows no variable but those that the line sets.
func (l Line) Parse() Parsed { return Launch{Line: l}.ParseWith(nil) }

// Parse also reads the script files that the launch would run.
func (l Launch) Parse() Parsed { return l.ParseWith(readScript) }

// ParseWith takes the script files from read, which may be nil.
func (l Launch) ParseWith(read func(path string) (text string, exists bool)) Parsed {
	p := parser{Parsed: Parsed{launch: l}, read: read, seen: map[place]bool{}}
	p.run(l.phrase(), scope{dir: l.Dir})
	return p.Parsed
}

// Runs gives the first program of any of the kinds that the line runs on this machine, or "".
func (p Parsed) Runs(kinds Kind) string {
	for _, c := range p.Commands {
		if c.kind&kinds != 0 && c.IsLocal() {
			return c.Program
		}
	}
	return ""
}

// Calls gives the commands that run one of the programs on this machine.
func (p Parsed) Calls(programs ...string) []*Command {
	return slices.DeleteFunc(slices.Clone(p.Commands), func(c *Command) bool {
		return !c.IsLocal() || !slices.Contains(programs, c.Program)
	})
}

// These end a script that starts itself.
const (
	deepestNesting = 32
	mostCommands   = 2000
	mostSteps      = 300
)

type parser struct {
	Parsed
	read func(path string) (text string, exists bool)
	// seen keeps a command from counting twice, as when it follows "--" and a script's "$@" leads to it too.
	seen map[place]bool
	// steps counts the scripts and functions that have been entered.
	steps int
}

func (p *parser) step() (allowed bool) {
	p.steps++
	return p.steps <= mostSteps
}

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*=($|[^=])`) })

// run adds a command, and all that it leads to.
func (p *parser) run(words phrase, s scope) {
	s.variables = maps.Collect(maps.All(s.variables))
	for ; s.parent != nil && len(words) > 0 && assignment().MatchString(words[0].text); words = words[1:] {
		name, value, _ := strings.Cut(words[0].text, "=")
		s.variables[name] = phrase{{text: value, open: words[0].open}}
	}
	if len(words) == 0 || p.seen[words[0].place] || s.depth > deepestNesting || len(p.Commands) >= mostCommands {
		return
	}
	p.seen[words[0].place] = words[0].editable
	c := &Command{Program: Program(words[0].text), words: words, scope: s}
	var known bool
	c.program, known = lookUp(c.Program)
	p.Commands = append(p.Commands, c)
	s.parent, s.behind, s.depth = c, s.behind|c.kind, s.depth+1
	switch args := words[1:]; {
	case !known:
		p.file(words[0], args, s, 0)
		p.unknownWrapper(args, s)
	case c.kind&Shell != 0:
		p.shell(c, s)
	case c.kind&Cmd != 0:
		p.cmd(args, s)
	case c.kind&PowerShell != 0:
		p.powerShell(args, s)
	case c.kind&Engine != 0:
		p.run(c.containerCommand(), s)
	case c.kind&inert == 0:
		p.wrapper(c, s)
	}
}

// folderFlags tell a wrapper where to run its command.
const folderFlags = "--directory,--project,--prefix,--cwd,--dir,-C,--chdir"

// wrapped gives the command that a well-known wrapper runs, and the wrapper's own words before it.
func (c *Command) wrapped() (own, command phrase) {
	args := c.words[1:]
	command, verb := args.after(c.verbs)
	if verb == "" && c.kind&wraps == 0 {
		return args, nil
	} else if verb == "" {
		command = args
	}
	if c.kind&tools != 0 {
		command = command[max(0, slices.IndexFunc(command, func(w word) bool { return w.text == "--" || listed(c.scriptFlags, w.text) })):]
	}
	command = command.from(len(command.options(c.takesValue)) + c.operands)
	command = command.from(len(command.options(c.takesValue)))
	for len(command) > 0 && listed("--,~", command[0].text) { // wsl takes ~ for the folder to start in
		command = command[1:]
	}
	return args[:len(args)-len(command)], command
}

func (p *parser) wrapper(c *Command, s scope) {
	own, command := c.wrapped()
	if folder, found := own.value(folderFlags); found {
		s.dir = p.resolve(folder, s)
		c.dir = s.dir
	}
	text, hasScript := own.value(c.scriptFlags)
	switch {
	case hasScript && c.Program == "env": // it splits the text, and the other words follow
		p.run(slices.Concat(slices.Concat(splitScript(text, Shell)...), command), s)
	case hasScript:
		p.inlineScript(text, nil, s)
	case c.Program == "ssh" && len(command) > 0: // it joins the words for the shell at the other end
		p.inlineScript(word{text: strings.Join(command.texts(), " ")}, nil, s)
	case c.kind&WSL != 0:
		p.plainCommands(splitAtOperators(command), s, Shell)
	case len(command) > 0:
		p.run(command, s)
	case c.kind&packageJSON != 0 && p.packageScript(c, s):
	case c.kind&Interpreter != 0:
		p.interpreter(c, s)
	case c.kind&wraps == 0 && own.index("--") >= 0:
		p.run(own[own.index("--")+1:], s)
	}
}

func (p *parser) interpreter(c *Command, s scope) {
	args := c.words[1:]
	options := args.options(c.takesValue)
	operands := args[len(options):]
	switch {
	case len(operands) == 0:
	case options.index("-c") >= 0, options.index("-e") >= 0:
		p.HasInlineScript = true
	case options.index("-m") >= 0:
		p.run(operands, s)
	case listed("npm-cli.js,npx-cli.js", Program(operands[0].text)):
		p.run(slices.Concat(phrase{{text: Program(operands[0].text)[:len("npm")]}}, operands[1:]), s)
	default:
		p.file(operands[0], operands[1:], s, Interpreter)
		if at := operands.index("--"); at >= 0 {
			p.run(operands[at+1:], s)
		}
	}
}

// unknownWrapper finds what could hardly be anything but a command among the arguments of a program that we do not know.
func (p *parser) unknownWrapper(args phrase, s scope) {
	for i := 0; i+1 < len(args); i++ {
		text, next := args[i].text, args[i+1].text
		first, _, hasSpace := strings.Cut(next, " ")
		switch {
		case text == "--":
			p.run(args[i+1:], s)
		case Is(text, Engine) && next == "run", Is(text, Shell) && isScriptFlag(next), Is(text, Launcher) && listed("-y,--yes", next):
			p.run(args[i:], s)
		case listed("-c,--command,--cmd,--run,--exec,--stdio", text) && hasSpace && Is(first, ^inert):
			p.inlineScript(args[i+1], nil, s)
		default:
			continue
		}
		return
	}
}

// variable gives the words of a variable, or false if it is not known to be set.
func (p *parser) variable(name string, s scope) (phrase, bool) {
	if value, set := s.variables[name]; set {
		return value, true
	}
	value, set := environ.Lookup(p.launch.Environ, name)
	return phrase{{text: value}}, set
}

// assign makes a variable open if it gets a second value, since either may be in a branch that is not taken.
func (p *parser) assign(name string, value phrase, s scope) {
	if old, set := p.variable(name, s); set && !slices.Equal(old.texts(), value.texts()) {
		value = slices.Clone(value)
		for i := range value {
			value[i].open = true
		}
	}
	s.variables[name] = value
}

// resolve gives the path that a word names. An unknown folder in it is taken for the script's own, as after dirname "$0".
func (p *parser) resolve(w word, s scope) string {
	path := w.text
	if s.behind&WindowsShell != 0 {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	if at := strings.LastIndexAny(path, "$%"); w.open && at >= 0 && s.file != "" {
		_, rest, _ := strings.Cut(path[at:], "/")
		return filepath.Join(filepath.Dir(s.file), rest)
	}
	if rest, found := strings.CutPrefix(path+"/", "~/"); found {
		return filepath.Join(environ.Get(p.launch.Environ, "HOME"), rest)
	}
	if filepath.IsAbs(path) || strings.HasPrefix(filepath.ToSlash(path), "/") {
		return path
	}
	return filepath.Join(s.dir, path)
}
