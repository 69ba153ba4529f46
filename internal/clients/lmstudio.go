package clients

import (
	"path/filepath"
	"strings"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var lmStudio = read.Client{
	Client: spec.Client{
		ID: "lmstudio", Title: "LM Studio", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		Programs: []spec.Program{{
			Names: []string{"lm studio", "lm-studio"}, Paths: []string{"/.lmstudio/.internal/"}, Graphical: true, Lazy: true,
		}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		home := strings.TrimSpace(s.Open(s.InHome(".lmstudio-home-pointer"), read.PlainText).Root.Scalar())
		if home == "" {
			if home = s.InHome(".cache", "lm-studio"); !s.IsFolder(home) {
				home = s.InHome(".lmstudio")
			}
		}
		return read.Sources(filepath.Join(home, "mcp.json"))
	},
	KnownAs:   []string{".lmstudio/mcp.json", "lm-studio/mcp.json"},
	Dialect:   read.Dialect{OffSwitch: read.DisabledTrue},
	Variables: cursorVariables,
}
