package clients

import (
	"cmp"
	"path/filepath"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
)

// cursorPlugins are the local ones. Of those from a marketplace, no file says which are in use.
func cursorPlugins(r *reading) (servers []definition) {
	folder := r.InHome(".cursor", "plugins", "local")
	for _, name := range r.List(folder) {
		p := r.openPlugin(name, filepath.Join(folder, name), ".cursor-plugin/plugin.json")
		if p.manifest.root == nil {
			continue
		}
		p.name = cmp.Or(p.manifest.root.Get("name").Scalar(), name)
		found := r.pluginServers(p, cmp.Or(p.manifest.root.Get("mcpServers"), textNode(0, "mcp.json")))
		servers = append(servers, before(prefixNames(found, "plugin-"+p.name+"-"), p.fillCursorVariables)...)
	}
	return servers
}

func (p plugin) fillCursorVariables(d *draft) {
	d.fill(dollarBraces, func(reference string) (string, bool) {
		switch reference {
		case "CURSOR_PLUGIN_ROOT":
			return p.root, true
		case "PLUGIN_ROOT", "userHome", "pathSeparator", "workspaceFolder", "workspaceFolderBasename":
		default:
			if isName(reference) { // set in Cursor's dashboard
				return d.withhold(showableName(reference)), true
			}
		}
		return "", false
	})
}

// kiroPowers are written into the user's file when they are installed. Their own folders hold only templates.
func kiroPowers(r *reading) []definition {
	from := r.layers[0]
	list := from.root.Get("powers", "mcpServers")
	if !list.Is(document.Map) {
		return nil
	}
	return before(r.define(list, from, spec.User, ""), func(d *draft) { d.Plugin = d.Name })
}
