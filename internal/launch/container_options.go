package launch

import (
	"slices"
	"strings"
)

// A Container is what a "docker run" asks for.
type Container struct {
	Interactive, Terminal, Detached bool
	// TerminalFlag is the option that asks for a terminal, as written.
	TerminalFlag string
	HostNetwork  bool
	// Variables are the values of -e: NAME or NAME=value.
	Variables []string
	// MoreVariables means that a file or the engine's own environment adds to them.
	MoreVariables bool
	// Expands means that a shell may fill in more options.
	Expands bool
	// Args are the words after the image.
	Args []string
}

// Container reads the line's plain "docker run". Compose has other defaults, and takes the rest from its file.
func (p Parsed) Container() (c Container, found bool) {
	runs := p.containerRuns()
	if len(runs) != 1 || runs[0].compose {
		return c, false
	}
	words := runs[0].args.texts()
	options := runs[0].args.options(runTakesValue).texts()
	c.Args = words[min(len(options)+1, len(words)):]
	for i := 0; i < len(options); i++ {
		written := options[i]
		if !strings.HasPrefix(written, "-") {
			c.Expands = true
			continue
		}
		option, value, joined := strings.Cut(written, "=")
		if !strings.HasPrefix(written, "--") {
			option, value = c.readSwitches(written)
			joined = value != ""
		}
		if !joined && runTakesValue(written) && i+1 < len(options) {
			i++
			value = options[i]
		}
		c.read(option, value, written)
	}
	return c, true
}

// readSwitches takes the letters of -it, and gives the option that ends them, as in -ieNAME.
func (c *Container) readSwitches(written string) (option, value string) {
	rest := strings.TrimLeft(written[1:], "itdPq")
	if strings.HasPrefix(rest, "=") {
		value, rest = rest[1:], ""
	}
	letters, _, _ := strings.Cut(strings.TrimSuffix(written[1:], rest), "=")
	for _, letter := range letters {
		c.read("-"+string(letter), value, written)
	}
	if rest == "" {
		return "", value
	}
	return "-" + rest[:1], strings.TrimPrefix(rest[1:], "=")
}

func (c *Container) read(option, value, written string) {
	on := value != "false"
	switch option {
	case "-i", "--interactive":
		c.Interactive = on
	case "-t", "--tty":
		c.Terminal, c.TerminalFlag = on, written
	case "-d", "--detach":
		c.Detached = on
	case "-e", "--env":
		c.Variables = append(c.Variables, value)
	case "--env-file", "--env-host":
		c.MoreVariables = true
	case "--network", "--net":
		c.HostNetwork = value == "host"
	}
}

// Passes reports whether the container may be given a variable.
func (c Container) Passes(name string) bool {
	return c.MoreVariables || c.Expands || slices.ContainsFunc(c.Variables, func(variable string) bool {
		return variable == name || strings.HasPrefix(variable, name+"=")
	})
}
