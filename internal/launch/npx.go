package launch

import (
	"cmp"
	"crypto/sha512"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"mcptray/internal/sys/environ"
)

// An npxCall is one npx or npm exec.
type npxCall struct{ options, command phrase }

func (p Parsed) npxCalls() (calls []npxCall) {
	for _, c := range p.Calls("npx", "npm") {
		if _, verb := c.words[1:].after(c.verbs); c.Program == "npx" || verb != "" {
			own, command := c.wrapped()
			calls = append(calls, npxCall{own, command})
		}
	}
	return calls
}

// npxPackages gives what each call installs: the packages that it names with a flag, or else its operand.
func (p Parsed) npxPackages() (sets [][]string) {
	for _, call := range p.npxCalls() {
		var packages []string
		options := call.options
		for i, w := range options {
			if name, found := strings.CutPrefix(w.text, "--package="); found {
				packages = append(packages, name)
			} else if i > 0 && (options[i-1].text == "-p" || options[i-1].text == "--package") {
				packages = append(packages, w.text)
			}
		}
		if len(packages) == 0 && len(call.command) > 0 {
			packages = []string{call.command[0].text}
		}
		sets = append(sets, packages)
	}
	return sets
}

// NpxPackages gives the packages that the line has npx install.
func (p Parsed) NpxPackages() []string { return slices.Concat(p.npxPackages()...) }

// npxFolders names the folders as npx does, by a hash of the packages.
func (p Parsed) npxFolders() (names []string) {
	for _, packages := range p.npxPackages() {
		hash := sha512.Sum512([]byte(strings.Join(slices.Sorted(slices.Values(packages)), "\n")))
		names = append(names, hex.EncodeToString(hash[:8]))
	}
	return names
}

// NpxPaths gives the folders that this npm may be installing into. Its title lacks the flags, and so the folders that
// the launch is known to use are added.
func (p Process) NpxPaths(known []string) (paths []string) {
	cache := NpmCache(p.Environ)
	if !filepath.IsAbs(cache) {
		return nil
	}
	for _, name := range slices.Concat(p.line().Parse().npxFolders(), known) {
		paths = append(paths, filepath.Join(cache, "_npx", name))
	}
	return paths
}

// NpmCache gives npm's cache folder in an environment.
func NpmCache(env []string) string {
	home, cache := environ.Home(env), cmp.Or(environ.Get(env, "npm_config_cache"), environ.Get(env, "NPM_CONFIG_CACHE"))
	if cache == "" {
		settings, _ := readScript(filepath.Join(home, ".npmrc"))
		if found := regexp.MustCompile(`(?m)^\s*cache\s*=\s*"?([^"\r\n]*[^"\s])`).FindStringSubmatch(settings); found != nil {
			cache = found[1]
		}
	}
	switch {
	case strings.HasPrefix(cache, "~/"):
		return filepath.Join(home, cache[2:])
	case cache != "":
		return cache
	case runtime.GOOS == "windows":
		return filepath.Join(environ.Get(env, "LOCALAPPDATA"), "npm-cache")
	}
	return filepath.Join(home, ".npm")
}

// Remains gives what an npm that began at a time and was killed has left in the way of the next one, or "".
func Remains(folder string, began time.Time) string {
	if halfInstalled(folder, began) {
		return folder
	}
	lock := filepath.Join(folder, "concurrency.lock") // npm 11 waits a minute for it, which is longer than clients do
	if _, err := os.Stat(lock); err == nil {
		return lock
	}
	return ""
}

// halfInstalled reports whether an install into one of npx's folders began after a time, and neither finished nor
// rolled back. npx would take such a folder for a whole one.
func halfInstalled(folder string, since time.Time) bool {
	modules := filepath.Join(folder, "node_modules")
	// File times come from a coarser clock.
	since = since.Add(-2 * time.Second)
	// npm writes this last.
	if record, err := os.Stat(filepath.Join(modules, ".package-lock.json")); err == nil && record.ModTime().After(since) {
		since = record.ModTime()
	}
	packages, _ := filepath.Glob(filepath.Join(globEscaped(modules), "[^.@]*"))
	scoped, _ := filepath.Glob(filepath.Join(globEscaped(modules), "@*", "*"))
	return slices.ContainsFunc(slices.Concat(packages, scoped), func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.ModTime().After(since)
	})
}

func globEscaped(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

// MayFill reports whether the process is an npm that may be installing into one of the folders. For an npm that
// names its packages by a flag, that takes the folders of one with the same title.
func (p Process) MayFill(folders []string, others []Process) bool {
	return p.Work(others) == RollsBack && slices.ContainsFunc(p.NpxPaths(nil), func(own string) bool { return slices.Contains(folders, own) })
}
