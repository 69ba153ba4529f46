package live

import (
	"path"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/launch"
)

// A program is one of a client's declared programs.
type program struct {
	spec.Program
	client *spec.Client
}

// programs has the graphical ones last: a terminal client may be installed inside a desktop app's folder.
type programs []*program

func programsOf(clients []*spec.Client) (list programs) {
	for _, client := range clients {
		for _, p := range client.Programs {
			list = append(list, &program{p, client})
		}
	}
	slices.SortStableFunc(list, func(a, b *program) int { return score(a.Graphical) - score(b.Graphical) })
	return list
}

func (list programs) first(fits func(*program) bool) *program {
	if at := slices.IndexFunc(list, fits); at >= 0 {
		return list[at]
	}
	return nil
}

// isErrand reports a subcommand that starts servers only to look at them, that makes the client a server itself, or that
// only looks after its daemon.
func isErrand(args []string) bool {
	for i, arg := range args {
		if arg == "daemon" && i > 0 && args[i-1] == "app-server" {
			return true
		}
		// With no subcommand of its own, "mcp" is a flag's value.
		if arg == "mcp-server" || arg == "doctor" || arg == "mcp" && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			return true
		}
	}
	return false
}

// recognise gives the client that a process belongs to, or nil.
func (list programs) recognise(executable string, args []string) *program {
	if len(args) == 0 || isErrand(args[1:]) {
		return nil
	}
	found, line := list.byFiles(executable, args), strings.ToLower(slashed(strings.Join(args, " ")))
	if found != nil && slices.ContainsFunc(found.Helpers, func(part string) bool { return strings.Contains(line, part) }) {
		return nil
	}
	return found
}

func (list programs) byFiles(executable string, args []string) *program {
	files := []string{executable, args[0]}
	if slices.ContainsFunc(files, func(file string) bool {
		name := programName(file)
		return isInterpreter(name) || name != "" && list.first(func(p *program) bool { return p.OwnNode == name }) != nil
	}) {
		files = append(files, scriptOf(args))
	}
	if exact := list.first(func(p *program) bool { return slices.Contains(p.ExactNames, path.Base(slashed(executable))) }); exact != nil {
		return exact
	}
	var paths, names []string
	for _, file := range files {
		// Electron's children on macOS are "Code Helper (Plugin)" and the like; npm hides some programs behind a dot.
		name, _, _ := strings.Cut(programName(file), " helper")
		paths, names = append(paths, strings.ToLower(slashed(file))), append(names, strings.TrimPrefix(name, "."))
	}
	everywhere := strings.Join(paths, "\n")
	byPath := list.first(func(p *program) bool {
		return slices.ContainsFunc(p.Paths, func(part string) bool { return strings.Contains(everywhere, part) })
	})
	byName := list.first(func(p *program) bool {
		own := names
		if p.Graphical { // it is never a script, and its name is a common word
			own = names[:2]
		}
		return slices.ContainsFunc(p.Names, func(name string) bool { return slices.Contains(own, name) })
	})
	// A name of its own outranks the folder of the editor whose Node it runs on.
	if byPath == nil || byName != nil && byPath.RunsExtensions && !byName.RunsExtensions {
		return byName
	}
	return byPath
}

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// scriptOf gives the file that an interpreter runs, or "".
func scriptOf(args []string) string {
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-c" || arg == "-e":
			return ""
		case slices.Contains([]string{"-r", "--require", "--import", "--loader"}, arg):
			i++
		case !strings.HasPrefix(arg, "-"):
			return arg
		}
	}
	return ""
}

func isInterpreter(name string) bool { return launch.Is(name, launch.Shell|launch.Interpreter) }

// programName is a program's or script's bare name, the same for all the names that shims and versions give it.
func programName(file string) string {
	name := launch.Program(file)
	if extension := path.Ext(name); slices.Contains([]string{".js", ".cjs", ".mjs", ".py", ".ps1"}, extension) {
		name = strings.TrimSuffix(name, extension)
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pythonw":
		return "python"
	case "node", "nodejs":
		return "node"
	case "npx-cli", "npm-cli":
		return strings.TrimSuffix(name, "-cli")
	case "podman":
		return "docker"
	}
	return name
}
