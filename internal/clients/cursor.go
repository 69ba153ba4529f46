package clients

import (
	"cmp"
	"path/filepath"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const cursorFile = ".cursor/mcp.json"

var cursor = read.Client{
	Client: spec.Client{
		ID: "cursor", Title: "Cursor", Graphical: true,
		Log:       cursorLog,
		Reconnect: health.AdviceToggleInSettings,
		Programs: []spec.Program{
			{Names: []string{"cursor-agent"}, Paths: []string{"/cursor-agent/"}},
			{Names: []string{"cursor"}, Paths: []string{"/.cursor-server/"}, Graphical: true, RunsExtensions: true},
		},
		ToolRules: []spec.ToolRule{{Kind: spec.CombinedNameLength, Limit: 60, Source: "awslabs/mcp#1283"}},
	},
	UserFiles:    read.InHome(cursorFile),
	ProjectFiles: []string{cursorFile},
	Lookalikes:   read.Lookalikes{Beside: []string{"mcp_config.json", "settings.json"}},
	Dialect:      read.Dialect{EnvFile: true, OffSwitch: read.DisabledTrue},
	Variables:    cursorVariables,
	OAuth: read.OAuthKeys{
		ID: "auth.CLIENT_ID", Secret: "auth.CLIENT_SECRET", Scopes: "auth.scopes",
		Usual: spec.Callback{Host: "localhost", Port: 8787, Path: "/callback"},
	},
	Editor:  "Cursor",
	Plugins: read.UserPlugins(cursorPlugins),
}

var cursorVariables = []read.Substitution{
	{Forms: read.EnvPrefix | read.WorkspaceFolder | read.EditorNames | read.EditorState, In: read.Everywhere},
}

// cursorPlugins are the local ones. Of those from a marketplace, no file says which are in use.
func cursorPlugins(r *read.Reader) (servers []read.Definition) {
	folder := r.InHome(".cursor", "plugins", "local")
	for _, name := range r.List(folder) {
		p := r.OpenPlugin(name, filepath.Join(folder, name), ".cursor-plugin/plugin.json")
		if p.Manifest.Root == nil {
			continue
		}
		p.Name = cmp.Or(p.Manifest.Root.Get("name").Scalar(), name)
		found := r.PluginServers(p, cmp.Or(p.Manifest.Root.Get("mcpServers"), read.TextNode(0, "mcp.json")))
		found = read.PrefixNames(found, "plugin-"+p.Name+"-")
		servers = append(servers, read.Before(found, func(d *read.Draft) { fillCursorVariables(d, p.Root) })...)
	}
	return servers
}

func fillCursorVariables(d *read.Draft, root string) {
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		switch reference {
		case "CURSOR_PLUGIN_ROOT":
			return root, true
		case "PLUGIN_ROOT", "userHome", "pathSeparator", "workspaceFolder", "workspaceFolderBasename":
		default:
			if read.IsName(reference) { // set in Cursor's dashboard
				return d.Withhold(read.ShowableName(reference)), true
			}
		}
		return "", false
	})
}

// cursorLog is in a new folder at each launch.
var cursorLog = spec.Log{
	Run: func(s spec.LogScope) (string, error) {
		if logs := s.Written(spec.Place{Folder: s.AppData(), Pattern: "Cursor/logs/*/main.log"}); len(logs) > 0 {
			return filepath.Dir(logs[len(logs)-1]), nil
		}
		return "", nil
	},
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{
			{Folder: s.Run, Pattern: "mcp-server-*-{server}.log"},
			{Folder: s.Run, Pattern: "window*/exthost/anysphere.cursor-mcp/MCP *-{server}.*"},
		}
	},
	Stamp: editorLogStamp,
	Phrases: []spec.Phrase{
		{Pattern: editorLogStamp + `(?:\S+ )?Handling DeleteClient action`, Means: spec.LogStopped},
		{Pattern: editorLogStamp + `(?:\S+: |\[\S+\] )?Connection failed:`, Means: spec.LogDropped},
	},
}
