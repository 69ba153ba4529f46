package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// claudeCodePlugins leaves the adding to the policy, since a plugin's servers need no approval.
func claudeCodePlugins(r *read.Reader) read.PluginSet {
	if p, ok := r.Policy.(*claudePolicy); ok && !p.managed {
		found := findClaudePlugins(p.rules())
		p.installed = &found
	}
	return nil
}

// addPlugins adds the plugins' servers to those written by hand, and applies the lists to all.
func (p *claudePolicy) addPlugins(folder string, written []read.Definition) []read.Definition {
	rules := p.rules()
	written = rules.filter(folder, written)
	switch {
	case p.installed == nil:
		return written
	case folder == "":
		return append(written, p.dropRepeats(rules.filter("", p.installed.userServers(p.records.Folders)), written)...)
	default:
		plugins := rules.filter(folder, p.installed.projectServers(folder))
		if len(plugins) == 0 {
			return written
		}
		return append(written, p.dropRepeats(plugins, append(rules.filter(folder, slices.Clone(p.User)), written...))...)
	}
}

// pluginProjects are the folders that have plugins of their own.
func (p *claudePolicy) pluginProjects() (folders []string) {
	if p.installed != nil {
		for _, installed := range p.installed.all {
			folders = append(folders, installed.project)
		}
	}
	return folders
}

const claudeManifest = ".claude-plugin/plugin.json"

// A claudePlugin is one installation of a plugin.
type claudePlugin struct {
	read.Plugin
	id          string // plugin@marketplace
	project     string // "" if it is installed for every project
	data        string // the folder in which it may write
	goneFrom    string // the folder that it is read from, if that is missing
	onByDefault bool   // without a word in the settings
	options     *document.Node
	servers     []read.Definition
}

// claudePlugins are the installed plugins that have servers.
type claudePlugins struct {
	*claudeRules
	all []claudePlugin
}

var claudeMarketplace = read.Format{Validate: read.WantSettings, Keep: document.Shape{
	"plugins": {document.EachItem: {"name": nil, "source": nil, "mcpServers": nil}},
}}

func findClaudePlugins(rules *claudeRules) claudePlugins {
	set := claudePlugins{claudeRules: rules}
	for _, record := range set.OpenSupport(set.inPlugins("installed_plugins.json"), read.WholeJSON, "").Root.Get("plugins").Fields() {
		installations := record.Value.Items()
		if record.Value.Is(document.Map) { // the first version of the file
			installations = []*document.Node{record.Value}
		}
		for _, installation := range installations {
			set.install(record.Key, installation)
		}
	}
	skills := filepath.Join(claudeFolder(set.Scan), "skills")
	for _, name := range set.List(skills) {
		if root := filepath.Join(skills, name); set.Exists(filepath.Join(root, claudeManifest)) {
			p := claudePlugin{Plugin: set.OpenPlugin(name, root, claudeManifest)}
			p.id = cmp.Or(p.Manifest.Root.Get("name").Scalar(), name) + "@skills-dir"
			p.onByDefault = !p.Manifest.Root.Get("defaultEnabled").IsFalse()
			set.add(p, nil)
		}
	}
	return set
}

func (set *claudePlugins) inPlugins(parts ...string) string {
	folder := set.PathFrom("CLAUDE_CODE_PLUGIN_CACHE_DIR", filepath.Join(claudeFolder(set.Scan), "plugins"))
	return filepath.Join(folder, filepath.Join(parts...))
}

// install takes a plugin from the cache, unless its marketplace is a local folder: Claude Code then reads it in place.
func (set *claudePlugins) install(id string, record *document.Node) {
	root, project := record.Get("installPath").Scalar(), record.Get("projectPath").Scalar()
	isRepeat := func(p claudePlugin) bool { return p.id == id && p.project == project }
	if !filepath.IsAbs(root) || slices.ContainsFunc(set.all, isRepeat) {
		return
	}
	name, marketName, _ := strings.Cut(id, "@")
	market := set.OpenSupport(set.inPlugins("known_marketplaces.json"), read.WholeJSON, "").Root.Get(marketName)
	p := claudePlugin{id: id, project: project}
	offer := record.Get("entryDeclarations") // what the marketplace said at the time
	if location := market.Get("installLocation").Scalar(); filepath.IsAbs(location) {
		current := set.offer(name, location)
		relative := cmp.Or(current.Get("source"), offer.Get("relativeSource")).Scalar()
		inPlace := market.Get("source", "source").Scalar() == "directory" && strings.HasPrefix(relative, "./") && filepath.IsLocal(relative)
		switch folder := filepath.Join(location, relative); {
		case !inPlace:
			offer = cmp.Or(offer, current)
		case set.IsFolder(folder):
			root, offer = folder, current
		default:
			p.goneFrom = folder
		}
	}
	p.Plugin = set.OpenPlugin(name, filepath.Clean(root), claudeManifest)
	set.add(p, offer.Get("mcpServers"))
}

// add reads a plugin's servers. Those that its marketplace offers count only if its manifest has none.
func (set *claudePlugins) add(p claudePlugin, offered *document.Node) {
	p.Name = cmp.Or(p.Manifest.Root.Get("name").Scalar(), p.Name)
	p.data = set.inPlugins("data", plainName(p.id, '-'))
	for _, settings := range set.settings("") { // never a project's
		if options := settings.Get("pluginConfigs", p.id, "options"); options != nil {
			p.options = document.Merge(p.options, options)
		}
	}
	declared := cmp.Or(p.Manifest.Root.Get("mcpServers"), offered)
	servers := set.Overlay(set.PluginFile(p.Plugin, read.SharedProjectFile), set.PluginServers(p.Plugin, declared))
	p.servers = read.After(read.Before(read.PrefixNames(servers, "plugin:"+p.Name+":"), p.fillVariables), p.export)
	if len(p.servers) > 0 {
		set.all = append(set.all, p)
	}
}

// offer is what a marketplace says of one of its plugins.
func (set *claudePlugins) offer(name, location string) *document.Node {
	path := filepath.Join(location, ".claude-plugin", "marketplace.json")
	offers := set.OpenSupport(path, &claudeMarketplace, "").Root.Get("plugins").Items()
	if at := slices.IndexFunc(offers, func(n *document.Node) bool { return n.Get("name").Scalar() == name }); at >= 0 {
		return offers[at]
	}
	return nil
}

func (p claudePlugin) isOn(settings []*document.Node) bool {
	for _, file := range slices.Backward(settings) {
		if written := file.Get("enabledPlugins", p.id); written.Is(document.Bool) {
			return written.IsTrue()
		}
	}
	return p.onByDefault
}

// userServers also notes the projects whose settings switch a plugin off.
func (set *claudePlugins) userServers(projects []string) (servers []read.Definition) {
	inProjects := make([][]*document.Node, len(projects))
	for _, p := range set.all {
		if p.project != "" {
			continue
		}
		var offIn []string
		for i, folder := range projects {
			if inProjects[i] == nil {
				set.ForProject(filepath.Clean(folder), func() { inProjects[i] = set.settings(folder) })
			}
			if !p.isOn(inProjects[i]) {
				offIn = append(offIn, folder)
			}
		}
		found := read.SwitchOffIf(!p.isOn(set.settings("")), slices.Clone(p.servers))
		servers = append(servers, read.After(found, func(d *read.Draft) { d.OffIn = offIn })...)
	}
	return servers
}

// projectServers are those installed for the project, and those that are on only there.
func (set *claudePlugins) projectServers(folder string) (servers []read.Definition) {
	if len(set.all) == 0 {
		return nil
	}
	settings := set.settings(folder)
	for _, p := range set.all {
		switch {
		case p.project != "" && set.PathKey(p.project) == set.PathKey(folder):
			servers = set.Overlay(servers, read.InProject(folder, read.SwitchOffIf(!p.isOn(settings), slices.Clone(p.servers))))
		case p.project == "" && p.isOn(settings) && !p.isOn(set.settings("")):
			found := read.InProject(folder, slices.Clone(p.servers))
			for i := range found {
				found[i].Scope = spec.Project // it is the project's word against the user's
			}
			servers = read.AddUnlessNamed(servers, found)
		}
	}
	return servers
}

func (p claudePlugin) fillVariables(d *read.Draft) {
	if p.goneFrom != "" {
		d.Settle(spec.Refused, health.CausePluginGone.With(p.goneFrom))
	}
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		switch key, isOption := strings.CutPrefix(reference, "user_config."); {
		case isOption:
			return p.option(d, key)
		case reference == "CLAUDE_PLUGIN_ROOT":
			return p.Root, true
		case reference == "CLAUDE_PLUGIN_DATA":
			return p.data, true
		case reference == "CLAUDE_PROJECT_DIR":
			return d.OpenFolder(d.Folder)
		}
		return "", false
	})
	if address := d.Node.Get("url"); address.Is(document.String) && address.Text == "" {
		d.AwaitOption("url")
	}
}

func (p claudePlugin) option(d *read.Draft, key string) (string, bool) {
	declared := p.Manifest.Root.Get("userConfig", key)
	value := cmp.Or(p.options.Get(key), declared.Get("default"))
	switch {
	case declared.Get("sensitive").IsTrue(): // kept in the keychain
		return d.Withhold("user_config." + key), true
	case value.Is(document.List):
		return strings.Join(value.Scalars(), ","), true
	case value == nil && (declared == nil || declared.Get("required").IsTrue()):
		d.AwaitOption(key)
		return "", false
	}
	d.NoteSecret(key, value.Scalar())
	return value.Scalar(), true
}

func (p claudePlugin) export(d *read.Draft) {
	d.ChildEnv = d.ChildEnv.With("CLAUDE_PLUGIN_ROOT", p.Root).With("CLAUDE_PLUGIN_DATA", p.data)
}

// dropRepeats leaves out a plugin's server whose address or command line a hand-written or an earlier one has.
func (p *claudePolicy) dropRepeats(plugins, written []read.Definition) (kept []read.Definition) {
	if len(plugins) == 0 {
		return nil
	}
	taken := map[string]bool{}
	isRepeat := func(server read.Definition) bool {
		built, _ := p.Build(server)
		if built.Standing != spec.Loaded {
			return false
		}
		signature := strings.Join(append([]string{built.URL, built.Command}, built.Args...), "\x00")
		repeats := taken[signature]
		taken[signature] = true
		return repeats
	}
	for i, server := range slices.Concat(written, plugins) {
		if !isRepeat(server) && i >= len(written) {
			kept = append(kept, server)
		}
	}
	return kept
}
