// Package clients finds each AI client's config and reads it into entries.
package clients

import "mcptray/internal/clients/entry"

// Options say which machine to look at, and how much of it.
type Options struct {
	Home       string
	GOOS       string
	Environ    []string
	SystemRoot string
	Only       []string
	Extra      []string
	Profile    string
	Clients    []entry.Client
	Projects   []string
}

// A Loader reads configs.
type Loader struct{}

// Load reads every config that the options select.
func (l *Loader) Load(Options) entry.Inventory { return entry.Inventory{} }

// IDs lists every known client.
func IDs() []entry.Client {
	return []entry.Client{"dsh", "claude-desktop", "claude-code", "cursor", "vscode", "windsurf", "codex", "gemini", "zed", "cline", "roo", "opencode", "goose", "copilot", "kiro", "lmstudio", "config"}
}

// Title is a client's name as its makers write it.
func Title(id entry.Client) string { return string(id) }
