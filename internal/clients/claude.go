package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// sharedProjectFile is Claude Code's, and VS Code and Copilot read it too.
const sharedProjectFile = ".mcp.json"

func claudeDesktop() *client {
	return &client{
		id: "claude-desktop", graphical: true,
		userFiles:   desktopFiles,
		knownAs:     []string{"Claude/" + desktopConfig},
		plugins:     userPlugins(desktopExtensions),
		strictness:  configscan.Strictness{Doubts: notPlainJSON},
		spelling:    spelling{bareURL: notLoaded, ignoresCwd: true, offSwitch: disabledTrue},
		environment: sdkEnvironment,
	}
}

var claudeVariables = []substitution{{forms: plainName | withDefault, in: everywhere, unset: unsetKept}}

func claudeCode() *client {
	return &client{
		id:     "claude-code",
		traits: spec.Traits{StartupTimeout: 30 * time.Second},
		userFiles: func(s *configscan.Scan) []source {
			if managed := claudeSystemFile(s, managedServers); s.Exists(managed) {
				return sources(managed)
			}
			return sources(filepath.Join(s.PathFrom("CLAUDE_CONFIG_DIR", s.Home), ".claude.json"))
		},
		projectFiles: []string{sharedProjectFile},
		knownAs:      []string{".claude.json", managedServers},
		strictness:   configscan.Strictness{Rejects: notPlainJSON &^ document.BOM},
		spelling: spelling{
			types: map[string]route{
				"stdio": viaStdio, "http": viaHTTPThenSSE, "streamable-http": viaHTTPThenSSE, "sse": viaSSE, "ws": viaWebSocket,
			},
			bareURL:         refused,
			ignoresCwd:      true,
			textOnly:        everywhere,
			ignoresSwitches: true,
			schema: schema{
				numbers: []string{"timeout"}, positive: []string{"timeout"}, notNull: []string{"type", "args", "env", "headers", "timeout"},
			},
		},
		variables: claudeVariables,
		prepare:   steps{loadClaudeProjectEnv},
		adjust:    adjustClaudeCode,
		policy:    newClaudePolicy,
		plugins:   claudeCodePlugins,
	}
}

const managedServers = "managed-mcp.json"

func claudeSystemFile(s *configscan.Scan, name string) string {
	folder := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}[s.GOOS]
	return filepath.Join(s.SystemPath(cmp.Or(folder, "/etc/claude-code")), name)
}

func adjustClaudeCode(d *draft) {
	skipHeadersHelper(d)
	// The entry's own timeout is for tool calls.
	if milliseconds, _ := strconv.ParseFloat(d.reading.ownEnv.Get("MCP_TIMEOUT"), 64); milliseconds > 0 {
		d.Timeout = duration(milliseconds, time.Millisecond)
		d.Traits.StartupTimeout = d.Timeout
	}
	if d.folder != "" && d.Transport == health.Stdio {
		d.childEnv = d.childEnv.With("CLAUDE_PROJECT_DIR", d.folder)
	}
}

// skipHeadersHelper gives up on headers that a shell command prints: it may prompt.
func skipHeadersHelper(d *draft) {
	if d.Transport != health.Stdio && d.node.Has("headersHelper") {
		d.skip(health.CauseClientValue, "headersHelper")
	}
}

var claudeSettings = configscan.Format{Validate: wantSettings, Keep: document.Shape{
	"enabledMcpjsonServers": nil, "disabledMcpjsonServers": nil, "enableAllProjectMcpServers": nil,
	"env": nil, "enabledPlugins": nil, "pluginConfigs": nil,
	"allowedMcpServers": nil, "deniedMcpServers": nil, "allowManagedMcpServersOnly": nil,
}}

type claudePolicy struct {
	openPolicy
	records   folderIndex
	managed   bool              // a system file has replaced every other server
	settings  []configscan.File // the user's, then the system's
	installed *claudePlugins    // nil if plugins are not read
}

func newClaudePolicy(r *reading) policy {
	p := &claudePolicy{
		openPolicy: openPolicy{r},
		records:    indexFolders(r.Machine, r.layers[0].root.Get("projects")),
		managed:    filepath.Base(r.layers[0].path) == managedServers,
	}
	user := p.openSettings(filepath.Join(claudeFolder(r.Scan), "settings.json"), "")
	system := p.openSettings(claudeSystemFile(r.Scan, "managed-settings.json"), "")
	p.settings = []configscan.File{user, system}
	for _, file := range p.settings {
		r.ownEnv = overridden(r.ownEnv, file.Root.Get("env"))
	}
	r.childEnv = r.ownEnv
	if r.ownEnv.Get("CLAUDE_CODE_MCP_ALLOWLIST_ENV") == "1" {
		r.childEnv = r.ownEnv.Only(sdkNames(r.Machine)...)
	}
	r.childEnv = r.childEnv.With("CLAUDECODE", "1")
	return p
}

func (p *claudePolicy) openSettings(path, project string) configscan.File {
	return p.OpenSupport(path, &claudeSettings, project)
}

func (p *claudePolicy) projects() []string {
	return slices.Concat(p.records.folders, p.pluginProjects())
}

func (p *claudePolicy) files(folder string) []source {
	if p.managed {
		return nil
	}
	return slices.Concat(p.filesAbove(folder, p.belowHome(folder)), p.openPolicy.files(folder))
}

func (p *claudePolicy) review(in project, servers []definition) []definition {
	if in.folder == "" {
		return p.noteProjectSwitches(p.addPlugins("", servers))
	}
	record := p.records.get(in.folder)
	if len(servers) > 0 {
		p.applyApprovals(in.folder, record, servers)
	}
	servers = p.overlay(servers, p.define(record.Get("mcpServers"), p.layers[0], spec.Local, in.folder))
	servers = p.addPlugins(in.folder, servers)
	switchOff(servers, disabled, listedIn(record.Get("disabledMcpServers")))
	for i := range servers {
		if !in.exists && servers[i].state == "" {
			servers[i].state, servers[i].reason = spec.Unknowable, health.Reason{Cause: health.CauseProjectMissing}
		}
	}
	return servers
}

// applyApprovals leaves on only what the user has approved. A rejection counts wherever
// it is written, but a project can approve its own servers only once it is trusted.
func (p *claudePolicy) applyApprovals(folder string, record *document.Node, servers []definition) {
	user, system := p.settings[0], p.settings[1]
	files := []configscan.File{ // the weakest first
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
	unread := slices.ContainsFunc(files, func(f configscan.File) bool { return f.Err != nil && f.Root == nil })
	isApproved := listedIn(approvals...)
	switchOff(servers, health.Reason{Cause: health.CauseRejected, Subject: p.client.id.Title()}, listedIn(rejections...))
	switchOff(servers, health.Reason{Cause: health.CauseApprovalPending, Subject: p.client.id.Title()},
		func(d definition) bool { return unread || !approveAll && !isApproved(d) })
}
