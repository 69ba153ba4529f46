package clients

import (
	"path/filepath"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const windsurfOlderFile = ".codeium/windsurf/mcp_config.json"

var windsurf = read.Client{
	Client: spec.Client{
		ID: "windsurf", Title: "Windsurf", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		// It starts servers from a language server, which only its folder tells apart.
		Programs: []spec.Program{{
			Names: []string{"windsurf", "devin"}, Paths: []string{"/extensions/windsurf/", "/.windsurf-server/"},
			Graphical: true, RunsExtensions: true,
		}},
		ToolLimit: spec.ToolLimit{Most: 100, Source: "Windsurf's manual, Cascade MCP"},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		newer := filepath.Join(read.AppDataOrXDG(s, "devin", "devin"), "mcp_config.json")
		return []read.Source{{Path: s.InHome(windsurfOlderFile)}, {Path: newer, Minor: true}}
	},
	ProjectFiles: []string{".devin/mcp_config.json"},
	Lookalikes:   read.Lookalikes{Beside: []string{"mcp.json"}, InHome: []string{".windsurf/mcp_config.json"}},
	KnownAs:      []string{windsurfOlderFile, "devin/mcp_config.json"},
	Dialect: read.Dialect{
		URL: []string{"serverUrl", "url"}, TypeKey: []string{"transport", "type"}, OffSwitch: read.DisabledTrue, ExceptTools: "disabledTools",
	},
	Variables: []read.Substitution{{Forms: read.EnvPrefix | read.FilePrefix, In: read.Everywhere, Unset: read.UnsetEmpty}},
	Editor:    "Windsurf",
}
