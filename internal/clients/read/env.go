package read

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/environ"
)

// An Env is an immutable environment. On Windows its names ignore case.
type Env struct {
	pairs      []string
	ignoreCase bool
}

// NewEnv wraps NAME=value pairs.
func NewEnv(pairs []string, goos string) Env { return Env{slices.Clip(pairs), goos == "windows"} }

// Pairs gives the environment as NAME=value, read-only.
func (e Env) Pairs() []string { return e.pairs }

// SameName reports whether two names mean one variable.
func (e Env) SameName(a, b string) bool { return a == b || e.ignoreCase && strings.EqualFold(a, b) }

// Lookup finds a variable. Of two with one name the last counts, as in os/exec.
func (e Env) Lookup(name string) (string, bool) { return environ.Find(e.pairs, name, e.ignoreCase) }

// Get is a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Filter keeps the variables that keep accepts.
func (e Env) Filter(keep func(name, value string) bool) Env {
	kept := make([]string, 0, len(e.pairs))
	for _, pair := range e.pairs {
		if name, value, _ := strings.Cut(pair, "="); keep(name, value) {
			kept = append(kept, pair)
		}
	}
	return Env{slices.Clip(kept), e.ignoreCase}
}

// Only keeps the named variables.
func (e Env) Only(names ...string) Env {
	return e.Filter(func(name, _ string) bool {
		return slices.ContainsFunc(names, func(wanted string) bool { return e.SameName(name, wanted) })
	})
}

// Without drops a variable.
func (e Env) Without(name string) Env {
	return e.Filter(func(other, _ string) bool { return !e.SameName(other, name) })
}

// With sets a variable.
func (e Env) With(name, value string) Env {
	return Env{slices.Clip(append(e.Without(name).pairs, name+"="+value)), e.ignoreCase}
}

// WithAll sets the variables in a map.
func (e Env) WithAll(variables *document.Node) Env {
	for _, variable := range variables.Fields() {
		e = e.With(variable.Key, variable.Value.Scalar())
	}
	return e
}

// OnPath finds a file in the folders of PATH, or gives "".
func (e Env) OnPath(name string) string {
	for _, folder := range filepath.SplitList(e.Get("PATH")) {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// NameContains reports whether a name holds one of the upper-case words, in any case.
func NameContains(name string, words ...string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// SDKEnvironment is what the TypeScript SDK passes on by default.
func SDKEnvironment(m Machine) Env { return m.Env.Only(SDKNames(m)...) }

// SDKNames are the variables of SDKEnvironment.
func SDKNames(m Machine) []string {
	if m.IsWindows() {
		return []string{
			"APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PROCESSOR_ARCHITECTURE",
			"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
			"LOGONSERVER", "USERDOMAIN", "WINDIR", // Node adds these to any child's, but neither COMSPEC nor PATHEXT
		}
	}
	return []string{"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"}
}

// UseVariables gives this entry alone other variables to be filled in from.
func (d *Draft) UseVariables(env Env) {
	private := *d.Reader
	private.OwnEnv = env
	d.Reader = &private
}

var envSettings = Format{Keep: document.Shape{"env": nil}}

// VariablesIn reads a .env file, or the env of a JSON file.
func (r *Reader) VariablesIn(path string) *document.Node {
	if filepath.Ext(path) == ".json" {
		return r.Open(path, &envSettings).Root.Get("env")
	}
	return r.Open(path, Dotenv).Root
}

// setByProject finds the project's file that gives one of the user's own entries a variable which is otherwise unset.
func (d *Draft) setByProject(variable string) (path string) {
	names := d.Reader.Client.ProjectEnvFiles
	if d.Scope == spec.Project || names == nil {
		return ""
	}
	folders := []string{d.Project}
	if d.Project == "" {
		folders = d.Reader.Policy.Projects()
	}
	for _, folder := range folders {
		for _, name := range names {
			if path := filepath.Join(folder, name); IsThere(path) && d.Reader.VariablesIn(path).Has(variable) {
				return path
			}
		}
	}
	return ""
}
