package roster

import (
	"slices"

	"mcptray/internal/check"
	"mcptray/internal/clients/entry"
	"mcptray/internal/plain"
	"mcptray/internal/proc"
	"mcptray/internal/status"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh"}
	// wrappers run one of their arguments.
	wrappers    = append([]string{"env", "wsl", "exec", "timeout", "nice", "nohup"}, shells...)
	prompting   = []string{"op", "sudo", "doas", "pkexec", "ssh", "runas"}
	containers  = []string{"docker", "podman"}
	downloaders = []string{"npx", "pnpx", "bunx", "uvx", "pipx", "pnpm", "yarn", "uv", "docker", "podman"}
)

// commandWords is the command line as words, with the script of a shell split as well.
func commandWords(e entry.Entry) []string {
	words := []string{e.Command}
	if !slices.Contains(wrappers, proc.Program(e.Command)) {
		return append(words, e.Args...)
	}
	for _, arg := range e.Args {
		words = append(words, plain.Words(arg)...)
	}
	return words
}

// findProgram gives the index of the first word that runs one of the programs, or -1.
func findProgram(words, programs []string) int {
	if !slices.Contains(wrappers, proc.Program(words[0])) {
		words = words[:1]
	}
	return slices.IndexFunc(words, func(word string) bool { return slices.Contains(programs, proc.Program(word)) })
}

// caution says why a command should not be run unasked.
func caution(e entry.Entry) check.Reason {
	words := commandWords(e)
	if i := findProgram(words, prompting); i >= 0 {
		return check.Reason{Cause: status.CauseMayPrompt, Subject: proc.Program(words[i])}
	}
	if i := findProgram(words, containers); i >= 0 && leavesContainer(words[i+1:]) {
		return check.Reason{Cause: status.CauseMayLitter, Subject: proc.Program(words[i])}
	}
	return check.Reason{}
}

// leavesContainer is true of "run" without --rm, but not of a "run" that belongs to the
// MCP gateway or to a command inside a container.
func leavesContainer(args []string) bool {
	verb := slices.IndexFunc(args, func(arg string) bool { return arg == "run" || arg == "exec" || arg == "mcp" })
	return verb >= 0 && args[verb] == "run" && !slices.Contains(args, "--rm") && !slices.Contains(args, "--rm=true")
}

func downloads(e entry.Entry) bool { return findProgram(commandWords(e), downloaders) >= 0 }
