package clients

import (
	"cmp"
	"path/filepath"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// olderKimiFile is that of Kimi Code's forerunner, whose rules are not known to be as strict.
const olderKimiFile = ".kimi/mcp.json"

func kimi() *client {
	return &client{
		id:     "kimi",
		traits: spec.Traits{StartupTimeout: 30 * time.Second},
		userFiles: func(s *configscan.Scan) []source {
			current := kimiFile(s, "mcp.json")
			// The older file stays behind after it has been migrated.
			if older := s.InHome(olderKimiFile); !s.Exists(current) && s.Exists(older) {
				return []source{{path: older, strictness: &configscan.Strictness{Doubts: notPlainJSON}}}
			}
			return sources(current)
		},
		projectFiles: []string{".kimi-code/mcp.json"},
		knownAs:      []string{olderKimiFile},
		strictness:   configscan.Strictness{Rejects: notPlainJSON, Stops: true}, // it runs, but with no server at all
		oneSpoilsAll: true,
		spelling: spelling{
			typeKey:   []string{"transport"},
			types:     map[string]route{"stdio": viaStdio, "http": viaHTTP, "sse": viaSSE},
			bareURL:   viaHTTP,
			offSwitch: enabledFalse,
			timeouts:  []timeoutKey{{"startupTimeoutMs", time.Millisecond}},
		},
		prepare: steps{func(d *draft) {
			if isOlderKimi(d) && d.node.Get("transport").Scalar() == "streamable-http" {
				d.node = withField(d.node, "transport", textNode(d.Line, "http"))
			}
		}},
		adjust: adjustKimi,
		policy: newKimiPolicy,
	}
}

func kimiFile(s *configscan.Scan, name string) string {
	return filepath.Join(s.PathFrom("KIMI_CODE_HOME", s.InHome(".kimi-code")), name)
}

func isOlderKimi(d *draft) bool { return d.Source == d.reading.InHome(olderKimiFile) }

func adjustKimi(d *draft) {
	spoilsFile := d.invalid && !isOlderKimi(d) // a token is missed later, and by its own entry alone
	d.Traits.StartupTimeout = cmp.Or(d.Timeout, d.Traits.StartupTimeout)
	if d.hasValue("bearerTokenEnvVar") && d.Transport != health.Stdio {
		d.readBearerVariable("bearerTokenEnvVar", "headers")
	}
	d.invalid = spoilsFile
}

type kimiPolicy struct {
	openPolicy
	folders []string
	trusted map[string]bool // by PathKey
}

// newKimiPolicy reads the folders that the user has trusted, each of which has a small file.
func newKimiPolicy(r *reading) policy {
	p := kimiPolicy{openPolicy: openPolicy{r}, trusted: map[string]bool{}}
	records := kimiFile(r.Scan, "workspace-trust")
	for _, name := range r.List(records) {
		if folder := r.Open(filepath.Join(records, name), &wholeJSON).Root.Get("root").Scalar(); folder != "" {
			p.folders = append(p.folders, folder)
			p.trusted[r.PathKey(folder)] = true
		}
	}
	return p
}

func (p kimiPolicy) projects() []string { return p.folders }

func (p kimiPolicy) files(folder string) []source {
	if !p.trusted[p.PathKey(folder)] {
		return nil
	}
	return append(sources(filepath.Join(folder, sharedProjectFile)), p.openPolicy.files(folder)...)
}
