package clients

import (
	"path/filepath"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var trae = read.Client{
	Client: spec.Client{
		ID: "trae", Title: "Trae", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		Programs:  []spec.Program{{Names: []string{"trae", "trae cn", "trae-cn"}, Graphical: true, RunsExtensions: true}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		return []read.Source{
			{Path: filepath.Join(s.AppData(), "Trae", "User", "mcp.json")},
			{Path: filepath.Join(s.AppData(), "Trae CN", "User", "mcp.json"), Profile: "cn", Editor: "Trae CN", Minor: true},
		}
	},
	ProjectFiles: []string{".trae/mcp.json"},
	KnownAs:      []string{"Trae/User/mcp.json", "Trae CN/User/mcp.json"},
	Format:       read.JSONC,
	Dialect:      read.Dialect{OffSwitch: read.DisabledTrue},
	Variables:    read.UnknownVariables,
	Editor:       "Trae",
}
