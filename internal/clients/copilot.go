package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var copilot = read.Client{
	Client: spec.Client{
		ID: "copilot", Title: "Copilot CLI",
		Traits:        spec.Traits{TakesFlaws: spec.AnyFlaw},
		Log:           copilotLog,
		Reconnect:     health.AdviceReloadCommand,
		GatesProjects: true,
		Sending:       health.Sending{NamePrefix: "{server}-"},
		Programs: []spec.Program{{
			Names: []string{"copilot"}, Paths: []string{"/@github/copilot/"}, HoldsPipes: true,
			Habits:            spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true},
			ChoosingArguments: []string{"--disable-mcp-server"},
		}},
		ToolRules: []spec.ToolRule{{Kind: spec.PlainName, Doubtful: true, Source: "github/copilot-cli#1879"}},
	},
	UserFiles:    func(s *read.Scan) []read.Source { return read.Sources(copilotFile(s, "mcp-config.json")) },
	ProjectFiles: []string{".github/mcp.json", read.SharedProjectFile},
	Lookalikes:   read.Lookalikes{Beside: []string{"mcp.json", "mcp_config.json"}},
	KnownAs:      []string{".copilot/mcp-config.json"},
	Dialect: read.Dialect{
		Types: map[string]read.Via{
			"local": read.ViaStdio, "stdio": read.ViaStdio, "http": read.ViaHTTP, "streamable-http": read.ViaHTTP, "sse": read.ViaSSE,
		},
		BareURL:         read.ViaHTTP,
		TextOnly:        read.Everywhere,
		IgnoresSwitches: true,
		OnlyTools:       "tools",
		OffSwitch:       read.DisabledTrue,
		Schema: read.Schema{
			Numbers: []string{"timeout"}, Positive: []string{"timeout"}, Booleans: []string{"disabled"},
			NotNull: []string{"type", "args", "env", "cwd", "headers", "timeout"},
		},
		Timeouts: []spec.TimeoutKey{{Key: "timeout", Unit: time.Millisecond}},
	},
	Variables: []read.Substitution{
		{Brackets: read.ShellStyle, Forms: read.PlainName | read.WithDefault, In: read.Everywhere, Unset: read.UnsetKept},
	},
	Adjust: func(d *read.Draft) { d.Cwd = d.Reader.ExpandTilde(d.Cwd) },
	Policy: func(r *read.Reader) read.Policy { return &copilotPolicy{Reader: r} },
}

func copilotFile(s *read.Scan, name string) string {
	return filepath.Join(s.PathFrom("COPILOT_HOME", s.InHome(".copilot")), name)
}

var copilotSettings = read.Format{Validate: read.WantSettings, Keep: document.Shape{
	"disabledMcpServers": nil, "trustedFolders": nil, "trusted_folders": nil,
}}

type copilotPolicy struct {
	*read.Reader
	trusted []string
}

func (p *copilotPolicy) Projects() []string {
	state := p.OpenSupport(copilotFile(p.Scan, "config.json"), &copilotSettings, "").Root
	p.trusted = cmp.Or(state.Get("trustedFolders"), state.Get("trusted_folders")).Scalars()
	return p.trusted
}

// ProjectSources are those from the repository's root down to a trusted folder.
func (p *copilotPolicy) ProjectSources(folder string) []read.Source {
	isTrusted := func(path string) bool {
		return slices.ContainsFunc(p.trusted, func(trusted string) bool { return p.Within(path, trusted) })
	}
	if !isTrusted(folder) {
		return nil
	}
	var files []read.Source
	for _, step := range p.FromRepositoryRoot(folder) {
		if isTrusted(step) {
			files = append(files, p.fileIn(step))
		}
	}
	for i := range files {
		files[i].Format, files[i].ServersAt = read.WholeJSON, read.WrappedOrBare
	}
	return files
}

// fileIn picks one file of a folder: the shared one hides Copilot's own.
func (p *copilotPolicy) fileIn(folder string) read.Source {
	own, shared := filepath.Join(folder, ".github", "mcp.json"), filepath.Join(folder, read.SharedProjectFile)
	if !p.Exists(shared) {
		return read.Source{Path: own}
	}
	if read.IsThere(own) {
		p.CheckLookalike(own, shared, folder)
	}
	return read.Source{Path: shared}
}

func (p *copilotPolicy) Review(_ read.Project, servers []read.Definition) []read.Definition {
	if len(servers) > 0 {
		settings := p.OpenSupport(filepath.Join(filepath.Dir(p.Layers[0].Path), "settings.json"), &copilotSettings, "")
		read.SwitchOff(servers, read.Disabled, read.ListedIn(settings.Root.Get("disabledMcpServers")))
	}
	return servers
}

// copilotLog names a server only when it fails, and by its URL alone if it cannot be reached.
var copilotLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{{Folder: s.Folder("COPILOT_HOME", ".copilot"), Pattern: "logs/process-*-" + strconv.Itoa(s.PID) + ".log"}}
	},
	Stamp:    `^(?P<time>\S+) \[[A-Z]+\] `,
	Required: true,
	Phrases: []spec.Phrase{
		{Pattern: copilotSays + `MCP server connection failed \{"server_name":` + copilotServer, Means: spec.LogFailed | spec.LogRetried},
		{
			Pattern: copilotSays + `HTTP 401 challenge .*\{"server":` + copilotServer + `,"error":"[^"]*"\}$`,
			Means:   spec.LogSignIn | spec.LogRetried,
		},
		{
			Pattern: copilotSays + `server/discover failed; [^{]*\{"error":"Client error: error sending request for url \((?P<url>[^"]+)\)"`,
			Means:   spec.LogFailed | spec.LogRetried,
		},
		{Pattern: copilotSays + `Service initialized as client`, Means: spec.LogSomeConnected},
		{Pattern: copilotSays},
	},
}

const (
	copilotSays   = `^\S+ \[[A-Z]+\] \[rust:[\w:]+\] `
	copilotServer = `(?P<server>"(?:[^"\\]|\\.)*")`
)
