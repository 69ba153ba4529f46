package clients

import (
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// claudeReservedNames are those of its own servers, with _ for any character that a tool's name cannot have.
var claudeReservedNames = []string{
	"workspace", "computer-use", "claude-in-chrome", "Claude_Preview", "Claude_Browser", "remote-devices", "hearthbot", "__proto__",
}

// checkClaudeEntry refuses what "claude mcp list" was seen to report as not loaded.
func checkClaudeEntry(d *read.Draft) {
	if slices.Contains(claudeReservedNames, plainName(d.Name, '_')) {
		d.Refuse(health.CauseReservedName.With(d.Client.Title()))
	}
	want := func(key, example string, fits func(*document.Node) bool) {
		if value := d.Node.Get(strings.Split(key, ".")...); value != nil && !fits(value) {
			d.Refuse(health.CauseBadValue.With(key, example))
		}
	}
	isText := func(n *document.Node) bool { return n.Is(document.String) }
	isFilled := func(n *document.Node) bool { return isText(n) && n.Text != "" }
	isCount := func(n *document.Node) bool {
		return n.Is(document.Number) && n.Float() > 0 && n.Float() == math.Trunc(n.Float())
	}
	want("type", `"stdio"`, isFilled)
	want("timeout", "60000", isCount)
	if d.Transport == health.Stdio {
		return
	}
	want("headersHelper", `"./print-headers"`, isText)
	if d.Node.Get("type").Scalar() == "ws" {
		return
	}
	want("oauth", `{"clientId": "…"}`, func(n *document.Node) bool { return n.Is(document.Map) })
	want("oauth.clientId", `"12345"`, isText)
	want("oauth.callbackPort", "8080", isCount)
	want("oauth.scopes", `"read write"`, isFilled)
	want("oauth.authServerMetadataUrl", `"https://…"`, func(n *document.Node) bool { return strings.HasPrefix(n.Scalar(), "https://") })
	want("discoveryCache", "true", func(n *document.Node) bool { return n.Is(document.Bool) })
	want("tools", `[{"name": "…"}]`, func(n *document.Node) bool {
		return n.Is(document.List) && !slices.ContainsFunc(n.Items(), func(tool *document.Node) bool { return !isText(tool.Get("name")) })
	})
	want("toolPermissions", `{"…": "allow"}`, func(n *document.Node) bool {
		return n.Is(document.Map) && !slices.ContainsFunc(n.Fields(), func(tool document.Field) bool {
			return !slices.Contains([]string{"allow", "ask", "blocked"}, tool.Value.Scalar())
		})
	})
}

// plainName has the stand-in for each character but Latin letters, digits, _ and -.
func plainName(name string, standIn rune) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return standIn
	}, name)
}

// claudeRules are the settings that choose among Claude Code's servers and plugins.
type claudeRules struct {
	*read.Reader
	user, system *document.Node
}

func (p *claudePolicy) rules() *claudeRules {
	return &claudeRules{p.Reader, p.settings[0].Root, p.settings[1].Root}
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
func (c *claudeRules) filter(folder string, servers []read.Definition) []read.Definition {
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
	return read.After(servers, func(d *read.Draft) {
		list := ""
		switch {
		case d.Standing == spec.SwitchedOff:
		case slices.ContainsFunc(denied, func(rule *document.Node) bool { return hasName(d, rule) || hasLaunch(d, rule) }):
			list = "deniedMcpServers"
		case restricted && !isAllowedBy(d, allowed):
			list = "allowedMcpServers"
		}
		if list != "" {
			d.Standing, d.Reason = spec.SwitchedOff, health.CauseBlocked.With(list, d.Client.Title())
		}
	})
}

// isAllowedBy takes a name only from a list that has no rule for this kind of launch.
func isAllowedBy(d *read.Draft, rules []*document.Node) bool {
	key := "serverUrl"
	if d.Transport == health.Stdio {
		key = "serverCommand"
	}
	if slices.ContainsFunc(rules, func(rule *document.Node) bool { return rule.Has(key) }) {
		return slices.ContainsFunc(rules, func(rule *document.Node) bool { return hasLaunch(d, rule) })
	}
	return slices.ContainsFunc(rules, func(rule *document.Node) bool { return hasName(d, rule) })
}

func hasName(d *read.Draft, rule *document.Node) bool {
	return rule.Has("serverName") && rule.Get("serverName").Scalar() == d.Name
}

func hasLaunch(d *read.Draft, rule *document.Node) bool {
	expand := func(text string) string {
		scratch := read.Draft{Reader: d.Reader, From: d.From} // a rule's unset variable is no mistake of the entry's
		return scratch.Substitute(text, read.Everywhere)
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
		return read.MatchesWildcards(pattern, address)
	}
	host, path, hasPath := strings.Cut(rest, "/")
	actual := strings.TrimSuffix(parsed.Hostname(), ".")
	if _, port, _ := strings.Cut(host[strings.LastIndex(host, "]")+1:], ":"); port != "" || parsed.Port() != "" {
		actual = parsed.Host
		if port == "*" && parsed.Port() == "" {
			actual += ":"
		}
	}
	return read.MatchesWildcards(strings.ToLower(scheme+"://"+host), strings.ToLower(parsed.Scheme+"://"+actual)) &&
		(!hasPath || read.MatchesWildcards("/"+path, parsed.RequestURI()))
}
