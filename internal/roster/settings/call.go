package settings

import (
	"cmp"
	"encoding/json"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A Call is the one tool that each check of a server calls.
type Call struct {
	Tool      string
	Arguments json.RawMessage // an object
}

// Grants are the settings that let mcptray do more to a server than list its tools.
type Grants struct {
	Call *Call
}

// Granted gives what the user allows for an entry. A project chooses its servers' names, and could take
// that of one of the user's own, so its entries get only what is written under their id.
func (s Settings) Granted(e spec.Entry) Grants {
	if len(s.Servers) == 0 {
		return Grants{}
	}
	var byName Server
	if e.Scope == spec.User && e.Project == "" {
		byName = s.Servers[e.Name]
	}
	return Grants{Call: cmp.Or(s.Servers[e.ID()].Call, byName.Call)}
}

// call also takes a tool's bare name. Any mistake costs the whole call: without an argument, it could do something else.
func (r *reader) call(into **Call) field {
	const example = "{tool: get_me, arguments: {}}"
	return func(key string, node *document.Node) {
		call, before := Call{Tool: node.Scalar(), Arguments: json.RawMessage("{}")}, len(r.problems)
		if node.Is(document.Map) {
			r.section(map[string]field{
				"tool": func(_ string, name *document.Node) { call.Tool = name.Scalar() },
				"arguments": func(key string, arguments *document.Node) {
					encoded, err := json.Marshal(arguments.Plain())
					if err != nil || !arguments.Is(document.Map) {
						r.report(arguments.Line, health.CauseBadSetting, key, "{query: select 1}")
					}
					call.Arguments = encoded
				},
			})(key, node)
		}
		switch {
		case len(r.problems) > before:
		case call.Tool == "" || node.Is(document.Bool):
			r.report(node.Line, health.CauseBadSetting, key, example)
		default:
			*into = &call
		}
	}
}
