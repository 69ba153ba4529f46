package clients

import (
	"net/url"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const kiroFile = ".kiro/settings/mcp.json"

var kiro = read.Client{
	Client: spec.Client{
		ID: "kiro", Title: "Kiro", Graphical: true,
		Reconnect: health.AdviceToggleInSettings,
		Programs: []spec.Program{
			{Names: []string{"kiro-cli", "kiro-cli-chat"}},
			{Names: []string{"kiro"}, Graphical: true, RunsExtensions: true},
		},
		ToolRules: []spec.ToolRule{
			{Kind: spec.NoRootUnion, Source: "kirodotdev/Kiro#9638"},
			{Kind: spec.NameLength, Form: "{tool}", Limit: 64, Source: "kirodotdev/Kiro#7684"},
			{Kind: spec.PlainParameters, Doubtful: true, Source: "vantage-sh/vantage-mcp-server#43"},
		},
	},
	UserFiles:    read.InHome(kiroFile),
	ProjectFiles: []string{kiroFile},
	Lookalikes:   read.Lookalikes{InHome: []string{".kiro/mcp.json"}, Project: []string{".kiro/mcp.json"}},
	Format:       read.JSONWith(document.Shape{"powers": {"mcpServers": nil}}),
	Dialect:      read.Dialect{OffSwitch: read.DisabledTrue, ExceptTools: "disabledTools"},
	Variables:    []read.Substitution{{Forms: read.PlainName | read.EnvPrefix, In: read.InEnv | read.InHeaders}},
	Editor:       "Kiro",
	Adjust: func(d *read.Draft) {
		if address, err := url.Parse(d.URL); err == nil && address.Scheme == "http" && !read.IsLoopback(address.Hostname()) {
			d.Settle(spec.Refused, health.CauseNeedsHTTPS.With(d.Reader.Client.Title))
		}
	},
	Plugins: read.UserPlugins(kiroPowers),
}

// kiroPowers are written into the user's file when they are installed. Their own folders hold only templates.
func kiroPowers(r *read.Reader) []read.Definition {
	from := r.Layers[0]
	list := from.Root.Get("powers", "mcpServers")
	if !list.Is(document.Map) {
		return nil
	}
	return read.Before(r.Define(list, from, spec.User, ""), func(d *read.Draft) { d.Plugin = d.Name })
}
