package clients

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var vscode = read.Client{
	Client: spec.Client{
		ID: "vscode", Title: "VS Code", Graphical: true,
		Log:       vsCodeLog,
		Reconnect: health.AdviceListServers,
		Programs: []spec.Program{{
			Names:     []string{"code", "code-insiders", "code - insiders", "code-oss", "codium", "vscodium"},
			Paths:     []string{"/.vscode-server/cli/", "/.vscode-server/bin/", "/.vscode-server-insiders/cli/", "/code-server/lib/vscode/"},
			Graphical: true, RunsExtensions: true, Lazy: true,
			WindowArguments: []string{"--type=extensionHost", "--utility-sub-type=node.mojom.NodeService"},
		}},
		ToolRules: []spec.ToolRule{
			{Kind: spec.ArraysHaveItems, Source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts"},
			{Kind: spec.ValidSchema, Source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts"},
		},
		ToolLimit: spec.ToolLimit{Most: 128, Doubtful: true, Source: "microsoft/vscode-copilot-release#11653; later versions group the rest"},
	},
	UserFiles:    vscodeUserFiles,
	ProjectFiles: []string{".vscode/mcp.json"},
	Lookalikes:   read.Lookalikes{InHome: []string{".vscode/mcp.json"}},
	Claims:       claimBy(read.Under("servers"), serversInSettings, serversInWorkspace),
	Format:       read.JSONCWith(vscodeKeys),
	Strictness:   read.Strictness{Doubts: document.UTF16},
	TopKey:       "servers",
	Dialect:      read.Dialect{EnvFile: true, OffSwitch: read.DisabledTrue},
	Variables: []read.Substitution{{
		Forms: read.EnvPrefix | read.WorkspaceFolder | read.EditorNames | read.EditorState, In: read.Everywhere, Unset: read.UnsetEmpty,
	}},
	OAuth:  read.OAuthKeys{ID: "oauth.clientId", Usual: spec.Callback{Host: "127.0.0.1", Port: 33418, Path: "/"}},
	Editor: "Code",
	Adjust: adjustVSCode,
	Policy: newVSCodePolicy,
}

// An edition is a build of VS Code, with its own settings.
type edition struct{ folder, profile, editor string }

func vscodeFlatpak(m read.Machine) string {
	return m.InHome(".var", "app", "com.visualstudio.code")
}

// skipInFlatpak gives up on a command that runs among other programs and files than ours.
func skipInFlatpak(d *read.Draft) {
	if d.Transport == health.Stdio && d.Reader.Within(d.Source, vscodeFlatpak(d.Reader.Machine)) {
		d.Skip(health.CauseSandboxed, "Flatpak")
	}
}

func vscodeEditions(s *read.Scan) []edition {
	editions := []edition{
		{filepath.Join(s.AppData(), "Code", "User"), "", ""},
		{filepath.Join(s.AppData(), "Code - Insiders", "User"), "insiders", "Code - Insiders"},
		// This machine as the far end of an SSH, WSL or container window.
		{s.InHome(".vscode-server", "data", "User"), "remote", ""},
		{s.InHome(".vscode-server-insiders", "data", "User"), "remote-insiders", ""},
	}
	if s.GOOS == "linux" {
		editions = append(editions, edition{filepath.Join(vscodeFlatpak(s.Machine), "config", "Code", "User"), "flatpak", ""})
	}
	return editions
}

var vscodeKeys = document.Shape{"mcp.servers": nil, "settings": {"mcp": nil, "mcp.servers": nil}}

// editorSettings are forgiven a mistake unless they mention MCP: VS Code reads past it.
var editorSettings = read.Format{Keep: read.ServerKeys(vscodeKeys), Validate: read.WantSettings, Marker: `"mcp`}

func vscodeUserFiles(s *read.Scan) []read.Source {
	var files []read.Source
	add := func(e edition, folder, profile string) {
		settings := read.Source{
			Path: filepath.Join(folder, "settings.json"), Profile: profile, Editor: e.editor, Minor: true,
			Format: &editorSettings, ServersAt: serversInSettings,
		}
		// Most settings hold no server, and are no config of ours.
		if file := s.Open(settings.Path, settings.Format); file.Err != nil || serversInSettings(file.Root) != nil {
			files = append(files, settings)
		}
		files = append(files, read.Source{Path: filepath.Join(folder, "mcp.json"), Profile: profile, Editor: e.editor, Minor: profile != ""})
	}
	for _, e := range vscodeEditions(s) {
		add(e, e.folder, e.profile)
		for _, id := range s.List(filepath.Join(e.folder, "profiles")) {
			add(e, filepath.Join(e.folder, "profiles", id), strings.TrimPrefix(e.profile+"/"+id, "/"))
		}
	}
	return files
}

func serversInSettings(root *document.Node) *document.Node {
	return cmp.Or(root.Get("mcp", "servers"), root.Get("mcp.servers"))
}

func serversInWorkspace(root *document.Node) *document.Node {
	return serversInSettings(root.Get("settings"))
}

func adjustVSCode(d *read.Draft) {
	m := d.Reader.Machine
	if d.Transport != health.Stdio {
		d.Transport = health.HTTP // it tries that first, whatever the type
		return
	}
	if d.Node.Get("sandboxEnabled").IsTrue() && !m.IsWindows() {
		d.Skip(health.CauseSandboxed, "sandboxEnabled")
	}
	skipInFlatpak(d)
	d.DefaultCwd = cmp.Or(d.Folder, m.Home)
	d.Command, d.Cwd = m.ExpandTilde(d.Command), m.ExpandTilde(d.Cwd)
	for i, arg := range d.Args {
		d.Args[i] = m.ExpandTilde(arg)
	}
	for _, variable := range d.Node.Get("env").Fields() {
		if variable.Value.Is(document.Null) {
			delete(d.Env, variable.Key)
			d.ChildEnv = d.ChildEnv.Without(variable.Key)
		} else if inherited := m.Env.Get("PATH"); inherited != "" && m.Env.SameName(variable.Key, "PATH") {
			d.SetEnv(variable.Key, inherited+m.ListSeparator()+d.Env[variable.Key])
		}
	}
}

var vscodeState = read.Format{Keep: document.Shape{"profileAssociations": {"workspaces": nil}}}

const workspaceExtension = ".code-workspace"

type vscodePolicy struct {
	*read.Reader
	opened     []string
	workspaces map[string][]string // the workspace files of each opened folder, by PathKey
}

func newVSCodePolicy(r *read.Reader) read.Policy { return &vscodePolicy{Reader: r} }

// Projects are the folders and workspaces that VS Code has opened.
func (p *vscodePolicy) Projects() []string {
	p.workspaces = map[string][]string{}
	for _, e := range vscodeEditions(p.Scan) {
		state := p.Open(filepath.Join(e.folder, "globalStorage", "storage.json"), &vscodeState)
		for _, field := range state.Root.Get("profileAssociations", "workspaces").Fields() {
			if address, err := url.Parse(field.Key); err == nil {
				if path, local := read.FilePath(address); local {
					p.noteOpened(path)
				}
			}
		}
	}
	return p.opened
}

func (p *vscodePolicy) noteOpened(path string) {
	folder, files := path, []string{}
	if filepath.Ext(path) == workspaceExtension {
		folder, files = filepath.Dir(path), []string{path}
	}
	p.opened = append(p.opened, folder)
	p.workspaces[p.PathKey(folder)] = append(p.workspaces[p.PathKey(folder)], files...)
}

// ProjectSources has .mcp.json only where VS Code has been. Anywhere else that file is Claude
// Code's, and its approvals must not be bypassed in another client's name.
func (p *vscodePolicy) ProjectSources(folder string) []read.Source {
	workspaces, wasOpened := p.workspaces[p.PathKey(folder)]
	var files []read.Source
	if wasOpened {
		files = append(files, read.Source{
			Path: filepath.Join(folder, read.SharedProjectFile), Variables: claudeVariables,
			ServersAt: read.Under("mcpServers"),
		})
	}
	if slices.Contains(p.NamedProjects, folder) {
		for _, name := range p.List(folder) {
			if filepath.Ext(name) == workspaceExtension {
				workspaces = append(workspaces, filepath.Join(folder, name))
			}
		}
	}
	for _, path := range workspaces {
		files = append(files, read.Source{Path: path, Format: &editorSettings, ServersAt: serversInWorkspace})
	}
	return append(files, p.Reader.ProjectSources(folder)...)
}

func extensionStorage(e edition, extension string) string {
	return filepath.Join(e.folder, "globalStorage", extension)
}

// vsCodeLog has a file for each server in each window's folder. The window's extension host holds the servers.
var vsCodeLog = spec.Log{
	Run: func(s spec.LogScope) (string, error) {
		for _, path := range s.Written(spec.Place{Folder: s.AppData(), Pattern: "*Cod[ei]*/logs/*/window*/exthost/exthost.log"}) {
			if content, _ := s.Read(path); bytes.Contains(content, fmt.Appendf(nil, "] Extension host with pid %d started", s.PID)) {
				return filepath.Dir(filepath.Dir(path)), nil
			}
		}
		return "", nil
	},
	Files: func(s spec.LogScope) []spec.Place {
		return []spec.Place{{Folder: s.Run, Pattern: "mcpServer.*.{server}.log"}}
	},
	Stamp: editorLogStamp,
	Phrases: []spec.Phrase{
		{Pattern: vsCodeSays + `Connection state: Starting$`, Means: spec.LogTrying},
		{Pattern: vsCodeSays + `Discovered \d+ tools$`, Means: spec.LogConnected},
		{Pattern: vsCodeSays + `Connection state: Stopped$`, Means: spec.LogStopped | spec.LogRetracted},
		{Pattern: vsCodeSays + `Connection state: Error .*; will retry with new session ID$`},
		{Pattern: vsCodeSays + `Connection state: Error 401 status sending message`, Means: spec.LogSignIn},
		{Pattern: vsCodeSays + `Connection state: Error `, Means: spec.LogFailed | spec.LogDropped},
		// The states are translated, and these words are not.
		{Pattern: vsCodeSays + `[^\[:]+: \S+ Process exited with code`, Means: spec.LogDropped},
		{Pattern: `^\S+ \S+ \[\w+\] Server exited before responding`, Means: spec.LogDropped},
	},
}

const (
	// editorLogStamp begins a line in VS Code and in its forks.
	editorLogStamp = `^(?P<time>\S+ \S+) \[\w+\] `
	vsCodeSays     = `^\S+ \S+ \[info\] `
)
