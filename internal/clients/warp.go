package clients

import (
	"cmp"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const warpFile = ".warp/.mcp.json"

var warp = read.Client{
	Client: spec.Client{
		ID: "warp", Title: "Warp", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		Programs: []spec.Program{{
			Names: []string{"warp", "warp-terminal"}, Paths: []string{"/warp.app/"}, Graphical: true, Lazy: true,
		}},
	},
	UserFiles:          read.InHome(warpFile),
	ProjectFiles:       []string{warpFile},
	DropsFileOverEntry: true,
	Dialect: read.Dialect{
		Reshape: func(n *document.Node) *document.Node { return read.WithField(n, "cwd", n.Get("working_directory")) },
		Untyped: true,
	},
	Prepare: read.Steps{fillWarpVariables},
	Adjust:  func(d *read.Draft) { d.DefaultCwd = cmp.Or(d.Folder, d.Reader.Home) },
}

// fillWarpVariables takes an empty variable for a missing one, as Warp does.
func fillWarpVariables(d *read.Draft) {
	d.Fill(read.DollarBraces, func(name string) (string, bool) {
		value, _ := d.LookUp(name)
		if value == "" {
			d.Refuse(health.CauseUnsetVar.With(read.ShowableName(name)))
		}
		return value, value != ""
	})
}
