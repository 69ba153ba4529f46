package clients

import (
	"path/filepath"
	"slices"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
)

const clineFileName = "cline_mcp_settings.json"

const clineExtension = "saoudrizwan.claude-dev"

var cline = read.Client{
	Client: spec.Client{
		ID: "cline", Title: "Cline", Graphical: true, IsExtension: true,
		VariableSyntax: "${env:NAME}",
		Programs: []spec.Program{{
			Names: []string{"cline"}, DaemonArgument: "--cline-hub-daemon",
			Habits:       spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true},
			KeepsEntries: true,
		}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		data := s.PathFrom("CLINE_DATA_DIR", filepath.Join(s.PathFrom("CLINE_DIR", s.InHome(".cline")), "data"))
		current := s.PathFrom("CLINE_MCP_SETTINGS_PATH", filepath.Join(data, "settings", clineFileName))
		older := filepath.Join(extensionStorage(vscodeEditions(s)[0], clineExtension), "settings", clineFileName)
		return s.CurrentOrOlder(current, read.Source{Path: older})
	},
	KnownAs:            []string{clineFileName},
	Strictness:         read.Strictness{Rejects: read.NotPlainJSON},
	DropsFileOverEntry: true,
	Dialect: read.Dialect{
		Reshape:   reshapeCline,
		Types:     map[string]read.Via{"stdio": read.ViaStdio, "sse": read.ViaSSE, "streamableHttp": read.ViaHTTP},
		BareURL:   read.ViaSSE,
		OffSwitch: read.DisabledTrue,
		Timeouts:  []spec.TimeoutKey{{Key: "timeout", Unit: time.Second}},
	},
	Variables:   []read.Substitution{{Forms: read.EnvPrefix, In: read.Everywhere, Unset: read.UnsetKept}},
	Environment: read.SDKEnvironment,
	Editor:      "Code",
	Policy:      newClinePolicy,
}

// flattenTransport reads transport: {type, command, …}.
func flattenTransport(n *document.Node) *document.Node {
	if nested := n.Get("transport"); nested.Is(document.Map) {
		return document.Merge(n, nested)
	}
	return n
}

// reshapeCline also reads the old transportType, which had another word for HTTP.
func reshapeCline(n *document.Node) *document.Node {
	n = flattenTransport(n)
	old := n.Get("transportType").Scalar()
	if n.Has("type") || old != "http" && old != "streamableHttp" {
		return n
	}
	current := &document.Node{Kind: document.String, Text: "streamableHttp"}
	return document.Merge(n, document.NewMap(n.Line, []document.Field{{Key: "type", Value: current}}))
}

// newClinePolicy picks whose rules apply. The extension and the CLI share one file, and the extension is the stricter.
// On Windows too, npm writes a script of the bare name.
func newClinePolicy(r *read.Reader) read.Policy {
	if r.Layers[0].Root != nil && !hasClineExtension(r) && r.Env.OnPath("cline") != "" {
		cli := *r.Client
		cli.Graphical, cli.Variables = false, nil
		cli.Traits = spec.Traits{LenientReplies: true, TakesFlaws: spec.AnyFlaw}
		cli.Adjust = func(d *read.Draft) { d.Traits.StartupTimeout = d.Timeout }
		r.Client, r.ChildEnv = &cli, r.OwnEnv
	}
	return r
}

func hasClineExtension(r *read.Reader) bool {
	editions := vscodeEditions(r.Scan)
	for _, c := range all {
		if c.Editor != "" {
			editions = append(editions, edition{folder: filepath.Join(r.AppData(), c.Editor, "User")})
		}
	}
	return slices.ContainsFunc(editions, func(e edition) bool { return read.IsThere(extensionStorage(e, clineExtension)) })
}
