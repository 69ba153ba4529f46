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
	"mcptray/internal/sys/repository"
)

var claudeCode = read.Client{
	Client: spec.Client{
		ID: "claude-code", Title: "Claude Code",
		Log: claudeCodeLog,
		Traits: spec.Traits{
			StartupTimeout: 30 * time.Second,
			TakesFlaws:     spec.LooseInput | spec.BadOutput | spec.DanglingRef | spec.NullField,
		},
		Reconnect:        health.AdviceReconnectCommand,
		SandboxVariables: []string{"SANDBOX_RUNTIME"},
		VariableSyntax:   "${NAME}",
		GatesProjects:    true,
		Sending:          health.Sending{NamePrefix: "mcp__{server}__", LongestDescription: 4096, Defers: true},
		Programs: []spec.Program{{
			Names:        []string{"claude", "claude-wrapped"},
			Paths:        []string{"/@anthropic-ai/claude-code", "/claude/claude-code/", "/claude/versions/"},
			Habits:       spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true},
			KeepsEntries: true, ChoosingArguments: []string{"--strict-mcp-config", "--bare"},
		}},
		ToolRules: []spec.ToolRule{
			{Kind: spec.NameLength, Form: "mcp__{server}__{tool}", Limit: 128, Source: "github/copilot-cli#1879 shows the API's limit"},
			{Kind: spec.NameLength, Form: "mcp__{server}__{tool}", Limit: 64, Doubtful: true, Source: "anthropics/claude-code#21050"},
			{Kind: spec.PlainParameters, Source: "anthropics/claude-code#79418"},
			{Kind: spec.ValidSchema, Source: "Claude Code, run"},
			{Kind: spec.NoRootUnion, Doubtful: true, Source: "anthropics/claude-code#5973; later versions flatten it"},
		},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		if managed := claudeSystemFile(s, managedServers); s.Exists(managed) {
			return []read.Source{{Path: managed, Exclusive: true}}
		}
		return read.Sources(filepath.Join(s.PathFrom("CLAUDE_CONFIG_DIR", s.Home), ".claude.json"))
	},
	ProjectFiles: []string{read.SharedProjectFile},
	Lookalikes: read.Lookalikes{
		Home: claudeFolder,
		InHome: []string{
			"mcp.json", ".mcp.json", "mcp_servers.json", "claude.json", "config.json", "settings.json", "settings.local.json", desktopConfig,
		},
		Project: []string{".claude/mcp.json", ".claude/.mcp.json", ".claude/settings.json", ".claude/settings.local.json"},
	},
	KnownAs: []string{".claude.json", managedServers},
	Claims: func(file read.File) read.Locator {
		if slices.ContainsFunc(file.Root.Get("projects").Fields(), func(p document.Field) bool { return p.Value.Has("mcpServers") }) {
			return read.Under("mcpServers")
		}
		return nil
	},
	Format: read.JSONWith(document.Shape{"projects": {"*": {
		"mcpServers": nil, "hasTrustDialogAccepted": nil, "disabledMcpServers": nil,
		"enabledMcpjsonServers": nil, "disabledMcpjsonServers": nil, "enableAllProjectMcpServers": nil,
	}}}),
	Strictness:      read.Strictness{Rejects: read.NotPlainJSON &^ document.BOM, NeedsServerMap: true},
	HasLocalEntries: true,
	Dialect: read.Dialect{
		Types: map[string]read.Via{
			"stdio": read.ViaStdio, "http": read.ViaHTTPThenSSE, "streamable-http": read.ViaHTTPThenSSE, "sse": read.ViaSSE, "ws": read.ViaWebSocket,
		},
		BareURL:         read.BadType,
		IgnoresCwd:      true,
		TextOnly:        read.Everywhere,
		IgnoresSwitches: true,
		Schema: read.Schema{
			Numbers: []string{"timeout"}, Positive: []string{"timeout"}, Booleans: []string{"alwaysLoad"},
			NotNull: []string{"type", "args", "env", "headers", "timeout", "alwaysLoad"},
			More:    checkClaudeEntry,
		},
	},
	Variables:       claudeVariables,
	ProjectEnvFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	OAuth: read.OAuthKeys{
		ID: "oauth.clientId", Scopes: "oauth.scopes", Port: "oauth.callbackPort",
		Usual: spec.Callback{Host: "localhost", Path: "/callback"},
	},
	Proxy:         read.OneProxy,
	Prepare:       read.Steps{loadClaudeProjectEnv},
	Adjust:        adjustClaudeCode,
	Policy:        newClaudePolicy,
	Plugins:       claudeCodePlugins,
	PluginRejects: read.PluginRejects{Manifest: read.NotPlainJSON &^ document.BOM, Servers: read.NotPlainJSON},
}

var claudeVariables = []read.Substitution{{Forms: read.PlainName | read.WithDefault, In: read.Everywhere, Unset: read.UnsetKept}}

const managedServers = "managed-mcp.json"

func claudeFolder(s *read.Scan) string {
	return s.PathFrom("CLAUDE_CONFIG_DIR", s.InHome(".claude"))
}

func claudeSystemFile(s *read.Scan, name string) string {
	folder := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}[s.GOOS]
	return filepath.Join(s.SystemPath(cmp.Or(folder, "/etc/claude-code")), name)
}

// loadClaudeProjectEnv is for a project's own entries alone. They are checked only once the user watches the folder,
// and until then a stranger's PATH or NODE_OPTIONS must reach nothing that we start.
func loadClaudeProjectEnv(d *read.Draft) {
	if d.Scope != spec.Project {
		return
	}
	env := d.Reader.OwnEnv
	for _, name := range d.Reader.Client.ProjectEnvFiles {
		variables := d.Reader.VariablesIn(filepath.Join(d.Project, name))
		env = env.WithAll(variables)
		if env.Get("CLAUDE_CODE_MCP_ALLOWLIST_ENV") != "1" {
			d.ChildEnv = d.ChildEnv.WithAll(variables)
		}
	}
	d.UseVariables(env)
}

func adjustClaudeCode(d *read.Draft) {
	skipHeadersHelper(d)
	// The entry's own timeout is for tool calls.
	d.TimeoutKey = spec.TimeoutKey{Key: "MCP_TIMEOUT", Unit: time.Millisecond, IsVariable: true}
	if amount, _ := strconv.ParseFloat(d.Reader.OwnEnv.Get(d.TimeoutKey.Key), 64); amount > 0 {
		d.Timeout = read.Duration(amount, d.TimeoutKey.Unit)
		d.Traits.StartupTimeout = d.Timeout
	}
	if d.Folder != "" && d.Transport == health.Stdio {
		d.ChildEnv = d.ChildEnv.With("CLAUDE_PROJECT_DIR", d.Folder)
	}
}

// skipHeadersHelper gives up on headers that a shell command prints: it may prompt.
func skipHeadersHelper(d *read.Draft) {
	if d.Transport != health.Stdio && d.Node.Has("headersHelper") {
		d.Skip(health.CauseClientValue, "headersHelper")
	}
}

var claudeSettings = read.Format{Validate: read.WantSettings, Keep: document.Shape{
	"enabledMcpjsonServers": nil, "disabledMcpjsonServers": nil, "enableAllProjectMcpServers": nil,
	"env": nil, "enabledPlugins": nil, "pluginConfigs": nil,
	"allowedMcpServers": nil, "deniedMcpServers": nil, "allowManagedMcpServersOnly": nil,
}}

type claudePolicy struct {
	*read.Reader
	records   read.FolderIndex
	managed   bool           // a system file has replaced every other server
	settings  []read.File    // the user's, then the system's
	installed *claudePlugins // nil if plugins are not read
}

func newClaudePolicy(r *read.Reader) read.Policy {
	p := &claudePolicy{
		Reader:  r,
		records: read.IndexFolders(r.Machine, r.Layers[0].Root.Get("projects")),
		managed: filepath.Base(r.Layers[0].Path) == managedServers,
	}
	user := p.openSettings(filepath.Join(claudeFolder(r.Scan), "settings.json"), "")
	system := p.openSettings(claudeSystemFile(r.Scan, "managed-settings.json"), "")
	p.settings = []read.File{user, system}
	for _, file := range p.settings {
		r.OwnEnv = r.OwnEnv.WithAll(file.Root.Get("env"))
	}
	r.ChildEnv = r.OwnEnv
	if r.OwnEnv.Get("CLAUDE_CODE_MCP_ALLOWLIST_ENV") == "1" {
		r.ChildEnv = r.OwnEnv.Only(read.SDKNames(r.Machine)...)
	}
	r.ChildEnv = r.ChildEnv.With("CLAUDECODE", "1")
	return p
}

func (p *claudePolicy) openSettings(path, project string) read.File {
	return p.OpenSupport(path, &claudeSettings, project)
}

func (p *claudePolicy) Projects() []string {
	return slices.Concat(p.records.Folders, p.pluginProjects())
}

func (p *claudePolicy) ProjectSources(folder string) []read.Source {
	if p.managed {
		return nil
	}
	return slices.Concat(p.FilesAbove(folder, p.BelowHome(folder)), p.Reader.ProjectSources(folder))
}

func (p *claudePolicy) Review(in read.Project, servers []read.Definition) []read.Definition {
	if in.Folder == "" {
		return p.noteProjectSwitches(p.addPlugins("", servers))
	}
	record := p.records.Get(in.Folder)
	local := record.Get("mcpServers")
	if len(servers) > 0 { // a worktree has its own .mcp.json, and the approvals of its main checkout
		main := repository.MainCheckout(in.Folder)
		record = p.records.Get(main)
		p.applyApprovals(main, record, servers)
	}
	servers = p.Overlay(servers, p.Define(local, p.Layers[0], spec.Local, in.Folder))
	servers = p.addPlugins(in.Folder, servers)
	read.SwitchOff(servers, read.Disabled, read.ListedIn(record.Get("disabledMcpServers")))
	untrusted := !record.Get("hasTrustDialogAccepted").IsTrue()
	for i := range servers {
		servers[i].Finish = append(slices.Clip(servers[i].Finish), func(d *read.Draft) { d.Untrusted = untrusted })
		if !in.Exists && servers[i].Standing == "" {
			servers[i].Standing, servers[i].Reason = spec.Unknowable, health.Reason{Cause: health.CauseProjectMissing}
		}
	}
	return servers
}

// applyApprovals leaves on only what the user has approved. A rejection counts wherever
// it is written, but a project can approve its own servers only once it is trusted.
func (p *claudePolicy) applyApprovals(folder string, record *document.Node, servers []read.Definition) {
	user, system := p.settings[0], p.settings[1]
	files := []read.File{ // the weakest first
		user,
		{Document: document.Document{Root: record}},
		p.openSettings(filepath.Join(folder, ".claude", "settings.json"), folder),
		p.openSettings(filepath.Join(folder, ".claude", "settings.local.json"), folder),
		system,
	}
	var approvals, rejections []*document.Node
	approveAll := false
	for _, file := range files {
		rejections = append(rejections, file.Root.Get("disabledMcpjsonServers"))
		if record.Get("hasTrustDialogAccepted").IsTrue() || file.Path == user.Path || file.Path == system.Path {
			approvals = append(approvals, file.Root.Get("enabledMcpjsonServers"))
			if all := file.Root.Get("enableAllProjectMcpServers"); all.Is(document.Bool) {
				approveAll = all.IsTrue()
			}
		}
	}
	// A file that has never been read may hold a rejection.
	unread := slices.ContainsFunc(files, func(f read.File) bool { return f.Err != nil && f.Root == nil })
	isApproved := read.ListedIn(approvals...)
	read.SwitchOff(servers, health.CauseRejected.With(p.Client.Title), read.ListedIn(rejections...))
	read.SwitchOff(servers, health.CauseApprovalPending.With(p.Client.Title),
		func(d read.Definition) bool { return unread || !approveAll && !isApproved(d) })
}

// noteProjectSwitches records where the user's own servers are off: /mcp switches them for one project only.
func (p *claudePolicy) noteProjectSwitches(servers []read.Definition) []read.Definition {
	offIn := map[string][]string{}
	for _, folder := range p.records.Folders {
		for _, name := range p.records.Get(folder).Get("disabledMcpServers").Scalars() {
			offIn[name] = append(offIn[name], folder)
		}
	}
	for i, server := range servers {
		if folders := offIn[server.Name]; folders != nil {
			servers[i].Finish = append(slices.Clip(server.Finish), func(d *read.Draft) { d.OffIn = slices.Concat(d.OffIn, folders) })
		}
	}
	return servers
}
