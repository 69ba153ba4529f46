package launch

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/sys/environ"
)

// A script is a file that a line runs.
type script struct {
	path, text string
	language   Kind
}

// languages tells a script's language by its extension.
var languages = map[string]Kind{
	".sh": Shell, ".bash": Shell, ".zsh": Shell, ".cmd": Cmd, ".bat": Cmd, ".ps1": PowerShell,
	".js": Interpreter, ".mjs": Interpreter, ".cjs": Interpreter, ".ts": Interpreter, ".mts": Interpreter, ".tsx": Interpreter,
	".py": Interpreter, ".rb": Interpreter, ".php": Interpreter, ".pl": Interpreter, ".lua": Interpreter, ".os": Interpreter,
}

// IsProgramFile tells a script or a program by its extension. Other files may be databases or logs.
func IsProgramFile(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return languages[extension] != 0 || listed(".pyz,.go,.jar,.dll,.exe", extension)
}

// longestScript is more than a start script takes. A longer file is a program or a bundled server.
const longestScript = 64 << 10

// readScript gives no text for what is too long or cannot be read: that is for the start to report.
func readScript(path string) (text string, exists bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a pipe would never end
		return "", false
	}
	if info.Size() == 0 || info.Size() > longestScript { // the files of /proc have no size, and some have no end
		return "", true
	}
	content, _ := os.ReadFile(path)
	return strings.TrimPrefix(string(content), "\uFEFF"), true
}

// Shebang gives the program that a script's #! line runs, looking through env; "" if it has none.
func Shebang(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	line, found := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !found || len(words) == 0 {
		return ""
	}
	commands := Line{words[0], slices.DeleteFunc(words[1:], func(word string) bool { return word == "-S" })}.Parse().Commands
	if commands[0].Program == "env" && len(commands) > 1 {
		return commands[1].words[0].text
	}
	return words[0]
}

// find looks for a script as a shell would. A bare name is in the working folder only for a program that is given it.
func (p *parser) find(name word, s scope, isArgument bool) (found script, exists bool) {
	if p.read == nil || s.behind&(Remote|WSL) != 0 || name.text == "" {
		return found, false
	}
	paths := []string{p.resolve(name, s)}
	if !strings.ContainsAny(name.text, `/\`) && !name.open {
		if !isArgument && s.behind&WindowsShell == 0 && languages[filepath.Ext(name.text)] == 0 {
			paths = nil
		}
		for _, folder := range filepath.SplitList(environ.Get(p.launch.Environ, "PATH")) {
			paths = append(paths, p.resolve(word{text: filepath.Join(folder, name.text)}, s))
		}
	}
	extensions := []string{""}
	if !isArgument && (s.behind&WindowsShell != 0 || filepath.Separator == '\\') {
		extensions = []string{".exe", ".bat", ".cmd", ""}
	}
	for _, path := range paths {
		for _, extension := range extensions {
			if text, exists := p.read(path + extension); exists {
				return script{path: path + extension, text: text}, true
			}
		}
	}
	return found, false
}

// file reads a script that is run. Its language is 0 if the file itself has to tell.
func (p *parser) file(name word, args phrase, s scope, language Kind) {
	found, exists := p.find(name, s, language != 0)
	if language == 0 {
		language = languages[strings.ToLower(filepath.Ext(found.path))]
		if interpreter := Shebang(found.text); interpreter != "" {
			known, _ := lookUp(Program(interpreter))
			language = known.kind&(Shell|PowerShell) | Interpreter
		}
	}
	if !exists || language == 0 || s.isRunning(found.path) || !p.step() {
		return
	}
	found.language = language
	p.scripts = append(p.scripts, found)
	s = s.withArguments(args)
	s.file = found.path
	switch text := (word{text: found.text}); {
	case language&Shell != 0:
		p.shellScript(text, s)
	case language&WindowsShell != 0:
		p.plainCommands(splitScript(text, language&WindowsShell), s, language&WindowsShell)
	default:
		p.subprocesses(found.text, s)
	}
}

func (s scope) isRunning(path string) bool {
	return s.file == path || s.parent != nil && s.parent.isRunning(path)
}

// include reads a file that a shell sources, and which so shares its variables.
func (p *parser) include(name word, s scope) {
	found, exists := p.find(name, s, true)
	if exists && !slices.ContainsFunc(p.scripts, func(other script) bool { return other.path == found.path }) {
		found.language, s.file = Shell, found.path
		p.scripts = append(p.scripts, found)
		p.shellScript(word{text: found.text}, s)
	}
}

// subprocess matches a line of JavaScript, Python or Ruby that starts a command. One that is indented may belong to a tool.
var subprocess = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:\w[^\n{#/]*?)?\b(?:exec|spawn|system|run|call|check_call|check_output|Popen)(?:File)?(?:Sync)?` +
		`\(\s*((?:\[?\s*["'\x60][^"'\x60\n]*["'\x60]\s*,?\s*)+)`)
})

// subprocesses finds the commands that a program in another language starts at its top level, with their words written out.
func (p *parser) subprocesses(text string, s scope) {
	first := len(p.Commands)
	for _, match := range subprocess().FindAllStringSubmatch(text, -1) {
		command := strings.Map(func(r rune) rune {
			if strings.ContainsRune("[,\"'`\n", r) {
				return ' '
			}
			return r
		}, match[1])
		p.shellScript(word{text: command}, s)
	}
	markAuxiliary(p.Commands[first:])
}

// packageScript reads what "npm run NAME" or "npm start" runs, and reports whether there is such a script.
func (p *parser) packageScript(c *Command, s scope) (found bool) {
	operands := c.words[1:].from(len(c.words[1:].options(c.takesValue)))
	if rest, verb := operands.after("run,run-script"); verb != "" {
		operands = rest.from(len(rest.options(c.takesValue)))
	}
	file, exists := p.find(word{text: "./package.json"}, s, true)
	var manifest struct{ Scripts map[string]string }
	if len(operands) == 0 || !exists || json.Unmarshal([]byte(file.text), &manifest) != nil || manifest.Scripts[operands[0].text] == "" {
		return false
	}
	s.file = file.path
	for _, stage := range []string{"pre", "", "post"} {
		if file.text = manifest.Scripts[stage+operands[0].text]; file.text != "" {
			p.scripts = append(p.scripts, file)
			p.shellScript(word{text: file.text}, s.withArguments(nil))
		}
	}
	return true
}

// Scripts gives the files that were read for the commands in them.
func (p Parsed) Scripts() (paths []string) {
	for _, s := range p.scripts {
		if s.language != Interpreter {
			paths = append(paths, s.path)
		}
	}
	return paths
}

// Files gives the scripts and programs that the line names or leads to. Some may not be there.
func (p Parsed) Files() (paths []string) {
	for _, s := range p.scripts {
		paths = append(paths, s.path)
	}
	resolver := parser{Parsed: p}
	for _, c := range p.Commands {
		for _, w := range c.words {
			if IsProgramFile(w.text) && c.behind&(Remote|WSL) == 0 && c.kind&inert == 0 {
				paths = append(paths, resolver.resolve(w, c.scope))
			}
		}
	}
	return paths
}
