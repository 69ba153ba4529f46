package clients

import (
	"path/filepath"
	"strings"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// overridden lays variables over an environment.
func overridden(env configscan.Env, variables *document.Node) configscan.Env {
	for _, variable := range variables.Fields() {
		env = env.With(variable.Key, variable.Value.Scalar())
	}
	return env
}

// loadCodexDotenv lays the .env in Codex's folder over its environment. Its own CODEX_ names cannot be set that way.
func loadCodexDotenv(r *reading) {
	own := r.layers[len(r.layers)-1]
	if own.root == nil {
		return
	}
	m := r.Machine
	for _, variable := range r.Open(filepath.Join(filepath.Dir(own.path), ".env"), &dotenvFormat).Root.Fields() {
		if !strings.HasPrefix(strings.ToUpper(variable.Key), "CODEX_") {
			m.Env = m.Env.With(variable.Key, variable.Value.Text)
		}
	}
	r.ownEnv, r.childEnv = m.Env, codexEnvironment(m)
}

// projectVariableFiles are where a client takes variables from in the folder that it is started in, the weakest first.
var projectVariableFiles = map[health.Client][]string{
	"claude-code": {".claude/settings.json", ".claude/settings.local.json"},
	"gemini":      {".env", ".gemini/.env"},
	"qwen":        {".env", ".qwen/.env"},
}

func (r *reading) variablesIn(path string) *document.Node {
	if filepath.Ext(path) == ".json" {
		return r.Open(path, &claudeSettings).Root.Get("env")
	}
	return r.Open(path, &dotenvFormat).Root
}

// loadClaudeProjectEnv is for a project's own entries alone. They are checked only once the user watches the folder,
// and until then a stranger's PATH or NODE_OPTIONS must reach nothing that we start.
func loadClaudeProjectEnv(d *draft) {
	if d.Scope != spec.Project {
		return
	}
	env := d.reading.ownEnv
	for _, name := range projectVariableFiles[d.Client] {
		variables := d.reading.variablesIn(filepath.Join(d.Project, name))
		env = overridden(env, variables)
		if env.Get("CLAUDE_CODE_MCP_ALLOWLIST_ENV") != "1" {
			d.childEnv = overridden(d.childEnv, variables)
		}
	}
	d.useVariables(env)
}

// setByProject finds the project's file that gives one of the user's own entries a variable which is otherwise unset.
func (d *draft) setByProject(variable string) (path string) {
	names := projectVariableFiles[d.Client]
	if d.Scope == spec.Project || names == nil {
		return ""
	}
	folders := []string{d.Project}
	if d.Project == "" {
		folders = d.reading.policy.projects()
	}
	for _, folder := range folders {
		for _, name := range names {
			if path := filepath.Join(folder, name); isThere(path) && d.reading.variablesIn(path).Has(variable) {
				return path
			}
		}
	}
	return ""
}
