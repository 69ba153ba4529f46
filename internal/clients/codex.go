package clients

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

var codex = read.Client{
	Client: spec.Client{
		ID: "codex", Title: "Codex",
		Log: codexLog,
		Traits: spec.Traits{
			LenientReplies: true, NoShebang: true, StartupTimeout: 30 * time.Second,
			TakesFlaws: spec.AnyFlaw &^ (spec.NoInput | spec.WrongProperties | spec.WrongOutput | spec.WrongField),
		},
		Reconnect:         health.AdviceNewThread,
		SandboxVariables:  []string{"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
		ForwardsVariables: true,
		GatesProjects:     true,
		Sending:           health.Sending{AddedBytes: len(`"type":"function","strict":false,`), Defers: true},
		Programs: []spec.Program{{
			Names: []string{"codex"}, Paths: []string{"/codex-x86_64-", "/codex-aarch64-"},
			Habits: spec.Habits{Lifetime: spec.UntilQuit}, DaemonArgument: "app-server", HoldsPipes: true,
			DetachedArgument: "--managed-daemon", KeepsEntries: true,
			// It stops a thread's servers when it drops the thread, and logs that exactly as it logs a death.
			SessionLocks: func(home string, getenv func(string) string) string {
				return filepath.Join(cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "thread-writer-locks")
			},
		}},
		ToolRules: []spec.ToolRule{
			{Kind: spec.NameLength, Form: "{tool}", Limit: 64, Doubtful: true, Source: "Codex, run: it sends the name whole"},
		},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		system := "/etc/codex/config.toml"
		if s.IsWindows() {
			system = s.PathFrom("ProgramData", `C:\ProgramData`) + `\OpenAI\Codex\config.toml`
		}
		return []read.Source{
			{Path: s.SystemPath(system), Minor: true},
			{Path: filepath.Join(s.PathFrom("CODEX_HOME", s.InHome(".codex")), "config.toml")},
		}
	},
	ProjectFiles: []string{".codex/config.toml"},
	Lookalikes: read.Lookalikes{
		Beside:  []string{"config.json", "mcp.json", "mcp.toml", "config.yaml"},
		Project: []string{".codex/mcp.json", ".codex/config.json"},
	},
	Claims: func(file read.File) read.Locator {
		if file.Syntax == document.TOML && file.Root.Has("mcp_servers") && !file.Root.Has("mcpServers") {
			return read.Under("mcp_servers")
		}
		return nil
	},
	Format:             read.TOML,
	Strictness:         read.Strictness{Rejects: document.UTF16, Stops: true},
	TopKey:             "mcp_servers",
	MergesKeys:         true,
	DropsFileOverEntry: true,
	Dialect: read.Dialect{
		Untyped:         true,
		Headers:         []string{"http_headers"},
		BareURL:         read.ViaHTTP,
		OffSwitch:       read.EnabledFalse,
		IgnoresSwitches: true,
		OnlyTools:       "enabled_tools",
		ExceptTools:     "disabled_tools",
		Schema: read.Schema{
			Numbers: []string{"startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec"}, Booleans: []string{"enabled"},
		},
		Timeouts: []spec.TimeoutKey{{Key: "startup_timeout_sec", Unit: time.Second}, {Key: "startup_timeout_ms", Unit: time.Millisecond}},
	},
	Environment: codexEnvironment,
	OAuth: read.OAuthKeys{
		ID: "oauth.client_id", Scopes: "scopes", Port: "oauth.callback_port",
		FilePort: "mcp_oauth_callback_port", FileURL: "mcp_oauth_callback_url",
	},
	Proxy: func(d *read.Draft, route *network.Route) {
		read.RustProxy(d, route)
		route.Authorities = nil
		route.Trust(d.Reader.OwnEnv.Get("SSL_CERT_FILE"), d.Reader.OwnEnv.Get("CODEX_CA_CERTIFICATE"))
	},
	Adjust:        adjustCodex,
	Policy:        newCodexPolicy,
	Plugins:       read.UserPlugins(codexPlugins),
	PluginRejects: read.PluginRejects{Manifest: read.NotPlainJSON, Servers: read.NotPlainJSON},
}

// loadCodexDotenv lays the .env in Codex's folder over its environment. Its own CODEX_ names cannot be set that way.
func loadCodexDotenv(r *read.Reader) {
	own := r.Layers[len(r.Layers)-1]
	if own.Root == nil {
		return
	}
	m := r.Machine
	for _, variable := range r.Open(filepath.Join(filepath.Dir(own.Path), ".env"), read.Dotenv).Root.Fields() {
		if !strings.HasPrefix(strings.ToUpper(variable.Key), "CODEX_") {
			m.Env = m.Env.With(variable.Key, variable.Value.Text)
		}
	}
	r.OwnEnv, r.ChildEnv = m.Env, codexEnvironment(m)
}

// codexEnvironment takes the wider Windows list of newer builds.
func codexEnvironment(m read.Machine) read.Env {
	more := "LANG LC_ALL TMPDIR TZ __CF_USER_TEXT_ENCODING"
	if m.IsWindows() {
		more = "PATHEXT COMSPEC SHELL POWERSHELL PWSH TMP TMPDIR PROGRAMFILES(X86) PROGRAMW6432 PROGRAMDATA"
	}
	return m.Env.Only(slices.Concat(read.SDKNames(m), strings.Fields(more), codexAuthorityNames)...)
}

// codexAuthorityNames are passed on so that a server's own tools trust a company's certificates.
var codexAuthorityNames = []string{
	"CODEX_CA_CERTIFICATE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
	"PIP_CERT", "npm_config_cafile", "NPM_CONFIG_CAFILE", "CARGO_HTTP_CAINFO", "BUNDLE_SSL_CA_CERT",
}

// codexName is the rule of newer builds; older ones also refuse : @ / and the dot.
var codexName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9_:@/.-]+$`) })

func adjustCodex(d *read.Draft) {
	own, foreign := "url", []string{"args", "env", "env_vars", "cwd"}
	if d.Transport == health.Stdio {
		own, foreign = "command", []string{"url", "bearer_token_env_var", "http_headers", "env_http_headers"}
	}
	if at := slices.IndexFunc(foreign, d.Node.Has); at >= 0 {
		d.Refuse(health.CauseMixedFields.With(foreign[at], own))
	}
	if d.Node.Has("bearer_token") {
		d.Refuse(health.CauseMixedFields.With("bearer_token", own))
	}
	if !codexName().MatchString(d.Name) {
		d.Settle(spec.Refused, health.Reason{Cause: health.CauseBadName})
	}
	if d.Node.Get("experimental_environment").Scalar() == "remote" {
		d.Skip(health.CauseSandboxed, "experimental_environment")
	}
	d.Traits.StartupTimeout = cmp.Or(d.Timeout, d.Traits.StartupTimeout)
	if d.Transport == health.Stdio {
		forwardCodexVariables(d)
	} else {
		fillCodexHeaders(d)
	}
}

func forwardCodexVariables(d *read.Draft) {
	for _, item := range d.Node.Get("env_vars").Items() {
		name := cmp.Or(item.Scalar(), item.Get("name").Scalar())
		if _, written := d.Env[name]; written {
			continue
		}
		if fault := d.NotAName(name, "env_vars", "env"); !fault.IsZero() {
			d.NoteIgnored(fault)
		} else if value, set := d.Variable(name, read.Substitution{Unset: read.UnsetKept}); set {
			d.SetEnv(name, value)
		}
	}
}

func fillCodexHeaders(d *read.Draft) {
	for header, name := range d.Pairs("env_http_headers", read.InHeaders) {
		if value, _ := d.LookUp(name); strings.TrimSpace(value) != "" {
			d.SetHeader(header, value)
		} else {
			unset := health.CauseUnsetVar.With(read.ShowableName(name))
			d.NoteIgnored(cmp.Or(d.NotAName(name, "env_http_headers", "http_headers"), unset))
		}
	}
	if d.Node.Has("bearer_token_env_var") {
		d.ReadBearerVariable("bearer_token_env_var", "http_headers")
	}
}

type codexPolicy struct {
	*read.Reader
	records read.FolderIndex
}

func newCodexPolicy(r *read.Reader) read.Policy {
	loadCodexDotenv(r)
	var records *document.Node
	for _, from := range r.Layers {
		if from.Root.Has("projects") {
			records = document.Merge(records, from.Root.Get("projects"))
		}
	}
	return codexPolicy{r, read.IndexFolders(r.Machine, records)}
}

func (p codexPolicy) Projects() []string { return p.records.Folders }

// ProjectSources are those from the repository's root down to the folder, where trusted. A folder
// without a record of its own has the root's.
func (p codexPolicy) ProjectSources(folder string) []read.Source {
	if len(p.records.Folders) == 0 {
		return nil
	}
	chain := p.FromRepositoryRoot(folder)
	var files []read.Source
	for _, step := range chain {
		record := cmp.Or(p.records.Get(step), p.records.Get(chain[0]))
		if record.Get("trust_level").Scalar() == "trusted" {
			files = append(files, p.Reader.ProjectSources(step)...)
		} else if step == folder {
			return nil
		}
	}
	return files
}
