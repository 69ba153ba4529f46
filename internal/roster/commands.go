package roster

import (
	"slices"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/cmdline"
)

var (
	shells = []string{"sh", "bash", "zsh", "dash", "fish", "cmd", "powershell", "pwsh"}
	// wrappers run one of their arguments.
	wrappers   = append([]string{"env", "wsl", "exec", "timeout", "nice", "nohup"}, shells...)
	prompting  = []string{"op", "sudo", "doas", "pkexec", "ssh", "runas"}
	containers = []string{"docker", "podman"}
)

// commandWords is the command line as words, with the script of a shell split as well.
func commandWords(e spec.Entry) []string {
	words := []string{e.Command}
	if !slices.Contains(wrappers, cmdline.Program(e.Command)) {
		return append(words, e.Args...)
	}
	for _, arg := range e.Args {
		words = append(words, cmdline.Split(arg)...)
	}
	return words
}

// findProgram gives the index of the first word that runs one of the programs, or -1.
func findProgram(words, programs []string) int {
	if !slices.Contains(wrappers, cmdline.Program(words[0])) {
		words = words[:1]
	}
	return slices.IndexFunc(words, func(word string) bool { return slices.Contains(programs, cmdline.Program(word)) })
}

func lineOf(e spec.Entry) launch.Line { return launch.Line{Command: e.Command, Args: e.Args} }

// caution says why a command should not be run unasked.
func caution(e spec.Entry) health.Reason {
	if program := lineOf(e).Runs(prompting...); program != "" {
		return health.Reason{Cause: health.CauseMayPrompt, Subject: program}
	}
	if engine := lineOf(e).LeavesContainer(); engine != "" {
		return health.Reason{Cause: health.CauseMayLitter, Subject: engine}
	}
	return harm(e)
}
