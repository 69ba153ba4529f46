package clients

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func claudeFolder(s *configscan.Scan) string {
	return s.PathFrom("CLAUDE_CONFIG_DIR", s.InHome(".claude"))
}

// claudeRules are the settings that choose among Claude Code's servers and plugins.
type claudeRules struct {
	*reading
	user, system *document.Node
}

func (p *claudePolicy) rules() *claudeRules {
	return &claudeRules{p.reading, p.settings[0].Root, p.settings[1].Root}
}

// settings are those in force in a folder, or with "" everywhere; the weakest first.
func (c *claudeRules) settings(folder string) []*document.Node {
	if folder == "" {
		return []*document.Node{c.user, c.system}
	}
	own := func(name string) *document.Node {
		return c.Open(filepath.Join(folder, ".claude", name), &claudeSettings).Root
	}
	return []*document.Node{c.user, own("settings.json"), own("settings.local.json"), c.system}
}

// filter switches off the servers that the allow and deny lists shut out. The lists speak of the launch, so it is judged last.
func (c *claudeRules) filter(folder string, servers []definition) []definition {
	if len(servers) == 0 {
		return nil
	}
	var allowed, denied []*document.Node
	restricted := false
	for _, file := range c.settings(folder) {
		denied = append(denied, file.Get("deniedMcpServers").Items()...)
		counts := file == c.system || !c.system.Get("allowManagedMcpServersOnly").IsTrue()
		if list := file.Get("allowedMcpServers"); counts && list.Is(document.List) {
			allowed, restricted = append(allowed, list.Items()...), true
		}
	}
	return after(servers, func(d *draft) {
		list := ""
		switch {
		case d.Standing == spec.SwitchedOff:
		case slices.ContainsFunc(denied, func(rule *document.Node) bool { return d.hasName(rule) || d.hasLaunch(rule) }):
			list = "deniedMcpServers"
		case restricted && !d.isAllowedBy(allowed):
			list = "allowedMcpServers"
		}
		if list != "" {
			d.Standing, d.Reason = spec.SwitchedOff, health.Reason{Cause: health.CauseBlocked, Subject: list, Text: d.Client.Title()}
		}
	})
}

// isAllowedBy takes a name only from a list that has no rule for this kind of launch.
func (d *draft) isAllowedBy(rules []*document.Node) bool {
	key := "serverUrl"
	if d.Transport == health.Stdio {
		key = "serverCommand"
	}
	if slices.ContainsFunc(rules, func(rule *document.Node) bool { return rule.Has(key) }) {
		return slices.ContainsFunc(rules, d.hasLaunch)
	}
	return slices.ContainsFunc(rules, d.hasName)
}

func (d *draft) hasName(rule *document.Node) bool {
	return rule.Has("serverName") && rule.Get("serverName").Scalar() == d.Name
}

func (d *draft) hasLaunch(rule *document.Node) bool {
	expand := func(text string) string {
		scratch := draft{reading: d.reading, from: d.from} // a rule's unset variable is no slip of the entry's
		return scratch.substitute(text, everywhere)
	}
	if d.Transport != health.Stdio {
		return rule.Has("serverUrl") && matchesURL(expand(rule.Get("serverUrl").Scalar()), d.URL)
	}
	return slices.EqualFunc(rule.Get("serverCommand").Scalars(), append([]string{d.Command}, d.Args...),
		func(written, word string) bool { return expand(written) == word })
}

// matchesURL compares the origin apart from the path, so that a * in the host cannot reach into the path.
// A pattern without a path takes any.
func matchesURL(pattern, address string) bool {
	parsed, err := url.Parse(address)
	scheme, rest, hasScheme := strings.Cut(pattern, "://")
	if err != nil || !hasScheme {
		return matchesWildcards(pattern, address)
	}
	host, path, hasPath := strings.Cut(rest, "/")
	actual := strings.TrimSuffix(parsed.Hostname(), ".")
	if _, port, _ := strings.Cut(host[strings.LastIndex(host, "]")+1:], ":"); port != "" || parsed.Port() != "" {
		actual = parsed.Host
		if port == "*" && parsed.Port() == "" {
			actual += ":"
		}
	}
	return matchesWildcards(strings.ToLower(scheme+"://"+host), strings.ToLower(parsed.Scheme+"://"+actual)) &&
		(!hasPath || matchesWildcards("/"+path, parsed.RequestURI()))
}

// claudeCodePlugins leaves the adding to the policy, since a plugin's servers need no approval.
func claudeCodePlugins(r *reading) pluginSet {
	if p, ok := r.policy.(*claudePolicy); ok && !p.managed {
		found := findClaudePlugins(p.rules())
		p.installed = &found
	}
	return nil
}

// addPlugins adds the plugins' servers to those written by hand, and applies the lists to all.
func (p *claudePolicy) addPlugins(folder string, written []definition) []definition {
	rules := p.rules()
	written = rules.filter(folder, written)
	switch {
	case p.installed == nil:
		return written
	case folder == "":
		return append(written, p.dropRepeats(rules.filter("", p.installed.userServers(p.records.folders)), written)...)
	default:
		plugins := rules.filter(folder, p.installed.projectServers(folder))
		if len(plugins) == 0 {
			return written
		}
		return append(written, p.dropRepeats(plugins, append(rules.filter(folder, slices.Clone(p.user)), written...))...)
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
