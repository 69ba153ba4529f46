package launch

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/sys/environ"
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
func (p Parsed) involved() (involved []family) {
	line := strings.Join(append([]string{p.launch.Command}, p.launch.Args...), " ")
	scripts, hasShellScript := "", false
	for _, s := range p.scripts {
		scripts += s.text + "\n"
		hasShellScript = hasShellScript || s.language&(Shell|WindowsShell) != 0
	}
	bunx := p.bunxCalls()
	takeFlags := len(bunx) > 0 && !slices.ContainsFunc(bunx, func(call phrase) bool { return !call[0].editable })
	for _, f := range families() {
		if f.mention.MatchString(line) || f.common && hasShellScript || f.mention.MatchString(scripts) {
			f.byFlag = f.byFlag && takeFlags && !f.mention.MatchString(scripts)
			involved = append(involved, f)
		}
	}
	return involved
}

func (p Parsed) offlineEnviron(involved []family) []string {
	var settings []string
	for _, f := range involved {
		if !f.byFlag {
			settings = append(settings, f.offline...)
		}
	}
	if p.fetchesWithGit() { // which knows nothing of npm's or pip's offline modes
		settings = append(settings, "GIT_ALLOW_PROTOCOL=file")
	}
	env := slices.Clone(p.launch.Environ)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if name == "BUN_OPTIONS" {
			value = strings.TrimSpace(environ.Get(env, name) + " " + value)
		}
		env = setenv(env, name, value)
		if p.Runs(WSL) != "" { // only what WSLENV names crosses into Linux
			env = setenv(env, "WSLENV", strings.TrimPrefix(environ.Get(env, "WSLENV")+":"+name, ":"))
		}
	}
	return env
}

var gitSource = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(--[\w-]+=)?(git\+|git:|git@|github:|gitlab:|bitbucket:|https://github\.com/|\w[\w.-]*/[\w.-]+(#.*)?$)`)
})

func (p Parsed) fetchesWithGit() bool {
	sources := p.NpxPackages()
	for _, c := range p.Calls("pipx") {
		sources = append(sources, slices.DeleteFunc(c.Args(), func(text string) bool { return !strings.Contains(text, "git+") })...)
	}
	return slices.ContainsFunc(sources, gitSource().MatchString)
}

// offlineEdits do what no variable can.
func (p Parsed) offlineEdits() (edits []edit) {
	for _, run := range p.containerRuns() {
		edits = append(edits, run.neverPull()...)
	}
	for _, call := range p.bunxCalls() {
		edits = append(edits, withoutInstall(call)...)
	}
	for _, call := range p.npxCalls() {
		for _, w := range call.options {
			if listed("-s,--silent,--loglevel=silent", w.text) {
				edits = append(edits, remove(w))
			}
		}
	}
	for _, c := range p.Calls("uv", "uvx") {
		options, _ := c.wrapped()
		for i, w := range options { // uv refuses these beside UV_OFFLINE
			if strings.HasPrefix(w.text, "--refresh") || i > 0 && options[i-1].text == "--refresh-package" {
				edits = append(edits, remove(w))
			}
		}
	}
	return edits
}

// bunxCalls gives each bunx or bun x, from the word after which it takes its flags up to its operand.
func (p Parsed) bunxCalls() (calls []phrase) {
	for _, c := range p.Calls("bunx", "bun") {
		own, command := c.wrapped()
		if len(command) > 0 {
			calls = append(calls, c.words[1+own.index("x"):2+len(own)])
		}
	}
	return calls
}

var latestPackage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@[\w.-]+/)?[\w.-]+@latest$`) })

// withoutInstall also drops @latest, with which bunx never looks at what it has. The bare name has the same folder.
func withoutInstall(call phrase) []edit {
	edits := []edit{insertAfter(call[0], "--no-install")}
	for _, w := range call[1:] {
		if latestPackage().MatchString(w.text) {
			edits = append(edits, edit{at: w, with: []string{strings.TrimSuffix(w.text, "@latest")}})
		}
	}
	return edits
}

// setenv also drops the name in any other letter case, all of which npm reads.
func setenv(env []string, name, value string) []string {
	env = slices.DeleteFunc(env, func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return strings.EqualFold(key, name)
	})
	return append(env, name+"="+value)
}

type miss struct {
	launcher string
	words    *regexp.Regexp
}

// No launcher has an exit code of its own for this.
var misses = sync.OnceValue(func() []miss {
	return []miss{
		{"npm", regexp.MustCompile(`\bENOTCACHED\b`)},
		{"pnpm", regexp.MustCompile(`\bERR_PNPM_NO_OFFLINE_`)},
		{"Corepack", regexp.MustCompile(`Network access disabled by the environment`)},
		// Before version 4, Yarn has no offline mode, and its dlx always asks the registry.
		{"Yarn", regexp.MustCompile(`\bYN0080\b|network resolution has been disabled|configuration settings found: enableOfflineMode`)},
		{"Bun", regexp.MustCompile(`because --no-install was passed`)},
		{"uv", regexp.MustCompile(`(?i)network (was|is|connectivity is) disabled|not found in the cache|uv is set to offline mode|` +
			`UV_OFFLINE.* cannot be used with`)},
		{"pipx", regexp.MustCompile(`No matching distribution found for`)},
		{"Docker", regexp.MustCompile(`No such image: `)},
		{"Podman", regexp.MustCompile(`: image not known`)},
		{"Git", regexp.MustCompile(`transport '\w+' not allowed`)},
	}
})

// CacheMiss gives the launcher that says, in the output of a launch from the cache, that it would have to download; else "".
func CacheMiss(output string) string {
	for _, m := range misses() {
		if m.words.MatchString(output) {
			return m.launcher
		}
	}
	return ""
}
