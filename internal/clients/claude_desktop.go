package clients

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

var claudeDesktop = read.Client{
	Client: spec.Client{
		ID: "claude-desktop", Title: "Claude Desktop", Graphical: true,
		Log:       claudeDesktopLog,
		Reconnect: health.AdviceQuitFully,
		Programs: []spec.Program{{
			Names: []string{"claude-desktop"}, Graphical: true,
			Paths: []string{"/claude.app/", "/anthropicclaude/", "/windowsapps/claude_", "/claude-desktop/"},
			// Only the capital tells it from Claude Code, wherever it is installed.
			ExactNames: []string{"Claude", "Claude.exe"},
			// On a Mac it starts each command through Helpers/disclaimer. A Node extension runs in a utility process.
			Helpers: []string{"/contents/helpers/", " --type="},
		}},
		ToolRules: []spec.ToolRule{
			{Kind: spec.PlainName, Source: "barryw/ImmichMCP#3"},
			{Kind: spec.NameLength, Form: "{tool}", Limit: 64, Source: "barryw/ImmichMCP#3"},
		},
	},
	UserFiles:   desktopFiles,
	Lookalikes:  read.Lookalikes{Beside: []string{"config.json", "mcp.json"}},
	KnownAs:     []string{"Claude/" + desktopConfig},
	Strictness:  read.Strictness{Doubts: read.NotPlainJSON},
	Dialect:     read.Dialect{BareURL: read.NotLoaded, IgnoresCwd: true, OffSwitch: read.DisabledTrue},
	Environment: read.SDKEnvironment,
	Plugins:     read.UserPlugins(desktopExtensions),
}

const desktopConfig = "claude_desktop_config.json"

// desktopFiles prefers the packaged Windows build's config. That build's Edit Config button may open
// the usual file all the same, and what is saved there is then ignored.
func desktopFiles(s *read.Scan) []read.Source {
	usual := filepath.Join(s.AppData(), "Claude", desktopConfig)
	if !s.IsWindows() {
		return []read.Source{{Path: usual, ServersOnly: true}}
	}
	local := s.PathFrom("LOCALAPPDATA", s.InHome("AppData", "Local"))
	packaged := filepath.Join(local, "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude", desktopConfig)
	if !s.Exists(packaged) {
		return []read.Source{{Path: usual, ServersOnly: true}}
	}
	loaded := s.Open(packaged, read.JSON).Root.Get("mcpServers")
	for _, server := range s.Open(usual, read.JSON).Root.Get("mcpServers").Fields() {
		if !sameValue(server.Value, loaded.Get(server.Key)) {
			s.Report(health.Problem{
				File: usual, Line: server.Line,
				Reason: health.CauseIgnoredFile.With(server.Key, packaged),
			})
			break
		}
	}
	return []read.Source{{Path: packaged, ServersOnly: true}}
}

// sameValue compares two trees, whatever their lines and the order of their keys.
func sameValue(a, b *document.Node) bool {
	differs := func(f document.Field) bool { return !sameValue(f.Value, b.Get(f.Key)) }
	return a.Scalar() == b.Scalar() && slices.EqualFunc(a.Items(), b.Items(), sameValue) &&
		len(a.Fields()) == len(b.Fields()) && !slices.ContainsFunc(a.Fields(), differs)
}

// A desktopExtension is an installed .mcpb bundle, which has one server.
type desktopExtension struct {
	read.Plugin
	settings *document.Node
}

func desktopExtensions(r *read.Reader) (servers []read.Definition) {
	app := filepath.Dir(r.Layers[0].Path)
	folder := filepath.Join(app, "Claude Extensions")
	for _, id := range r.List(folder) {
		x := desktopExtension{Plugin: r.OpenPlugin(id, filepath.Join(folder, id), "manifest.json")}
		manifest := x.Manifest.Root
		if !manifest.Has("server") {
			continue
		}
		x.Name = cmp.Or(manifest.Get("name").Scalar(), id)
		x.settings = r.OpenSupport(filepath.Join(app, "Claude Extensions Settings", id+".json"), read.WholeJSON, "").Root
		servers = append(servers, r.Claim(x.Plugin, []read.Definition{{
			Name: cmp.Or(manifest.Get("display_name").Scalar(), x.Name), Node: x.launch(r.Machine),
			Line: manifest.Get("server").Line, From: x.Manifest,
			Prepare: read.Steps{x.judgeSettings, x.fillVariables}, Finish: read.Steps{x.judgeRuntime},
		}})...)
	}
	return servers
}

func (x desktopExtension) launch(m read.Machine) *document.Node {
	launch, platform := x.Manifest.Root.Get("server", "mcp_config"), m.GOOS
	if m.IsWindows() {
		platform = "win32"
	}
	for _, key := range []string{"command", "args", "env"} {
		launch = read.WithField(launch, key, launch.Get("platform_overrides", platform, key))
	}
	return launch
}

func (x desktopExtension) option(key string) *document.Node {
	if x.settings.Get("userConfig").Has(key) {
		return x.settings.Get("userConfig", key)
	}
	return x.Manifest.Root.Get("user_config", key, "default")
}

func (x desktopExtension) judgeSettings(d *read.Draft) {
	if x.settings.Get("isEnabled").IsFalse() {
		d.Settle(spec.SwitchedOff, read.Disabled)
	}
	for _, declared := range x.Manifest.Root.Get("user_config").Fields() {
		value := x.option(declared.Key)
		if declared.Value.Get("required").IsTrue() && value.Scalar() == "" && len(value.Items()) == 0 {
			d.AwaitOption(declared.Key)
		}
	}
	if !x.settings.Has("isEnabled") {
		d.Skip(health.CauseClientValue, "isEnabled")
	}
	if x.Manifest.Root.Get("server", "type").Scalar() == "uv" {
		d.Skip(health.CauseSandboxed, "uv")
	}
}

func (x desktopExtension) fillVariables(d *read.Draft) {
	m := d.Reader.Machine
	places := map[string]string{
		"__dirname": x.Root, "HOME": m.Home, "DESKTOP": m.InHome("Desktop"), "DOCUMENTS": m.InHome("Documents"),
		"DOWNLOADS": m.InHome("Downloads"), "/": m.PathSeparator(), "pathSeparator": m.PathSeparator(),
	}
	x.spreadLists(d)
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		key, isOption := strings.CutPrefix(reference, "user_config.")
		if !isOption {
			return "", false
		}
		value := x.option(key)
		return x.reveal(d, key, value.Scalar()), value.IsScalar()
	})
	// Last, since an option's default may name a place.
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		place, known := places[reference]
		return place, known
	})
}

// spreadLists makes several arguments of one that is nothing but an option with several values.
func (x desktopExtension) spreadLists(d *read.Draft) {
	written := d.Node.Get("args")
	if !written.Is(document.List) {
		return
	}
	var args []*document.Node
	for _, arg := range written.Items() {
		key, isOption := strings.CutPrefix(arg.Scalar(), "${user_config.")
		key, isWhole := strings.CutSuffix(key, "}")
		if !isOption || !isWhole || !x.option(key).Is(document.List) || len(args) > document.MaxValues {
			args = append(args, arg)
			continue
		}
		for _, value := range x.option(key).Scalars() {
			args = append(args, read.TextNode(arg.Line, x.reveal(d, key, value)))
		}
	}
	d.Node = read.WithField(d.Node, "args", document.NewList(written.Line, args))
}

// reveal gives an option's value, unless only the app can decrypt it.
func (x desktopExtension) reveal(d *read.Draft, key, value string) string {
	switch {
	case strings.HasPrefix(value, "__encrypted__:"):
		return d.Withhold("user_config." + key)
	case value != "" && x.Manifest.Root.Get("user_config", key, "sensitive").IsTrue():
		d.Secrets = append(d.Secrets, value)
	case !strings.HasPrefix(value, "${"):
		d.NoteSecret(key, value)
	}
	return value
}

// judgeRuntime allows for the Node that is built into the app: the lack of another proves nothing.
func (desktopExtension) judgeRuntime(d *read.Draft) {
	if d.Command == "node" && d.ChildEnv.OnPath(d.Reader.Executable("node")) == "" {
		d.Skip(health.CauseSandboxed, "node")
	}
}

// claudeDesktopLog has a file for each server, which also gets the server's stderr as it is.
var claudeDesktopLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		const file = "mcp-server-{server}.log"
		switch local := s.Folder("LOCALAPPDATA", "AppData/Local"); runtime.GOOS {
		case "darwin":
			return []spec.Place{{Folder: s.Home, Pattern: "Library/Logs/Claude/" + file}}
		case "windows": // newer versions write to the local folder, and the packaged ones to a twin of either
			return []spec.Place{
				{Folder: s.AppData(), Pattern: "Claude/logs/" + file},
				{Folder: local, Pattern: "Claude/Logs/" + file},
				{Folder: local, Pattern: "Packages/Claude_*/LocalCache/Roaming/Claude/logs/" + file},
				{Folder: local, Pattern: "Packages/Claude_*/LocalCache/Local/Claude/Logs/" + file},
			}
		}
		return []spec.Place{{Folder: s.AppData(), Pattern: "Claude/logs/" + file}}
	},
	Stamp: claudeDesktopStamp,
	Phrases: []spec.Phrase{
		// The only sign of a Node extension, whose process does not name it.
		{Pattern: claudeDesktopStamp + `Message from client: .{0,30}"notifications/initialized"`, Means: spec.LogConnected},
		{Pattern: claudeDesktopStamp + `(?:Shutting down server|\w+ transport closed \(intentional shutdown)`, Means: spec.LogStopped},
		{Pattern: claudeDesktopStamp + `Server (?:transport closed unexpectedly|disconnected)`, Means: spec.LogDropped},
	},
}

const claudeDesktopStamp = `^(?P<time>\S+) (?:\[[^\]]*\] ){2}`
