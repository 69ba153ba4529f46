package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func codex() *client {
	return &client{
		id:     "codex",
		traits: spec.Traits{LenientTools: true, NoShebang: true, StartupTimeout: 30 * time.Second},
		userFiles: func(s *configscan.Scan) []source {
			system := "/etc/codex/config.toml"
			if s.IsWindows() {
				system = s.PathFrom("ProgramData", `C:\ProgramData`) + `\OpenAI\Codex\config.toml`
			}
			return []source{
				{path: s.SystemPath(system), minor: true},
				{path: filepath.Join(s.PathFrom("CODEX_HOME", s.InHome(".codex")), "config.toml")},
			}
		},
		projectFiles: []string{".codex/config.toml"},
		format:       &tomlFormat,
		strictness:   configscan.Strictness{Rejects: document.UTF16, Stops: true},
		topKey:       "mcp_servers",
		mergesKeys:   true,
		oneSpoilsAll: true,
		spelling: spelling{
			untyped:         true,
			headers:         []string{"http_headers"},
			bareURL:         viaHTTP,
			offSwitch:       enabledFalse,
			ignoresSwitches: true,
			schema: schema{
				numbers: []string{"startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec"}, booleans: []string{"enabled"},
			},
			timeouts: []timeoutKey{{"startup_timeout_sec", time.Second}, {"startup_timeout_ms", time.Millisecond}},
		},
		environment: codexEnvironment,
		adjust:      adjustCodex,
		policy:      newCodexPolicy,
		plugins:     userPlugins(codexPlugins),
	}
}

// codexEnvironment takes the wider Windows list of newer builds.
func codexEnvironment(m configscan.Machine) configscan.Env {
	more := "LANG LC_ALL TMPDIR TZ __CF_USER_TEXT_ENCODING"
	if m.IsWindows() {
		more = "PATHEXT COMSPEC SHELL POWERSHELL PWSH TMP TMPDIR PROGRAMFILES(X86) PROGRAMW6432 PROGRAMDATA"
	}
	return m.Env.Only(slices.Concat(sdkNames(m), strings.Fields(more), codexAuthorityNames)...)
}

// codexAuthorityNames are passed on so that a server's own tools trust a company's certificates.
var codexAuthorityNames = []string{
	"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
	"PIP_CERT", "npm_config_cafile", "NPM_CONFIG_CAFILE", "CARGO_HTTP_CAINFO", "BUNDLE_SSL_CA_CERT",
}

// codexName is the rule of newer builds; older ones also refuse : @ / and the dot.
var codexName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9_:@/.-]+$`) })

func adjustCodex(d *draft) {
	own, foreign := "url", []string{"args", "env", "env_vars", "cwd"}
	if d.Transport == health.Stdio {
		own, foreign = "command", []string{"url", "bearer_token_env_var", "http_headers", "env_http_headers"}
	}
	if at := slices.IndexFunc(foreign, d.node.Has); at >= 0 {
		d.refuse(health.Reason{Cause: health.CauseMixedFields, Subject: foreign[at], Text: own})
	}
	if d.node.Has("bearer_token") {
		d.refuse(health.Reason{Cause: health.CauseMixedFields, Subject: "bearer_token", Text: own})
	}
	if !codexName().MatchString(d.Name) {
		d.Settle(spec.Refused, health.Reason{Cause: health.CauseBadName})
	}
	if d.node.Get("experimental_environment").Scalar() == "remote" {
		d.skip(health.CauseSandboxed, "experimental_environment")
	}
	d.Traits.StartupTimeout = cmp.Or(d.Timeout, d.Traits.StartupTimeout)
	if d.Transport == health.Stdio {
		forwardCodexVariables(d)
	} else {
		fillCodexHeaders(d)
	}
}

func forwardCodexVariables(d *draft) {
	for _, item := range d.node.Get("env_vars").Items() {
		name := cmp.Or(item.Scalar(), item.Get("name").Scalar())
		if _, written := d.Env[name]; written {
			continue
		}
		if fault := d.notAName(name, "env_vars", "env"); !fault.IsZero() {
			d.noteIgnored(fault)
		} else if value, set := d.variable(name, substitution{unset: unsetKept}); set {
			d.setEnv(name, value)
		}
	}
}

func fillCodexHeaders(d *draft) {
	for header, name := range d.pairs("env_http_headers", inHeaders) {
		if value, _ := d.lookUp(name); strings.TrimSpace(value) != "" {
			d.setHeader(header, value)
		} else {
			unset := health.Reason{Cause: health.CauseUnsetVar, Subject: showableName(name)}
			d.noteIgnored(cmp.Or(d.notAName(name, "env_http_headers", "http_headers"), unset))
		}
	}
	if d.node.Has("bearer_token_env_var") {
		d.readBearerVariable("bearer_token_env_var", "http_headers")
	}
}

type codexPolicy struct {
	openPolicy
	records folderIndex
}

func newCodexPolicy(r *reading) policy {
	loadCodexDotenv(r)
	var records *document.Node
	for _, from := range r.layers {
		if from.root.Has("projects") {
			records = document.Merge(records, from.root.Get("projects"))
		}
	}
	return codexPolicy{openPolicy{r}, indexFolders(r.Machine, records)}
}

func (p codexPolicy) projects() []string { return p.records.folders }

// files are those from the repository's root down to the folder, where trusted. A folder
// without a record of its own has the root's.
func (p codexPolicy) files(folder string) []source {
	if len(p.records.folders) == 0 {
		return nil
	}
	chain := p.fromRepositoryRoot(folder)
	var files []source
	for _, step := range chain {
		record := cmp.Or(p.records.get(step), p.records.get(chain[0]))
		if record.Get("trust_level").Scalar() == "trusted" {
			files = append(files, p.openPolicy.files(step)...)
		} else if step == folder {
			return nil
		}
	}
	return files
}

// fromRepositoryRoot lists the folders from the nearest one with a .git down to folder,
// or only folder if there is none.
func (r *reading) fromRepositoryRoot(folder string) []string {
	var chain []string
	for step := folder; ; step = filepath.Dir(step) {
		chain = slices.Insert(chain, 0, step)
		if _, err := os.Lstat(filepath.Join(step, ".git")); err == nil {
			return chain
		}
		if step == filepath.Dir(step) {
			return []string{folder}
		}
	}
}
