package clients

import (
	"cmp"
	"path/filepath"
	"time"

	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// olderKimiFile is that of Kimi Code's forerunner, whose rules are not known to be as strict.
const olderKimiFile = ".kimi/mcp.json"

var kimi = read.Client{
	Client: spec.Client{
		ID: "kimi", Title: "Kimi Code",
		Traits:   spec.Traits{StartupTimeout: 30 * time.Second},
		Programs: []spec.Program{{Names: []string{"kimi", "kimi-code", "kimi-cli"}, Paths: []string{"/kimi-code/"}}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		older := read.Source{Path: s.InHome(olderKimiFile), Strictness: &read.Strictness{Doubts: read.NotPlainJSON}}
		return s.CurrentOrOlder(kimiFile(s, "mcp.json"), older)
	},
	ProjectFiles:       []string{".kimi-code/mcp.json"},
	KnownAs:            []string{olderKimiFile},
	Strictness:         read.Strictness{Rejects: read.NotPlainJSON, Stops: true}, // it runs, but with no server at all
	DropsFileOverEntry: true,
	Dialect: read.Dialect{
		TypeKey:   []string{"transport"},
		Types:     map[string]read.Via{"stdio": read.ViaStdio, "http": read.ViaHTTP, "sse": read.ViaSSE},
		BareURL:   read.ViaHTTP,
		OffSwitch: read.EnabledFalse,
		Timeouts:  []spec.TimeoutKey{{Key: "startupTimeoutMs", Unit: time.Millisecond}},
	},
	Prepare: read.Steps{func(d *read.Draft) {
		if isOlderKimi(d) && d.Node.Get("transport").Scalar() == "streamable-http" {
			d.Node = read.WithField(d.Node, "transport", read.TextNode(d.Line, "http"))
		}
	}},
	Adjust: adjustKimi,
	Policy: newKimiPolicy,
}

func kimiFile(s *read.Scan, name string) string {
	return filepath.Join(s.PathFrom("KIMI_CODE_HOME", s.InHome(".kimi-code")), name)
}

func isOlderKimi(d *read.Draft) bool { return d.Source == d.Reader.InHome(olderKimiFile) }

func adjustKimi(d *read.Draft) {
	dropsFile := d.Invalid && !isOlderKimi(d) // a token is missed later, and by its own entry alone
	d.Traits.StartupTimeout = cmp.Or(d.Timeout, d.Traits.StartupTimeout)
	if d.HasValue("bearerTokenEnvVar") && d.Transport != health.Stdio {
		d.ReadBearerVariable("bearerTokenEnvVar", "headers")
	}
	d.Invalid = dropsFile
}

type kimiPolicy struct {
	*read.Reader
	folders []string
	trusted map[string]bool // by PathKey
}

// newKimiPolicy reads the folders that the user has trusted, each of which has a small file.
func newKimiPolicy(r *read.Reader) read.Policy {
	p := kimiPolicy{Reader: r, trusted: map[string]bool{}}
	records := kimiFile(r.Scan, "workspace-trust")
	for _, name := range r.List(records) {
		if folder := r.Open(filepath.Join(records, name), read.WholeJSON).Root.Get("root").Scalar(); folder != "" {
			p.folders = append(p.folders, folder)
			p.trusted[r.PathKey(folder)] = true
		}
	}
	return p
}

func (p kimiPolicy) Projects() []string { return p.folders }

func (p kimiPolicy) ProjectSources(folder string) []read.Source {
	if !p.trusted[p.PathKey(folder)] {
		return nil
	}
	return append(read.Sources(filepath.Join(folder, read.SharedProjectFile)), p.Reader.ProjectSources(folder)...)
}
