package clients

import (
	"path/filepath"
	"slices"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A plugin is a folder that brings servers into a client. Some clients say extension.
type plugin struct {
	name     string
	root     string
	manifest *layer
	file     configscan.File // the manifest as it was saved
}

// pluginStrictness is what the real clients were seen to refuse in a plugin, which is not what they refuse in their own files.
// The loss is the plugin's alone.
var pluginStrictness = map[health.Client]struct{ manifest, servers document.Quirk }{
	"claude-code": {manifest: notPlainJSON &^ document.BOM, servers: notPlainJSON},
	"codex":       {manifest: notPlainJSON, servers: notPlainJSON},
	"gemini":      {manifest: notPlainJSON},
}

// pluginManifest leaves out the descriptions of tools, commands and hooks, which can be long.
var pluginManifest = configscan.Format{Validate: wantSettings, Keep: document.Shape{
	"$schema": nil, "name": nil, "version": nil, "mcpServers": nil, "defaultEnabled": nil, "userConfig": nil, "settings": nil,
	"display_name": nil, "server": nil, "user_config": nil,
}}

// openPlugin reads the first of the manifests that exists. Without one, its manifest has no root.
func (r *reading) openPlugin(name, root string, manifests ...string) plugin {
	var file configscan.File
	for _, manifest := range manifests {
		if file = r.OpenSupport(filepath.Join(root, manifest), &pluginManifest, ""); file.Exists {
			break
		}
	}
	return plugin{name: name, root: root, manifest: &layer{source{path: file.Path}, file.Root}, file: file}
}

// pluginServers reads a manifest's mcpServers: a map, a file's path, or a list of those.
func (r *reading) pluginServers(p plugin, declaration *document.Node) []definition {
	switch {
	case declaration.Is(document.String):
		return r.pluginFile(p, declaration.Text)
	case declaration.Is(document.List):
		var servers []definition
		for _, item := range declaration.Items() {
			servers = r.overlay(servers, r.pluginServers(p, item))
		}
		return servers
	}
	return r.claim(p, r.define(declaration, p.manifest, spec.User, ""))
}

// pluginFile reads a file of servers. No client follows a path that leads out of the plugin.
func (r *reading) pluginFile(p plugin, name string) []definition {
	if !filepath.IsLocal(name) || slices.Contains([]string{".mcpb", ".dxt"}, filepath.Ext(name)) {
		return nil
	}
	_, servers := r.readSource(source{
		path: filepath.Join(p.root, name), format: &wholeJSON, serversAt: wrappedOrBare,
		strictness: &configscan.Strictness{Rejects: pluginStrictness[r.client.id].servers},
	}, "")
	return r.claim(p, servers)
}

// claim marks servers as the plugin's. One that has none is no concern of ours, so only now is its manifest judged.
func (r *reading) claim(p plugin, servers []definition) []definition {
	if len(servers) > 0 {
		r.ReportQuirks(p.file, r.client.id, configscan.Strictness{Rejects: pluginStrictness[r.client.id].manifest, Governs: p.root}, "")
	}
	return before(servers, func(d *draft) { d.Plugin = p.name })
}

// before adds a step that comes before the servers' fields are read.
func before(servers []definition, step func(*draft)) []definition {
	for i := range servers {
		servers[i].prepare = append(slices.Clip(servers[i].prepare), step)
	}
	return servers
}

// after adds a step that comes once the servers' fields are read.
func after(servers []definition, step func(*draft)) []definition {
	for i := range servers {
		servers[i].finish = append(slices.Clip(servers[i].finish), step)
	}
	return servers
}

func prefixNames(servers []definition, prefix string) []definition {
	for i := range servers {
		servers[i].name = prefix + servers[i].name
	}
	return servers
}

func switchOffIf(isOff bool, servers []definition) []definition {
	switchOff(servers, disabled, func(definition) bool { return isOff })
	return servers
}

// addUnlessNamed keeps the first of the servers that have one name.
func addUnlessNamed(servers, more []definition) []definition {
	taken := make(map[string]bool, len(servers))
	for _, server := range servers {
		taken[server.name] = true
	}
	return append(servers, slices.DeleteFunc(more, func(d definition) bool { return taken[d.name] })...)
}

// withPlugins adds the servers of plugins to the user's own, or with a project to the project's.
func (r *reading) withPlugins(in project, own []definition) []definition {
	if r.plugins == nil {
		return own
	}
	return r.plugins(in, own)
}

// A pluginSet adds what a client's plugins bring to the servers of a project, or with a zero project to the user's.
type pluginSet func(in project, own []definition) []definition

// userPlugins is the set of a client whose plugins are the same in every project.
func userPlugins(find func(*reading) []definition) func(*reading) pluginSet {
	return func(r *reading) pluginSet {
		return func(in project, own []definition) []definition {
			if in.folder != "" {
				return own
			}
			return addUnlessNamed(own, find(r))
		}
	}
}

// withhold marks an entry that needs a value which only its client has, and gives what stands in for the value.
// The reference itself would not do: in a secret's place it is masked, and so would the name be in the reason.
func (d *draft) withhold(name string) string {
	d.skip(health.CauseClientValue, name)
	return "…"
}

// useVariables gives this entry alone other variables to be filled in from.
func (d *draft) useVariables(env configscan.Env) {
	private := *d.reading
	private.ownEnv = env
	d.reading = &private
}

func pathSeparator(m configscan.Machine) string {
	if m.IsWindows() {
		return `\`
	}
	return "/"
}

// inProject moves servers that the user installed into one project.
func inProject(folder string, servers []definition) []definition {
	for i := range servers {
		servers[i].scope, servers[i].project = spec.Local, folder
	}
	return servers
}
