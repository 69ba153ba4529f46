package read

import (
	"path/filepath"
	"slices"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A Plugin is a folder that brings servers into a client. Some clients say extension.
type Plugin struct {
	Name     string
	Root     string
	Manifest *Layer
	file     File // the manifest as it was saved
}

// pluginManifest leaves out the descriptions of tools, commands and hooks, which can be long.
var pluginManifest = Format{Validate: WantSettings, Keep: document.Shape{
	"$schema": nil, "name": nil, "version": nil, "mcpServers": nil, "defaultEnabled": nil, "userConfig": nil, "settings": nil,
	"display_name": nil, "server": nil, "user_config": nil,
}}

// OpenPlugin reads the first of the manifests that exists. Without one, its manifest has no root.
func (r *Reader) OpenPlugin(name, root string, manifests ...string) Plugin {
	var file File
	for _, manifest := range manifests {
		if file = r.OpenSupport(filepath.Join(root, manifest), &pluginManifest, ""); file.Exists {
			break
		}
	}
	return Plugin{Name: name, Root: root, Manifest: &Layer{Source{Path: file.Path}, file.Root}, file: file}
}

// PluginServers reads a manifest's mcpServers: a map, a file's path, or a list of those.
func (r *Reader) PluginServers(p Plugin, declaration *document.Node) []Definition {
	switch {
	case declaration.Is(document.String):
		return r.PluginFile(p, declaration.Text)
	case declaration.Is(document.List):
		var servers []Definition
		for _, item := range declaration.Items() {
			servers = r.Overlay(servers, r.PluginServers(p, item))
		}
		return servers
	}
	return r.Claim(p, r.Define(declaration, p.Manifest, spec.User, ""))
}

// PluginFile reads a file of servers. No client follows a path that leads out of the plugin.
func (r *Reader) PluginFile(p Plugin, name string) []Definition {
	if !filepath.IsLocal(name) || slices.Contains([]string{".mcpb", ".dxt"}, filepath.Ext(name)) {
		return nil
	}
	_, servers := r.readSource(Source{
		Path: filepath.Join(p.Root, name), Format: WholeJSON, ServersAt: WrappedOrBare,
		Strictness: &Strictness{Rejects: r.Client.PluginRejects.Servers},
	}, "")
	return r.Claim(p, servers)
}

// Claim marks servers as the plugin's. One that has none is no concern of ours, so only now is its manifest judged.
func (r *Reader) Claim(p Plugin, servers []Definition) []Definition {
	if len(servers) > 0 {
		r.ReportQuirks(p.file, r.Client.ID, Strictness{Rejects: r.Client.PluginRejects.Manifest, Governs: p.Root}, "")
	}
	return Before(servers, func(d *Draft) { d.Plugin = p.Name })
}

// Before adds a step that comes before the servers' fields are read.
func Before(servers []Definition, step func(*Draft)) []Definition {
	for i := range servers {
		servers[i].Prepare = append(slices.Clip(servers[i].Prepare), step)
	}
	return servers
}

// After adds a step that comes once the servers' fields are read.
func After(servers []Definition, step func(*Draft)) []Definition {
	for i := range servers {
		servers[i].Finish = append(slices.Clip(servers[i].Finish), step)
	}
	return servers
}

// PrefixNames renames the servers as their client does.
func PrefixNames(servers []Definition, prefix string) []Definition {
	for i := range servers {
		servers[i].Name = prefix + servers[i].Name
	}
	return servers
}

// SwitchOffIf switches off all of the servers, or none.
func SwitchOffIf(isOff bool, servers []Definition) []Definition {
	SwitchOff(servers, Disabled, func(Definition) bool { return isOff })
	return servers
}

// AddUnlessNamed keeps the first of the servers that have one name.
func AddUnlessNamed(servers, more []Definition) []Definition {
	taken := make(map[string]bool, len(servers))
	for _, server := range servers {
		taken[server.Name] = true
	}
	return append(servers, slices.DeleteFunc(more, func(d Definition) bool { return taken[d.Name] })...)
}

// withPlugins adds the servers of plugins to the user's own, or with a project to the project's.
func (r *Reader) withPlugins(in Project, own []Definition) []Definition {
	if r.plugins == nil {
		return own
	}
	return r.plugins(in, own)
}

// A PluginSet adds what a client's plugins bring to the servers of a project, or with a zero project to the user's.
type PluginSet func(in Project, own []Definition) []Definition

// UserPlugins is the set of a client whose plugins are the same in every project.
func UserPlugins(find func(*Reader) []Definition) func(*Reader) PluginSet {
	return func(r *Reader) PluginSet {
		return func(in Project, own []Definition) []Definition {
			if in.Folder != "" {
				return own
			}
			return AddUnlessNamed(own, find(r))
		}
	}
}

// Withhold marks an entry that needs a value which only its client has, and gives what stands in for the value.
// The reference itself would not do: in a secret's place it is masked, and so would the name be in the reason.
func (d *Draft) Withhold(name string) string {
	d.Skip(health.CauseClientValue, name)
	return "…"
}

// InProject moves servers that the user installed into one project.
func InProject(folder string, servers []Definition) []Definition {
	for i := range servers {
		servers[i].Scope, servers[i].project = spec.Local, folder
	}
	return servers
}

// AwaitOption settles a server that its client does not start until the user has set an option.
func (d *Draft) AwaitOption(key string) {
	d.Settle(spec.SwitchedOff, health.CauseOptionUnset.With(key, d.Client.Title()))
}
