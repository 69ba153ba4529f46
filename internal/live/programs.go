package live

import (
	"path"
	"slices"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/launch"
)

// A program says how to know a client's holder.
type program struct {
	client health.Client
	// names are those of its executable, its title or its script. Paths are lower-case parts of where one of them lies.
	names, paths []string
	habits       Habits
	// daemonWord is the argument that makes it a holder for several windows.
	daemonWord string
	// guests are the clients that run inside it, as extensions.
	guests []health.Client
	// graphical marks one whose own folder says nothing about the project; lazy, one that starts servers on demand.
	graphical, lazy bool
	// holdsPipes marks one that stays connected to a server whose wrapper has died.
	holdsPipes bool
}

var (
	brisk      = Habits{Keeping: UntilQuit, Brisk: true}
	extensions = []health.Client{"cline", "roo", "kilo", "continue"}
)

// programs is searched by path first, since the desktop apps of Claude and Cursor share names with other programs.
var programs = []program{
	{
		client: "claude-code", names: []string{"claude", "claude-wrapped"}, habits: brisk,
		paths: []string{"/@anthropic-ai/claude-code", "/claude/claude-code/", "/claude/versions/"},
	},
	{
		client: "claude-desktop", names: []string{"claude-desktop"}, graphical: true,
		paths: []string{"/claude.app/", "/anthropicclaude/", "/windowsapps/claude_", "/claude-desktop/"},
	},
	{
		client: "codex", names: []string{"codex"}, paths: []string{"/codex-x86_64-", "/codex-aarch64-"},
		habits: Habits{Keeping: UntilQuit}, daemonWord: "app-server", holdsPipes: true,
	},
	{client: "gemini", names: []string{"gemini"}, paths: []string{"/@google/gemini-cli/"}, habits: brisk},
	{client: "qwen", names: []string{"qwen"}, paths: []string{"/qwen-code/"}, habits: brisk},
	{client: "dsh", names: []string{"dsh"}, paths: []string{"/@deepseek-ai/dsh/"}, habits: Habits{Keeping: WithRestarts}},
	{client: "opencode", names: []string{"opencode", "opencode-cli"}, habits: Habits{Keeping: AtWill, Brisk: true}},
	{client: "copilot", names: []string{"copilot"}, paths: []string{"/@github/copilot/"}, habits: brisk, holdsPipes: true},
	{client: "cline", names: []string{"cline"}, habits: brisk, daemonWord: "--cline-hub-daemon"},
	{client: "goose", names: []string{"goose", "goosed"}, lazy: true},
	{client: "kimi", names: []string{"kimi", "kimi-code", "kimi-cli"}, paths: []string{"/kimi-code/"}},
	{client: "amp", names: []string{"amp"}, paths: []string{"/@sourcegraph/amp/"}},
	{client: "kilo", names: []string{"kilo", "kilocode"}},
	{client: "crush", names: []string{"crush"}},
	{client: "continue", names: []string{"cn", "continue-binary"}, paths: []string{"/@continuedev/cli/"}},
	{client: "kiro", names: []string{"kiro-cli", "kiro-cli-chat"}},
	{client: "cursor", names: []string{"cursor-agent"}, paths: []string{"/cursor-agent/"}},
	{client: "antigravity", names: []string{"agy"}},
	{client: "junie", names: []string{"junie"}},
	editor("cursor", []string{"cursor"}, "/.cursor-server/"),
	// Antigravity and Windsurf start servers from a language server, which only its folder tells apart.
	editor("antigravity", []string{"antigravity"}, "/extensions/antigravity/", "/antigravity.app/"),
	editor("windsurf", []string{"windsurf", "devin"}, "/extensions/windsurf/", "/.windsurf-server/"),
	editor("kiro", []string{"kiro"}),
	editor("trae", []string{"trae", "trae cn", "trae-cn"}),
	{
		client: "vscode", names: []string{"code", "code-insiders", "code - insiders", "code-oss", "codium", "vscodium"},
		paths:  []string{"/.vscode-server/cli/", "/.vscode-server/bin/", "/.vscode-server-insiders/cli/", "/code-server/lib/vscode/"},
		guests: extensions, graphical: true, lazy: true,
	},
	{client: "zed", names: []string{"zed", "zed-editor", "zeditor"}, graphical: true},
	{client: "warp", names: []string{"warp", "warp-terminal"}, paths: []string{"/warp.app/"}, graphical: true, lazy: true},
	{
		client: "lmstudio", names: []string{"lm studio", "lm-studio"}, paths: []string{"/.lmstudio/.internal/"},
		graphical: true, lazy: true,
	},
	{
		client: "junie", graphical: true, lazy: true,
		names: []string{"idea", "idea64", "pycharm", "pycharm64", "webstorm", "webstorm64", "goland", "goland64",
			"phpstorm", "phpstorm64", "rider", "rider64", "clion", "clion64", "rubymine", "rubymine64", "rustrover", "rustrover64"},
	},
}

func editor(client health.Client, names []string, paths ...string) program {
	return program{client: client, names: names, paths: paths, guests: extensions, graphical: true}
}

// isErrand reports a subcommand that starts servers only to look at them, or that makes the client a server itself.
func isErrand(args []string) bool {
	for i, arg := range args {
		// With no subcommand of its own, "mcp" is a flag's value.
		if arg == "mcp-server" || arg == "doctor" || arg == "mcp" && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			return true
		}
	}
	return false
}

// recognise gives the client that a process belongs to, or nil.
func recognise(executable string, args []string) *program {
	if len(args) == 0 || isErrand(args[1:]) {
		return nil
	}
	files := []string{executable, args[0]}
	if isInterpreter(programName(executable)) || isInterpreter(programName(args[0])) {
		files = append(files, scriptOf(args))
	}
	// Only the capital tells Claude's desktop app from Claude Code, wherever it is installed.
	if name := path.Base(slashed(executable)); name == "Claude" || name == "Claude.exe" {
		return firstProgram(func(p *program) bool { return p.client == "claude-desktop" })
	}
	var paths, names []string
	for _, file := range files {
		// Electron's children on macOS are "Code Helper (Plugin)" and the like; npm hides some programs behind a dot.
		name, _, _ := strings.Cut(programName(file), " helper")
		paths, names = append(paths, strings.ToLower(slashed(file))), append(names, strings.TrimPrefix(name, "."))
	}
	everywhere := strings.Join(paths, "\n")
	byPath := firstProgram(func(p *program) bool {
		return slices.ContainsFunc(p.paths, func(part string) bool { return strings.Contains(everywhere, part) })
	})
	byName := firstProgram(func(p *program) bool {
		own := names
		if p.graphical { // it is never a script, and its name is a common word
			own = names[:2]
		}
		return slices.ContainsFunc(p.names, func(name string) bool { return slices.Contains(own, name) })
	})
	// A name of its own outranks the folder of the editor whose Node it runs on.
	if byPath == nil || byName != nil && byPath.guests != nil && byName.guests == nil {
		return byName
	}
	return byPath
}

func firstProgram(fits func(*program) bool) *program {
	for i := range programs {
		if fits(&programs[i]) {
			return &programs[i]
		}
	}
	return nil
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
