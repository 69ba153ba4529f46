package clients

import (
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/health"
)

type geminiExtension struct {
	read.Plugin
	overrides []string       // the rules that switch it on and off by folder
	variables *document.Node // its own .env
	servers   []read.Definition
}

func geminiExtensions(r *read.Reader) read.PluginSet {
	extensions := findGeminiExtensions(r)
	return func(in read.Project, own []read.Definition) []read.Definition {
		for _, x := range extensions {
			own = x.addTo(r, in, own)
		}
		return own
	}
}

func findGeminiExtensions(r *read.Reader) (extensions []geminiExtension) {
	folder := geminiFile(r.Scan, "extensions")
	for _, name := range r.List(folder) {
		root := filepath.Join(folder, name)
		if !r.IsFolder(root) {
			continue
		}
		install := r.OpenSupport(filepath.Join(root, ".gemini-extension-install.json"), read.WholeJSON, "").Root
		if linked := install.Get("source").Scalar(); install.Get("type").Scalar() == "link" && filepath.IsAbs(linked) {
			root = filepath.Clean(linked)
		}
		x := geminiExtension{Plugin: r.OpenPlugin(name, root, "gemini-extension.json")}
		manifest := x.Manifest.Root
		x.Name = manifest.Get("name").Scalar()
		if !manifest.Get("mcpServers").Is(document.Map) {
			continue
		}
		if !filepath.IsLocal(x.Name) || manifest.Get("version").Scalar() == "" {
			r.Report(health.Problem{File: x.Manifest.Path, Reason: health.Reason{Cause: health.CauseUnnamedExtension}})
			continue
		}
		switches := r.OpenSupport(filepath.Join(folder, "extension-enablement.json"), read.WholeJSON, "").Root
		x.overrides = switches.Get(x.Name, "overrides").Scalars()
		x.variables = r.Open(filepath.Join(folder, x.Name, ".env"), read.Dotenv).Root
		x.servers = r.PluginServers(x.Plugin, manifest.Get("mcpServers"))
		x.servers = read.Before(x.servers, x.fillVariables)
		extensions = append(extensions, x)
	}
	return extensions
}

// isOn follows the last rule that covers the folder.
func (x geminiExtension) isOn(m read.Machine, folder string) bool {
	for _, rule := range slices.Backward(x.overrides) {
		path, isOff := strings.CutPrefix(rule, "!")
		path, takesSubfolders := strings.CutSuffix(path, "*")
		if m.IsWindows() && len(path) > 2 && path[2] == ':' { // written as /C:/Users/
			path = path[1:]
		}
		if m.PathKey(path) == m.PathKey(folder) || takesSubfolders && m.Within(folder, path) {
			return !isOff
		}
	}
	return true
}

// addTo lays the settings' entries over the extension's of the same name, and adds the rest. A project
// gets a copy of its own only where the extension is on there and off at home.
func (x geminiExtension) addTo(r *read.Reader, in read.Project, own []read.Definition) []read.Definition {
	onAtHome := x.isOn(r.Machine, r.Home)
	isOn := onAtHome
	if in.Folder != "" {
		isOn = x.isOn(r.Machine, in.Folder)
	}
	for _, server := range read.SwitchOffIf(!isOn, slices.Clone(x.servers)) {
		at := slices.IndexFunc(own, func(d read.Definition) bool { return d.Name == server.Name })
		switch {
		case at >= 0 && (isOn || !holdsLaunch(own[at].Node)):
			own[at].Node = document.Merge(server.Node, own[at].Node)
			own[at].Prepare, own[at].Standing, own[at].Reason = server.Prepare, server.Standing, server.Reason
		case at >= 0:
		case in.Folder == "":
			own = append(own, server)
		case isOn && !onAtHome && in.Exists && len(r.Policy.ProjectSources(in.Folder)) > 0:
			own = append(own, read.InProject(in.Folder, []read.Definition{server})...)
		}
	}
	return own
}

func holdsLaunch(server *document.Node) bool {
	return slices.ContainsFunc([]string{"command", "url", "httpUrl", "tcp"}, server.Has)
}

func (x geminiExtension) fillVariables(d *read.Draft) {
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		switch reference {
		case "extensionPath":
			return x.Root, true
		case "workspacePath":
			return d.OpenFolder(d.Folder)
		case "/", "pathSeparator":
			return d.Reader.PathSeparator(), true
		}
		return "", false
	})
	for _, variable := range x.variables.Fields() {
		d.NoteSecret(variable.Key, variable.Value.Text)
	}
	d.UseVariables(d.Reader.OwnEnv.WithAll(x.variables))
	for _, setting := range x.Manifest.Root.Get("settings").Items() {
		name := setting.Get("envVar").Scalar()
		if x.variables.Has(name) { // the child gets only those that are declared
			d.ChildEnv = d.ChildEnv.With(name, x.variables.Get(name).Text)
		}
		if setting.Get("sensitive").IsTrue() { // kept in the keychain
			d.Skip(health.CauseClientValue, read.ShowableName(name))
		}
	}
}
