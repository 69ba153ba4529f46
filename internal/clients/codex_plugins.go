package clients

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/health"
)

// codexPlugins are those that config.toml names, each in its newest cached version.
func codexPlugins(r *read.Reader) (servers []read.Definition) {
	var records *document.Node
	allOff := false
	for _, from := range r.Layers {
		if from.Root.Has("plugins") {
			records = document.Merge(records, from.Root.Get("plugins"))
		}
		if feature := from.Root.Get("features", "plugins"); feature.Is(document.Bool) {
			allOff = feature.IsFalse()
		}
	}
	byID := func(a, b document.Field) int { return strings.Compare(a.Key, b.Key) }
	var off []read.Definition
	for _, record := range slices.SortedFunc(slices.Values(records.Fields()), byID) {
		found := codexPluginServers(r, record.Key)
		read.SwitchOff(found, read.Disabled, func(d read.Definition) bool { return record.Value.Get("mcp_servers", d.Name, "enabled").IsFalse() })
		if allOff || record.Value.Get("enabled").IsFalse() {
			off = read.AddUnlessNamed(off, read.SwitchOffIf(true, found))
		} else {
			servers = read.AddUnlessNamed(servers, found)
		}
	}
	return read.AddUnlessNamed(servers, off)
}

func codexPluginServers(r *read.Reader, id string) []read.Definition {
	name, market, _ := strings.Cut(id, "@")
	if !filepath.IsLocal(name) || !filepath.IsLocal(market) {
		return nil
	}
	plugins := filepath.Join(r.PathFrom("CODEX_HOME", r.InHome(".codex")), "plugins")
	folder := filepath.Join(plugins, "cache", market, name)
	versions := slices.DeleteFunc(r.List(folder), func(version string) bool { return !r.IsFolder(filepath.Join(folder, version)) })
	if len(versions) == 0 {
		return nil
	}
	version := "local"
	if !slices.Contains(versions, version) {
		version = slices.MaxFunc(versions, compareVersions)
	}
	root := filepath.Join(folder, version)
	if p := r.OpenPlugin(name, root, "plugin.json"); isPortable(p.Manifest.Root) {
		digest := sha256.Sum256([]byte(market + "\x00" + name))
		return portablePlugin{p, filepath.Join(plugins, "data", "agent-plugins", hex.EncodeToString(digest[:]))}.servers(r)
	}
	p := r.OpenPlugin(name, root, ".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json")
	if p.Manifest.Root == nil {
		return nil
	}
	servers := r.PluginServers(p, cmp.Or(p.Manifest.Root.Get("mcpServers"), read.TextNode(0, read.SharedProjectFile)))
	return read.After(servers, func(d *read.Draft) {
		d.Invalid = false // a plugin's mistake does not cost config.toml
		if d.Cwd != "" {
			d.Cwd = read.Resolve(p.Root, d.Cwd)
		}
	})
}

func compareVersions(a, b string) int {
	if semver.IsValid("v"+a) && semver.IsValid("v"+b) {
		return semver.Compare("v"+a, "v"+b)
	}
	return strings.Compare(a, b)
}

// A portablePlugin is in the Agent Plugins format, as Codex reads it. That format is strict:
// an entry that strays from it is left out, and so must not be started.
type portablePlugin struct {
	read.Plugin
	data string // the folder in which it may write
}

func isPortable(file *document.Node) bool {
	return strings.HasPrefix(file.Get("$schema").Scalar(), "https://agent-plugins.org/schemas/")
}

func (p portablePlugin) servers(r *read.Reader) []read.Definition {
	servers := slices.DeleteFunc(r.PluginFile(p.Plugin, "mcp.json"), func(d read.Definition) bool {
		return !isPortable(d.From.Root) || !isPortableServer(d.Node)
	})
	return read.After(read.Before(servers, p.translate), p.finish)
}

func isPortableServer(server *document.Node) bool {
	hasOnly := func(keys ...string) bool {
		return !slices.ContainsFunc(server.Fields(), func(f document.Field) bool { return !slices.Contains(keys, f.Key) })
	}
	switch server.Get("type").Scalar() {
	case "stdio":
		command, env := server.Get("command").Scalar(), server.Get("env")
		return hasOnly("type", "command", "args", "env", "cwd") && !env.Has("PLUGIN_ROOT") && !env.Has("PLUGIN_DATA") &&
			(!strings.ContainsAny(command, `/\`) || staysBelow(command, ".")) &&
			(!server.Has("cwd") || staysBelow(server.Get("cwd").Scalar(), ".", "${PLUGIN_ROOT}", "${PLUGIN_DATA}"))
	case "streamable-http":
		address, err := url.Parse(server.Get("url").Scalar())
		return hasOnly("type", "url", "headers") && err == nil && address.User == nil && address.Fragment == "" &&
			(address.Scheme == "https" || address.Scheme == "http" && read.IsLoopback(address.Hostname()))
	}
	return false
}

// staysBelow reports whether a path begins at one of the places and does not leave it.
func staysBelow(path string, places ...string) bool {
	start, rest, _ := strings.Cut(path, "/")
	return path != "." && slices.Contains(places, start) && (rest == "" || filepath.IsLocal(rest))
}

func (p portablePlugin) translate(d *read.Draft) {
	if d.Node.Has("url") {
		d.Node = document.NewMap(d.Line, []document.Field{
			{Key: "url", Value: d.Node.Get("url")}, {Key: "http_headers", Value: d.Node.Get("headers")},
		})
		return
	}
	places := map[string]string{"PLUGIN_ROOT": p.Root, "PLUGIN_DATA": p.data}
	command := d.Node.Get("command")
	d.Fill(read.DollarBraces, func(reference string) (string, bool) {
		place, known := places[reference]
		return place, known
	})
	d.Node = read.WithField(d.Node, "command", command) // which takes no variables
	d.ChildEnv = d.ChildEnv.With("PLUGIN_ROOT", p.Root).With("PLUGIN_DATA", p.data)
}

// clientOwnedHeaders are those that a plugin may not set.
var clientOwnedHeaders = strings.Fields(`accept authorization connection content-encoding content-length content-type host
	last-event-id mcp-protocol-version mcp-session-id proxy-authorization te trailer transfer-encoding upgrade user-agent`)

func (p portablePlugin) finish(d *read.Draft) {
	d.Invalid = false // a plugin's mistake does not cost config.toml
	if d.Transport != health.Stdio {
		maps.DeleteFunc(d.Headers, func(name, _ string) bool { return slices.Contains(clientOwnedHeaders, strings.ToLower(name)) })
		return
	}
	d.Cwd = read.Resolve(p.Root, d.Cwd)
	if strings.HasPrefix(d.Command, "./") {
		d.Command = filepath.Join(p.Root, d.Command)
	}
	if d.Reader.Within(d.Cwd, p.data) && !d.Reader.IsFolder(p.data) { // the client makes it when it first loads the plugin
		d.Skip(health.CauseClientValue, "PLUGIN_DATA")
	}
}
