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

var gemini = read.Client{
	Client: spec.Client{
		ID: "gemini", Title: "Gemini CLI",
		Traits:           spec.Traits{TakesFlaws: spec.DanglingRef},
		Reconnect:        health.AdviceReloadCommand,
		KeepsDeadSession: true,
		VariableSyntax:   "$NAME",
		GatesProjects:    true,
		Sending:          health.Sending{NamePrefix: "mcp_{server}_", AddedBytes: 270}, // a parameter of its own, wait_for_previous
		Programs: []spec.Program{{
			Names: []string{"gemini"}, Paths: []string{"/@google/gemini-cli/"},
			Habits:       spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true},
			KeepsEntries: true, ChoosingArguments: []string{"--allowed-mcp-server-names"},
		}},
		ToolLimit: spec.ToolLimit{Most: 512, Source: "google-gemini/gemini-cli#19083"},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		return []read.Source{{Path: geminiFile(s, "settings.json")}, {Path: geminiSystemFile(s), Minor: true}}
	},
	ProjectFiles: []string{".gemini/settings.json"},
	Lookalikes: read.Lookalikes{
		Beside: []string{"mcp.json", "config.json"}, InHome: []string{".config/gemini/settings.json"}, Project: []string{".gemini/mcp.json"},
	},
	Format:     read.JSONWith(document.Shape{"security": {"folderTrust": nil}}),
	Strictness: read.Strictness{Rejects: document.TrailingComma | document.UTF16 | document.BOM, Stops: true},
	Dialect: read.Dialect{
		HTTPURL:         "httpUrl",
		URLFirst:        true,
		TextOnly:        read.InEnv | read.InHeaders,
		Schema:          read.Schema{Positive: []string{"timeout"}},
		IgnoresSwitches: true,
		OnlyTools:       "includeTools",
		ExceptTools:     "excludeTools",
		Timeouts:        []spec.TimeoutKey{{Key: "timeout", Unit: time.Millisecond}},
	},
	Variables: []read.Substitution{
		{Brackets: read.ShellStyle, Forms: read.PlainName | read.WithDefault, In: read.Everywhere, Unset: read.UnsetKept, EmptyIsUnset: true},
		{Brackets: read.Percents, Forms: read.PlainName, In: read.InEnv | read.InHeaders, Unset: read.UnsetEmpty},
		{
			Brackets: read.ShellStyle, Forms: read.PlainName | read.WithDefault | read.AnyText,
			In: read.InEnv | read.InHeaders, Unset: read.UnsetEmpty, EmptyIsUnset: true,
		},
	},
	Environment:     geminiEnvironment,
	ProjectEnvFiles: []string{".env", ".gemini/.env"},
	OAuth: read.OAuthKeys{
		ID: "oauth.clientId", Secret: "oauth.clientSecret", Scopes: "oauth.scopes", URL: "oauth.redirectUri",
		Usual: spec.Callback{Host: "localhost", Path: "/oauth/callback"},
	},
	Proxy: func(d *read.Draft, route *network.Route) {
		read.OneProxy(d, route)
		route.Authorities = network.RouteFrom(d.Reader.Env.Get).Authorities // Node has chosen whom to trust before the .env is read
	},
	Prepare:       read.Steps{loadGeminiDotenv, coerceGeminiValues},
	Adjust:        adjustGemini,
	Policy:        newGeminiPolicy,
	Plugins:       geminiExtensions,
	PluginRejects: read.PluginRejects{Manifest: read.NotPlainJSON},
}

func geminiFile(s *read.Scan, name string) string {
	return filepath.Join(s.PathFrom("GEMINI_CLI_HOME", s.Home), ".gemini", name)
}

func geminiSystemFile(s *read.Scan) string {
	folder := map[string]string{"darwin": "/Library/Application Support/GeminiCli", "windows": `C:\ProgramData\gemini-cli`}[s.GOOS]
	return filepath.Join(s.SystemPath(cmp.Or(folder, "/etc/gemini-cli")), "settings.json")
}

func adjustGemini(d *read.Draft) {
	switch written := d.Node.Get("type").Scalar(); {
	case d.Transport == health.HTTP && written == "http":
		d.Traits.NoSSEFallback = true
	case d.Reason.Cause == health.CauseNoCommand && d.Node.Has("tcp"):
		d.Standing, d.Reason = spec.Unknowable, health.CauseNoTransport.With("WebSocket")
	}
	d.Traits.StartupTimeout = d.Timeout
}

// geminiSecretValue matches keys, certificates, URLs with a password and well-known tokens.
var geminiSecretValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)-----BEGIN ((RSA|OPENSSH|EC|PGP) PRIVATE KEY|CERTIFICATE)-----|` +
		`(https?|ftp|smtp)://[^:\s]+:[^@\s]+@|(gh[pousr]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA[A-Z0-9]{16}|` +
		`eyJ[\w-]*\.[\w-]*\.|[sr]k_(live|test)_[A-Z0-9]{24}|xox[abpr]-[A-Z0-9-]`)
})

func geminiEnvironment(m read.Machine) read.Env {
	blocked := strings.Fields(`CLIENT_ID DB_URI CONNECTION_STRING DATABASE_URL AWS_DEFAULT_REGION AZURE_CLIENT_ID
		AZURE_TENANT_ID SLACK_WEBHOOK_URL TWILIO_ACCOUNT_SID GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_ACCOUNT FIREBASE_PROJECT_ID`)
	return m.Env.Filter(func(name, value string) bool {
		if name = strings.ToUpper(name); strings.HasPrefix(name, "GEMINI_CLI_") {
			return true
		}
		return !slices.Contains(blocked, name) && !geminiSecretValue().MatchString(value) && !read.NameContains(name,
			"TOKEN", "SECRET", "PASSWORD", "PASSWD", "KEY", "AUTH", "CREDENTIAL", "CREDS", "PRIVATE", "CERT")
	})
}

type geminiPolicy struct {
	*read.Reader
	trustsAll bool
	rules     []trustRule
}

type trustRule struct {
	recorded string // the folder in which the user answered
	covers   string
	trusted  bool
}

func newGeminiPolicy(r *read.Reader) read.Policy {
	p := geminiPolicy{Reader: r}
	for _, from := range r.Layers {
		if enabled := from.Root.Get("security", "folderTrust", "enabled"); enabled.Is(document.Bool) {
			p.trustsAll = enabled.IsFalse()
		}
	}
	for _, field := range r.OpenSupport(geminiFile(r.Scan, "trustedFolders.json"), read.WholeJSON, "").Root.Fields() {
		rule := trustRule{field.Key, field.Key, field.Value.Scalar() == "TRUST_FOLDER"}
		if field.Value.Scalar() == "TRUST_PARENT" {
			rule.covers, rule.trusted = filepath.Dir(filepath.Clean(field.Key)), true
		}
		p.rules = append(p.rules, rule)
	}
	return p
}

func (p geminiPolicy) Projects() []string {
	folders := make([]string, len(p.rules))
	for i, rule := range p.rules {
		folders[i] = rule.recorded
	}
	return folders
}

// ProjectSources follows the most specific rule.
func (p geminiPolicy) ProjectSources(folder string) []read.Source {
	var nearest trustRule
	for _, rule := range p.rules {
		closer := cmp.Or(len(rule.covers)-len(nearest.covers), len(rule.recorded)-len(nearest.recorded)) > 0
		if closer && p.Within(folder, rule.covers) {
			nearest = rule
		}
	}
	if !nearest.trusted && !p.trustsAll {
		return nil
	}
	return p.Reader.ProjectSources(folder)
}

func (p geminiPolicy) Review(in read.Project, servers []read.Definition) []read.Definition {
	if len(servers) == 0 {
		return nil
	}
	settings := slices.Clone(p.Layers)
	if in.Folder != "" {
		settings = append(settings, servers[0].From)
		system := p.Layers[len(p.Layers)-1].Root.Get("mcpServers")
		servers = slices.DeleteFunc(servers, func(d read.Definition) bool { return system.Has(d.Name) })
	}
	switchOffByLists(servers, settings, func(list *document.Node) func(read.Definition) bool { return read.ListedIn(list) })
	switches := p.OpenSupport(geminiFile(p.Scan, "mcp-server-enablement.json"), read.WholeJSON, "").Root
	read.SwitchOff(servers, read.Disabled, func(d read.Definition) bool {
		return switches.Get(strings.ToLower(strings.TrimSpace(d.Name)), "enabled").IsFalse()
	})
	return servers
}

// switchOffByLists follows mcp.excluded and mcp.allowed, as Gemini CLI and its forks do. pick says which servers a list means.
func switchOffByLists(servers []read.Definition, settings []*read.Layer, pick func(*document.Node) func(read.Definition) bool) {
	for _, from := range settings {
		read.SwitchOff(servers, read.Disabled, pick(from.Root.Get("mcp", "excluded")))
		if allowed := from.Root.Get("mcp", "allowed"); len(allowed.Items()) > 0 {
			isAllowed := pick(allowed)
			read.SwitchOff(servers, read.Disabled, func(d read.Definition) bool { return !isAllowed(d) })
		}
	}
}

// loadGeminiDotenv adds what the environment lacks from the first .env file of the open folder, those above it, or the home.
func loadGeminiDotenv(d *read.Draft) {
	var places []string
	for folder := d.Folder; folder != "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		places = append(places, filepath.Join(folder, ".gemini", ".env"), filepath.Join(folder, ".env"))
	}
	home := geminiFile(d.Reader.Scan, ".env")
	for _, path := range append(places, home, filepath.Join(filepath.Dir(home), "..", ".env")) {
		file := d.Reader.Open(path, read.Dotenv)
		if !file.Exists {
			continue
		}
		m := d.Reader.Machine
		m.Env = d.Reader.OwnEnv
		for _, variable := range file.Root.Fields() {
			if _, set := m.Env.Lookup(variable.Key); !set {
				m.Env = m.Env.With(variable.Key, variable.Value.Text)
			}
		}
		d.UseVariables(m.Env)
		d.ChildEnv = d.Reader.Client.Environment(m)
		return
	}
}

// coerceGeminiValues follows Gemini CLI, which only warns of a value of the wrong type and then hands it to Node.
func coerceGeminiValues(d *read.Draft) {
	if args := d.Node.Get("args"); args.IsScalar() {
		d.Node = read.WithField(d.Node, "args", document.NewList(args.Line, nil))
		if args.Scalar() != "" && d.HasValue("command") {
			// Node takes it for the options of the launch, so the real ones are lost: the filtered environment and the folder.
			d.NoteIgnored(health.CauseWantList.With("args"))
			d.Node = read.WithField(d.Node, "env", document.NewMap(args.Line, nil))
			d.Node = read.WithField(d.Node, "cwd", &document.Node{Kind: document.String})
			d.ChildEnv = d.Reader.OwnEnv
		}
	}
	if env := d.Node.Get("env"); len(env.Items()) > 0 {
		d.NoteIgnored(health.CauseWantMap.With("env"))
		d.Node = read.WithField(d.Node, "env", document.NewMap(env.Line, nil))
	}
	for _, key := range []string{"args", "env", "headers"} {
		if value := d.Node.Get(key); !value.Is(document.Null) && read.HoldsNull(value) {
			d.Node = read.WithField(d.Node, key, withNullsAsText(value))
		}
	}
}

func withNullsAsText(n *document.Node) *document.Node {
	spelled := func(value *document.Node) *document.Node {
		if value.Is(document.Null) {
			return &document.Node{Kind: document.String, Text: "null"}
		}
		return value
	}
	if n.Is(document.List) {
		items := slices.Clone(n.Items())
		for i := range items {
			items[i] = spelled(items[i])
		}
		return document.NewList(n.Line, items)
	}
	fields := slices.Clone(n.Fields())
	for i := range fields {
		fields[i].Value = spelled(fields[i].Value)
	}
	return document.NewMap(n.Line, fields)
}
