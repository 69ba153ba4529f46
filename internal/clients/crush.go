package clients

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const crushFile = "crush.json"

var crush = read.Client{
	Client: spec.Client{
		ID: "crush", Title: "Crush",
		Programs: []spec.Program{{Names: []string{"crush"}}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		data := s.InHome(".local", "share")
		if s.IsWindows() {
			data = s.PathFrom("LOCALAPPDATA", s.InHome("AppData", "Local"))
		}
		return []read.Source{
			{Path: filepath.Join(s.PathFrom("CRUSH_GLOBAL_CONFIG", filepath.Join(s.XDGConfig(), "crush")), crushFile)},
			{Path: filepath.Join(s.PathFrom("XDG_DATA_HOME", data), "crush", crushFile), Minor: true},
		}
	},
	ProjectFiles: []string{crushFile, "." + crushFile},
	Strictness:   read.Strictness{Doubts: read.NotPlainJSON},
	TopKey:       "mcp",
	MergesKeys:   true,
	Dialect: read.Dialect{
		Types:      map[string]read.Via{"stdio": read.ViaStdio, "http": read.ViaHTTP, "sse": read.ViaSSE, "": read.BadType},
		IgnoresCwd: true,
		OffSwitch:  read.DisabledTrue,
		Timeouts:   []spec.TimeoutKey{{Key: "timeout", Unit: time.Second}},
	},
	Prepare: read.Steps{fillCrushVariables},
	Adjust: func(d *read.Draft) {
		maps.DeleteFunc(d.Headers, func(_, value string) bool { return value == "" })
	},
}

// fillCrushVariables does the part of a shell's expansion that runs nothing.
func fillCrushVariables(d *read.Draft) {
	if d.IsSwitchedOff() {
		d.Settle(spec.SwitchedOff, read.Disabled)
	}
	read.MapTexts(d.Node, func(text string) string {
		if strings.Contains(text, "$(") {
			d.Skip(health.CauseClientValue, "$(…)")
		}
		return text
	})
	d.Fill(read.ShellStyle, func(reference string) (string, bool) {
		name, fallback, hasDefault := strings.Cut(reference, ":-")
		name, _, isRequired := strings.Cut(name, ":?")
		if !read.IsName(name) || strings.Contains(fallback, "$") {
			d.Skip(health.CauseClientValue, "${…}")
			return "", false
		}
		if value, _ := d.LookUp(name); value != "" || hasDefault {
			return cmp.Or(value, fallback), true
		}
		if isRequired {
			d.Settle(spec.Refused, health.CauseUnsetVar.With(read.ShowableName(name)))
		}
		return d.Variable(name, read.Substitution{Brackets: read.ShellStyle, Unset: read.UnsetEmpty})
	})
}
