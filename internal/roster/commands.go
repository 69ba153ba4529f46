package roster

import (
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/clients/entry"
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
	for _, arg := range e.Args {
		if !slices.Contains(wrappers, proc.Program(e.Command)) {
			words = append(words, arg)
			continue
		}
		for _, quoted := range shellWord.FindAllString(arg, -1) {
			words = append(words, strings.Trim(quoted, `"'`))
		}
	}
	return words
}

var shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s;&|()]+`)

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
	if i := findProgram(words, containers); i >= 0 && slices.Contains(words[i:], "run") &&
		!slices.Contains(words[i:], "--rm") && !slices.Contains(words[i:], "--rm=true") && !slices.Contains(words[i:], "gateway") {
		return check.Reason{Cause: status.CauseMayLitter, Subject: proc.Program(words[i])}
	}
	return check.Reason{}
}

func downloads(e entry.Entry) bool { return findProgram(commandWords(e), downloaders) >= 0 }

var (
	bridgeWord     = regexp.MustCompile(`(^|[/\\])mcp-remote(@[^/\\]*|\.cmd|[/\\]dist[/\\]proxy\.js)?$`)
	bridgeVariable = regexp.MustCompile(`\$\{([^}]+)\}`)
)

// bridgeTarget gives what an mcp-remote command connects to. Starting the bridge itself
// could open a browser. The URL is "" if it cannot be read off the command line.
func bridgeTarget(e entry.Entry) (target check.Target, isBridge bool) {
	words := commandWords(e)
	start := slices.IndexFunc(words, bridgeWord.MatchString)
	if start < 0 {
		return target, false
	}
	// After "cmd /c" the arguments are already apart, and a header may hold spaces.
	if exact := slices.IndexFunc(e.Args, func(arg string) bool { return arg == words[start] }); exact >= 0 {
		words, start = e.Args, exact
	}
	target = check.Target{Transport: check.HTTP, Headers: map[string]string{}}
	environ := slices.Concat(e.Inherited, pairs(e.Env))
	for i := start + 1; i < len(words); i++ {
		switch word, previous := words[i], words[i-1]; {
		case previous == "--header":
			name, value, _ := strings.Cut(word, ":")
			target.Headers[name] = strings.TrimSpace(bridgeVariable.ReplaceAllStringFunc(value, func(variable string) string {
				content, _ := proc.Getenv(environ, variable[2:len(variable)-1])
				return content
			}))
		case previous == "--transport" && strings.HasPrefix(word, "sse-only"):
			target.Transport = check.SSE
		case target.URL == "" && previous != "--resource":
			if _, ok := parseURL(word); ok {
				target.URL = word
			}
		}
	}
	return target, true
}
