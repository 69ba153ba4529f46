package clients

import (
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const antigravityFile, antigravityOlderFile = ".gemini/config/mcp_config.json", ".gemini/antigravity/mcp_config.json"

var antigravity = read.Client{
	Client: spec.Client{
		ID: "antigravity", Title: "Antigravity", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		Programs: []spec.Program{
			{Names: []string{"agy"}},
			{
				// It starts servers from a language server, which only its folder tells apart.
				Names: []string{"antigravity"}, Paths: []string{"/extensions/antigravity/", "/antigravity.app/"},
				Graphical: true, RunsExtensions: true,
			},
		},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		return s.CurrentOrOlder(s.InHome(antigravityFile), read.Source{Path: s.InHome(antigravityOlderFile)})
	},
	ProjectFiles: []string{".agents/mcp_config.json"},
	KnownAs:      []string{antigravityFile, antigravityOlderFile},
	Format:       read.JSONC, // it creates the file blank
	Dialect:      read.Dialect{URL: []string{"serverUrl", "url"}, OffSwitch: read.DisabledTrue},
	Variables:    read.UnknownVariables,
	Editor:       "Antigravity",
	Adjust: func(d *read.Draft) {
		if d.Node.Has("authProviderType") {
			d.Skip(health.CauseClientValue, "authProviderType")
		}
	},
}
