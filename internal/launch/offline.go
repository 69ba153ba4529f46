package launch

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/launch/cmdline"
)

// A family is the launchers that read the same variables.
type family struct {
	mention *regexp.Regexp
	// offline keeps them to the cache. The server inherits it, so it is only what no other program reads.
	offline []string
	// common marks those that any shell script may reach by way of another. The others' variables can do harm where
	// they are not needed: Yarn 3 refuses to run, and Bun stops installing a script's imports from its cache.
	common bool
	// byFlag marks one whose variable is needed only in a script, where we cannot add a flag.
	byFlag bool
}

var families = sync.OnceValue(func() []family {
	named := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^\w.-])(` + pattern + `)($|[^\w/\\-])`)
	}
	return []family{
		// npm asks for its own latest version even when offline, and at the level "silent" it hides why it failed.
		{mention: named(`np[mx]|pnp[mx]`), common: true, offline: []string{
			"npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_loglevel=error",
			"pnpm_config_offline=true", "COREPACK_ENABLE_NETWORK=0",
		}},
		{mention: named(`uvx?`), common: true, offline: []string{"UV_OFFLINE=1"}},
		{mention: named(`pipx`), common: true, offline: []string{"PIP_NO_INDEX=1", "UV_OFFLINE=1"}},
		{mention: named(`yarn(\.cmd)?\W+dlx`), offline: []string{
			"YARN_ENABLE_NETWORK=0", "YARN_ENABLE_OFFLINE_MODE=1", "COREPACK_ENABLE_NETWORK=0",
		}},
		{mention: named(`bunx|bun(\.exe)?\W+x`), byFlag: true, offline: []string{"BUN_OPTIONS=--no-install"}},
	}
})

// involved gives the launchers that the line names, or that its scripts may run.
func (l Launch) involved() (involved []family) {
	line := strings.Join(append([]string{l.Command}, l.Args...), " ")
	scripts, hasShellScript := l.scripts()
	for _, f := range families() {
		if f.mention.MatchString(line) || f.common && hasShellScript || f.mention.MatchString(scripts) {
			f.byFlag = f.byFlag && !f.mention.MatchString(scripts) && len(l.bunxCalls()) > 0
			involved = append(involved, f)
		}
	}
	return involved
}

var (
	shellScripts = []string{".sh", ".bash", ".zsh", ".cmd", ".bat", ".ps1"}
	otherScripts = []string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb"}
)

// scripts gives the text of the wrapper scripts on the line. The launchers' own shims do not count.
func (l Launch) scripts() (text string, hasShellScript bool) {
	if !l.isWrapped() && l.Downloads() {
		return "", false
	}
	for i, name := range l.Words() {
		if i == 0 {
			name = l.Path
		}
		extension := strings.ToLower(filepath.Ext(name))
		isShell, isOther := slices.Contains(shellScripts, extension), slices.Contains(otherScripts, extension)
		if i > 0 && !isOther && !isShell && !l.isWrapped() {
			continue
		}
		content := readScript(l.locate(name))
		interpreter, _ := cmdline.Interpreter(content)
		if isShell || isOther || interpreter != "" {
			text += content + "\n"
		}
		hasShellScript = hasShellScript || isShell || slices.Contains(shells, cmdline.Program(interpreter))
	}
	return text, hasShellScript
}

// locate finds a file as a shell would: from the home folder, the working folder or PATH.
func (l Launch) locate(name string) string {
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, found := strings.CutPrefix(name, home); found {
			return filepath.Join(getenv(l.Environ, "HOME"), rest)
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	for _, folder := range append([]string{l.Dir}, filepath.SplitList(getenv(l.Environ, "PATH"))...) {
		for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, name+".cmd")} {
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return path
			}
		}
	}
	return ""
}

// readScript gives "" for anything too long to be a wrapper, such as a program or a bundled server.
func readScript(path string) string {
	const longestWrapper = 64 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longestWrapper {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	content, _ := io.ReadAll(io.LimitReader(file, longestWrapper))
	return string(content)
}

func (l Launch) offlineEnviron(involved []family) []string {
	var settings []string
	for _, f := range involved {
		if !f.byFlag {
			settings = append(settings, f.offline...)
		}
	}
	if l.fetchesWithGit() { // which knows nothing of npm's or pip's offline modes
		settings = append(settings, "GIT_ALLOW_PROTOCOL=file")
	}
	environ := slices.Clone(l.Environ)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if name == "BUN_OPTIONS" {
			value = strings.TrimSpace(getenv(environ, name) + " " + value)
		}
		environ = setenv(environ, name, value)
		if l.Runs("wsl") != "" { // only what WSLENV names crosses into Linux
			environ = setenv(environ, "WSLENV", strings.TrimPrefix(getenv(environ, "WSLENV")+":"+name, ":"))
		}
	}
	return environ
}

var gitSource = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(--[\w-]+=)?(git\+|git:|git@|github:|gitlab:|bitbucket:|https://github\.com/|\w[\w.-]*/[\w.-]+(#.*)?$)`)
})

func (l Line) fetchesWithGit() bool {
	sources := slices.Concat(l.npxPackages()...)
	for _, c := range l.calls("pipx") {
		sources = append(sources, slices.DeleteFunc(c.args.texts(), func(text string) bool { return !strings.Contains(text, "git+") })...)
	}
	return slices.ContainsFunc(sources, gitSource().MatchString)
}

// offlineLine does what no variable can.
func (l Line) offlineLine() Line {
	var edits []edit
	for _, run := range l.containerRuns() {
		edits = append(edits, run.neverPull()...)
	}
	for _, c := range l.bunxCalls() {
		edits = append(edits, withoutInstall(c)...)
	}
	for _, args := range l.npxCalls() {
		for _, w := range args.options(npxTakesValue) {
			if slices.Contains([]string{"-s", "--silent", "--loglevel=silent"}, w.text) {
				edits = append(edits, remove(w))
			}
		}
	}
	for _, c := range l.calls("uv", "uvx") {
		edits = append(edits, withoutRefresh(c)...)
	}
	return l.edited(edits)
}

// bunxCalls gives each bunx or bun x, led up to where it takes its own flags.
func (l Line) bunxCalls() (calls []call) {
	for _, c := range l.calls("bunx", "bun") {
		if c.program == "bunx" {
			calls = append(calls, c)
		} else if rest, isBunx := c.args.after(oneOf(), "x"); isBunx {
			calls = append(calls, call{c.program, slices.Concat(c.lead, c.args[:len(c.args)-len(rest)]), rest})
		}
	}
	return calls
}

var latestPackage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@[\w.-]+/)?[\w.-]+@latest$`) })

// withoutInstall also drops @latest, with which bunx never looks at what it has. The bare name has the same folder.
func withoutInstall(c call) []edit {
	edits := []edit{insertAfter(c.lead[len(c.lead)-1], "--no-install")}
	upToOperand := len(c.args.options(oneOf("-p", "--package"))) + 1
	for _, w := range c.args[:min(upToOperand, len(c.args))] {
		if latestPackage().MatchString(w.text) {
			edits = append(edits, edit{at: w, with: []string{strings.TrimSuffix(w.text, "@latest")}})
		}
	}
	return edits
}

var uvTakesValue = noneOf("--refresh", "--isolated", "-q", "--quiet", "-v", "--verbose", "-n", "--no-cache", "-U", "--upgrade",
	"--reinstall", "--offline", "--native-tls", "--no-progress", "--no-config", "--frozen", "--locked", "--no-sync", "--no-project",
	"--active", "--no-dev", "--all-extras", "--script", "-m", "--module")

// withoutRefresh drops the flags that uv refuses beside UV_OFFLINE.
func withoutRefresh(c call) (edits []edit) {
	args := c.args
	for _, verb := range []string{"tool", "run"} {
		if rest, found := args.after(uvTakesValue, verb); found && c.program == "uv" {
			args = rest
		}
	}
	options := args.options(uvTakesValue)
	for i, w := range options {
		if strings.HasPrefix(w.text, "--refresh") || i > 0 && options[i-1].text == "--refresh-package" {
			edits = append(edits, remove(w))
		}
	}
	return edits
}

// getenv ignores case, as npm does on every system.
func getenv(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		if key, value, _ := strings.Cut(pair, "="); strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func setenv(environ []string, name, value string) []string {
	environ = slices.DeleteFunc(environ, func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return strings.EqualFold(key, name)
	})
	return append(environ, name+"="+value)
}
