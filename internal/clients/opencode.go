package clients

import (
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var openCode = read.Client{
	Client: spec.Client{
		ID: "opencode", Title: "OpenCode",
		Traits:    spec.Traits{TakesFlaws: spec.BadOutput | spec.WrongOutput | spec.DanglingRef},
		Log:       openCodeLog,
		Reconnect: health.AdviceToggleInList,
		Sending:   health.Sending{NamePrefix: "{server}_"},
		Programs: []spec.Program{{
			Names: []string{"opencode", "opencode-cli"}, Habits: spec.Habits{Lifetime: spec.AtWill, QuitsFast: true},
			KeepsEntries: true,
		}},
		ToolRules: []spec.ToolRule{
			{Kind: spec.NameLength, Form: "{server}_{tool}", Limit: 64, Doubtful: true, Source: "OpenCode, run: it sends the name whole"},
			{Kind: spec.NoRootUnion, Doubtful: true, Source: "zereight/gitlab-mcp#550"},
		},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		folder := filepath.Join(s.XDGConfig(), "opencode")
		files := []read.Source{
			{Path: filepath.Join(folder, "config.json"), Minor: true},
			{Path: filepath.Join(folder, "opencode.json")},
			{Path: filepath.Join(folder, "opencode.jsonc"), Minor: true},
			{Path: s.InHome(".opencode", "opencode.json"), Minor: true},
			{Path: s.InHome(".opencode", "opencode.jsonc"), Minor: true},
		}
		if custom := s.PathFrom("OPENCODE_CONFIG", ""); custom != "" {
			files = append(files, read.Source{Path: custom})
		}
		if custom := s.PathFrom("OPENCODE_CONFIG_DIR", ""); custom != "" {
			files = append(files, read.Sources(filepath.Join(custom, "opencode.json"), filepath.Join(custom, "opencode.jsonc"))...)
		}
		return files
	},
	ProjectFiles:       []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"},
	Lookalikes:         read.Lookalikes{Beside: []string{"mcp.json"}, Project: []string{".opencode/mcp.json"}},
	Claims:             claimBy(read.Under("mcp")),
	Format:             read.JSONC,
	Strictness:         read.Strictness{Doubts: document.UTF16, Stops: true},
	TopKey:             "mcp",
	MergesKeys:         true,
	DropsFileOverEntry: true,
	Dialect: read.Dialect{
		Env:           []string{"environment"},
		CommandList:   read.ListRequired,
		Types:         map[string]read.Via{"local": read.ViaStdio, "remote": read.ViaHTTPThenSSE},
		NotServerKeys: []string{"enabled"}, // switches a server that an organisation supplies
		OffSwitch:     read.EnabledFalse | read.DisabledTrue,
		Schema: read.Schema{
			Numbers: []string{"timeout"}, Booleans: []string{"enabled"}, NotNull: []string{"command", "environment", "headers", "timeout"},
		},
		Timeouts: []spec.TimeoutKey{{Key: "timeout", Unit: time.Millisecond}},
	},
	Variables: []read.Substitution{
		{Brackets: read.BareBraces, Forms: read.EnvPrefix | read.FilePrefix, In: read.Everywhere, Unset: read.UnsetEmpty},
	},
	OAuth: read.OAuthKeys{
		ID: "oauth.clientId", Secret: "oauth.clientSecret", Scopes: "oauth.scope", Port: "oauth.callbackPort", URL: "oauth.redirectUri",
		Usual: spec.Callback{Host: "127.0.0.1", Port: 19876, Path: "/mcp/oauth/callback"},
	},
	Adjust: adjustOpenCode,
	Policy: func(r *read.Reader) read.Policy { return openCodePolicy{r} },
}

func adjustOpenCode(d *read.Draft) {
	d.Traits.NoSignIn = d.Node.Get("oauth").IsFalse()
	d.Traits.StartupTimeout = d.Timeout
	if !d.Node.Has("type") {
		d.Refuse(health.CauseBadTransport.With("type", d.Dialect.TypeNames()))
	}
	// Whatever has "enabled" passes for a mere switch, so the entry is lost and the file is not.
	if d.Node.Get("enabled").Is(document.Bool) {
		d.Invalid = false
	}
}

type openCodePolicy struct{ *read.Reader }

// ProjectSources include those of the folders above, as far as the repository's root.
func (p openCodePolicy) ProjectSources(folder string) []read.Source {
	if !slices.Contains(p.NamedProjects, folder) {
		return p.Reader.ProjectSources(folder)
	}
	chain := p.FromRepositoryRoot(folder)
	if !read.IsThere(filepath.Join(chain[0], ".git")) {
		chain = p.BelowHome(folder)
	}
	return slices.Concat(p.FilesAbove(folder, chain), p.Reader.ProjectSources(folder))
}

// openCodeLog is one file for all runs. It has no line for a success: a server that is switched on again shows only in a call.
var openCodeLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{{Folder: s.Folder("XDG_DATA_HOME", ".local/share"), Pattern: "opencode/log/opencode.log"}}
	},
	Spell:    func(server string) string { return regexp.MustCompile(`[^\w-]`).ReplaceAllString(server, "_") },
	Stamp:    `^timestamp=(?P<time>\S+) level=\w+ run=(?P<run>\S+) `,
	Required: true,
	Phrases: []spec.Phrase{
		{Pattern: openCodeSays + `"creating instance" directory=(?P<folder>` + openCodeValue + `)`, Means: spec.LogRunBegins},
		{Pattern: openCodeSays + `"server unavailable" key=(?P<server>` + openCodeValue + `) .*status=needs_auth`, Means: spec.LogSignIn},
		{Pattern: openCodeSays + `"server unavailable" key=(?P<server>` + openCodeValue + `)`, Means: spec.LogFailed},
		{Pattern: openCodeSays + `"MCP connection closed" server=(?P<server>` + openCodeValue + `)`, Means: spec.LogDropped},
		// It asks for the permission of a tool that the model has called, and offers only those of connected servers.
		{Pattern: openCodeSays + `evaluated permission=(?:external_directory|doom_loop|plan_enter|plan_exit) `},
		{Pattern: openCodeSays + `evaluated permission=(?P<tool>\S+) `, Means: spec.LogConnected},
	},
}

const (
	openCodeSays  = `^\S+ \S+ \S+ message=`
	openCodeValue = `"(?:[^"\\]|\\.)*"|\S+`
)
