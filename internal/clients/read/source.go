package read

import (
	"maps"
	"os"
	"slices"

	"mcptray/internal/clients/document"
	"mcptray/internal/health"
)

// SharedProjectFile is the project file that several clients read, each by its own rules.
const SharedProjectFile = ".mcp.json"

// A Source is a file that may hold servers.
type Source struct {
	Path    string
	Profile string
	// Minor marks a file that is not worth naming among the places searched.
	Minor bool
	// Exclusive marks a system file that takes the place of all the user's.
	Exclusive bool
	// ServersOnly marks a file that is for servers alone, though its name does not say so.
	ServersOnly bool
	// The rest override the client's own.
	Format     *Format
	ServersAt  Locator
	Variables  []Substitution
	Strictness *Strictness
	Editor     string
}

// A Locator finds the map of servers in a file.
type Locator func(root *document.Node) *document.Node

// Under locates the servers under a top key.
func Under(key string) Locator {
	return func(root *document.Node) *document.Node { return root.Get(key) }
}

// WrappedOrBare allows for a file that is nothing but the map of servers.
func WrappedOrBare(root *document.Node) *document.Node {
	if !root.Has("mcpServers") && HoldsServers(root) {
		return root
	}
	return root.Get("mcpServers")
}

// Sources are files that follow the client's own rules.
func Sources(paths ...string) []Source {
	list := make([]Source, len(paths))
	for i, path := range paths {
		list[i].Path = path
	}
	return list
}

// InHome is the UserFiles of a client that has one file, at a fixed place.
func InHome(path string) func(*Scan) []Source {
	return func(s *Scan) []Source { return Sources(s.InHome(path)) }
}

// CurrentOrOlder prefers the current file: the older one stays behind after it has been migrated.
func (s *Scan) CurrentOrOlder(current string, older Source) []Source {
	if !s.Exists(current) && s.Exists(older.Path) {
		return []Source{older}
	}
	return Sources(current)
}

// JSONOrJSONC is a file that may have either extension.
func JSONOrJSONC(stem string) []Source {
	return []Source{{Path: stem + ".json"}, {Path: stem + ".jsonc", Minor: true}}
}

// topKeys are the names that the map of servers has among the clients.
var topKeys = []string{"mcpServers", "servers", "mcp_servers", "context_servers", "mcp"}

// ServerKeys is the topKeys and more. Keeping no others makes a large file small: one can hold 50 MB of history.
func ServerKeys(more document.Shape) document.Shape {
	keys := document.Shape{}
	for _, key := range topKeys {
		keys[key] = nil
	}
	maps.Copy(keys, more)
	return keys
}

// JSONWith is JSON for a client that needs more keys.
func JSONWith(more document.Shape) *Format {
	return &Format{Keep: ServerKeys(more), Validate: WantSettings, NeedsContent: true}
}

// JSONCWith is JSONC for a client that needs more keys.
func JSONCWith(more document.Shape) *Format {
	return &Format{Keep: ServerKeys(more), Validate: WantSettings}
}

// The common formats.
var (
	JSON = JSONWith(nil)
	// JSONC is for an editor's file, which may be left blank.
	JSONC = JSONCWith(nil)
	TOML  = &Format{Syntax: document.TOML}
	YAML  = &Format{Syntax: document.YAML, Validate: WantSettings}
	// WholeJSON is for small files whose keys are not known beforehand.
	WholeJSON = &Format{Validate: WantSettings}
	Dotenv    = &Format{Syntax: document.Dotenv}
	PlainText = &Format{Syntax: document.Plain}
)

// WantSettings refuses a file that is not a map.
func WantSettings(root *document.Node) *document.Error {
	if root == nil || root.Is(document.Map) {
		return nil
	}
	return &document.Error{Line: root.Line, Reason: health.Reason{Cause: health.CauseNotSettings}}
}

// NotPlainJSON is what JSON.parse refuses in a file read as UTF-8.
const NotPlainJSON = document.BOM | document.UTF16 | document.Comment | document.TrailingComma

// HoldsServers reports whether a map has a member that looks like a server.
func HoldsServers(list *document.Node) bool {
	return slices.ContainsFunc(list.Fields(), func(server document.Field) bool {
		return slices.ContainsFunc([]string{"command", "url", "serverUrl", "httpUrl"}, server.Value.Has)
	})
}

// IsThere looks for a file without having it watched.
func IsThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
