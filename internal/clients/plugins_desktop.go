package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

const desktopConfig = "claude_desktop_config.json"

// desktopFiles prefers the packaged Windows build's config. That build's Edit Config button may open
// the usual file all the same, and what is saved there is then ignored.
func desktopFiles(s *configscan.Scan) []source {
	usual := filepath.Join(s.AppData(), "Claude", desktopConfig)
	if !s.IsWindows() {
		return sources(usual)
	}
	local := s.PathFrom("LOCALAPPDATA", s.InHome("AppData", "Local"))
	packaged := filepath.Join(local, "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude", desktopConfig)
	if !s.Exists(packaged) {
		return sources(usual)
	}
	loaded := s.Open(packaged, &jsonFormat).Root.Get("mcpServers")
	for _, server := range s.Open(usual, &jsonFormat).Root.Get("mcpServers").Fields() {
		if !sameValue(server.Value, loaded.Get(server.Key)) {
			s.Report(health.Problem{
				File: usual, Line: server.Line,
				Reason: health.Reason{Cause: health.CauseIgnoredFile, Subject: server.Key, Text: packaged},
			})
			break
		}
	}
	return sources(packaged)
}

// A desktopExtension is an installed .mcpb bundle, which has one server.
type desktopExtension struct {
	plugin
	settings *document.Node
}

func desktopExtensions(r *reading) (servers []definition) {
	app := filepath.Dir(r.layers[0].path)
	folder := filepath.Join(app, "Claude Extensions")
	for _, id := range r.List(folder) {
		x := desktopExtension{plugin: r.openPlugin(id, filepath.Join(folder, id), "manifest.json")}
		manifest := x.manifest.root
		if !manifest.Has("server") {
			continue
		}
		x.name = cmp.Or(manifest.Get("name").Scalar(), id)
		x.settings = r.OpenSupport(filepath.Join(app, "Claude Extensions Settings", id+".json"), &wholeJSON, "").Root
		servers = append(servers, r.claim(x.plugin, []definition{{
			name: cmp.Or(manifest.Get("display_name").Scalar(), x.name), node: x.launch(r.Machine),
			line: manifest.Get("server").Line, from: x.manifest,
			prepare: steps{x.judgeSettings, x.fillVariables}, finish: steps{x.judgeRuntime},
		}})...)
	}
	return servers
}

func (x desktopExtension) launch(m configscan.Machine) *document.Node {
	launch, platform := x.manifest.root.Get("server", "mcp_config"), m.GOOS
	if m.IsWindows() {
		platform = "win32"
	}
	for _, key := range []string{"command", "args", "env"} {
		launch = withField(launch, key, launch.Get("platform_overrides", platform, key))
	}
	return launch
}

func (x desktopExtension) option(key string) *document.Node {
	if x.settings.Get("userConfig").Has(key) {
		return x.settings.Get("userConfig", key)
	}
	return x.manifest.root.Get("user_config", key, "default")
}

func (x desktopExtension) judgeSettings(d *draft) {
	if x.settings.Get("isEnabled").IsFalse() {
		d.Settle(spec.SwitchedOff, disabled)
	}
	for _, declared := range x.manifest.root.Get("user_config").Fields() {
		value := x.option(declared.Key)
		if declared.Value.Get("required").IsTrue() && value.Scalar() == "" && len(value.Items()) == 0 {
			d.awaitOption(declared.Key)
		}
	}
	if !x.settings.Has("isEnabled") {
		d.skip(health.CauseClientValue, "isEnabled")
	}
	if x.manifest.root.Get("server", "type").Scalar() == "uv" {
		d.skip(health.CauseSandboxed, "uv")
	}
}

// awaitOption settles a server that its client does not start until the user has set an option.
func (d *draft) awaitOption(key string) {
	d.Settle(spec.SwitchedOff, health.Reason{Cause: health.CauseOptionUnset, Subject: key, Text: d.Client.Title()})
}

func (x desktopExtension) fillVariables(d *draft) {
	m := d.reading.Machine
	places := map[string]string{
		"__dirname": x.root, "HOME": m.Home, "DESKTOP": m.InHome("Desktop"), "DOCUMENTS": m.InHome("Documents"),
		"DOWNLOADS": m.InHome("Downloads"), "/": pathSeparator(m), "pathSeparator": pathSeparator(m),
	}
	x.spreadLists(d)
	d.fill(dollarBraces, func(reference string) (string, bool) {
		key, isOption := strings.CutPrefix(reference, "user_config.")
		if !isOption {
			return "", false
		}
		value := x.option(key)
		return x.reveal(d, key, value.Scalar()), value.IsScalar()
	})
	// Last, since an option's default may name a place.
	d.fill(dollarBraces, func(reference string) (string, bool) {
		place, known := places[reference]
		return place, known
	})
}

// spreadLists makes several arguments of one that is nothing but an option with several values.
func (x desktopExtension) spreadLists(d *draft) {
	written := d.node.Get("args")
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
			args = append(args, textNode(arg.Line, x.reveal(d, key, value)))
		}
	}
	d.node = withField(d.node, "args", document.NewList(written.Line, args))
}

// reveal gives an option's value, unless only the app can decrypt it.
func (x desktopExtension) reveal(d *draft, key, value string) string {
	switch {
	case strings.HasPrefix(value, "__encrypted__:"):
		return d.withhold("user_config." + key)
	case value != "" && x.manifest.root.Get("user_config", key, "sensitive").IsTrue():
		d.Secrets = append(d.Secrets, value)
	case !strings.HasPrefix(value, "${"):
		d.noteSecret(key, value)
	}
	return value
}

// judgeRuntime allows for the Node that is built into the app: the lack of another proves nothing.
func (desktopExtension) judgeRuntime(d *draft) {
	if d.Command != "node" {
		return
	}
	program := "node"
	if d.reading.IsWindows() {
		program = "node.exe"
	}
	holdsNode := func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, program))
		return err == nil && filepath.IsAbs(folder)
	}
	if !slices.ContainsFunc(filepath.SplitList(d.childEnv.Get("PATH")), holdsNode) {
		d.skip(health.CauseSandboxed, "node")
	}
}
