package clients

import (
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// toolKeys are an entry's lists of the only tools to offer, and of those to leave out. Only the clients that have
// rules on tools are here.
var toolKeys = map[health.Client]struct{ only, except string }{
	"codex":    {only: "enabled_tools", except: "disabled_tools"},
	"gemini":   {only: "includeTools", except: "excludeTools"},
	"copilot":  {only: "tools"},
	"kiro":     {except: "disabledTools"},
	"windsurf": {except: "disabledTools"},
}

func toolFilter(client health.Client, node *document.Node) (filter spec.ToolFilter) {
	keys := toolKeys[client]
	if only := node.Get(keys.only); keys.only != "" && only.Is(document.List) && !slices.Contains(only.Scalars(), "*") {
		filter.Only = []string{}
		for _, written := range only.Scalars() {
			name, _, _ := strings.Cut(written, "(") // Gemini CLI also takes name(arguments)
			filter.Only = append(filter.Only, name)
		}
	}
	if keys.except != "" {
		filter.Except = node.Get(keys.except).Scalars()
	}
	return filter
}
