package clients

import (
	"path/filepath"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const rooFile = "settings/mcp_settings.json"

const rooStorageSetting = "roo-cline.customStoragePath"

var rooSettings = read.Format{Keep: document.Shape{rooStorageSetting: nil}}

var roo = read.Client{
	Client: spec.Client{
		ID: "roo", Title: "Roo Code", Graphical: true, IsExtension: true,
		Reconnect:      health.AdviceToggleInSettings,
		VariableSyntax: "${env:NAME}",
	},
	UserFiles: func(s *read.Scan) []read.Source {
		var files []read.Source
		for _, e := range vscodeEditions(s) {
			storage := s.Open(filepath.Join(e.folder, "settings.json"), &rooSettings).Root.Get(rooStorageSetting).Scalar()
			if !filepath.IsAbs(storage) {
				storage = extensionStorage(e, "rooveterinaryinc.roo-cline")
			}
			files = append(files, read.Source{Path: filepath.Join(storage, rooFile), Profile: e.profile, Editor: e.editor, Minor: e.profile != ""})
		}
		return files
	},
	ProjectFiles: []string{".roo/mcp.json"},
	Lookalikes:   read.Lookalikes{InHome: []string{".roo/mcp.json"}},
	KnownAs:      []string{rooFile},
	Strictness:   read.Strictness{Rejects: read.NotPlainJSON},
	Dialect: read.Dialect{
		Types:     map[string]read.Via{"stdio": read.ViaStdio, "sse": read.ViaSSE, "streamable-http": read.ViaHTTP},
		BareURL:   read.ViaSSE,
		OffSwitch: read.DisabledTrue,
		Timeouts:  []spec.TimeoutKey{{Key: "timeout", Unit: time.Second}},
	},
	Variables:   []read.Substitution{{Forms: read.EnvPrefix | read.WorkspaceFolder, In: read.Everywhere, Unset: read.UnsetKept}},
	Environment: read.SDKEnvironment,
	Editor:      "Code",
	Adjust:      skipInFlatpak,
}
