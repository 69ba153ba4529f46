package launch

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcptray/internal/sys/network"
)

// A Bridge is an mcp-remote command, which connects a client that has only stdio to a URL.
type Bridge struct {
	// URL is "" if the line does not tell, or if it means another machine's localhost or a server that the line starts.
	URL       string
	Headers   map[string]string
	Transport string // as its flag names it, such as sse-only
	// Incomplete means that the URL or a header needs a value which only running the line would tell.
	Incomplete bool
	// RefusesURL is set for plain http to another host, without --allow-http.
	RefusesURL  bool
	EnableProxy bool
	// Getenv gives the variables that the bridge would get.
	Getenv func(name string) string

	// Launcher is the line, but for a cmd /c in front of a program of Node.js.
	Launcher Line
	// UnderOwnNode is false where a shell, a container or another runtime decides what runs the bridge.
	UnderOwnNode bool
	Release      string // the exact version asked for, if any
	Latest       bool
}

var (
	bridgeWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[/\\:=])mcp-remote(@[^/\\]*|\.cmd|\.exe|\.ps1|[/\\]dist[/\\]proxy\.js)?$`)
	})
	// bridgeVariable is what the bridge itself fills in, in a header.
	bridgeVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^}]+)\}`) })
)

// Bridge finds mcp-remote among the commands.
func (p Parsed) Bridge() (Bridge, bool) {
	for _, c := range slices.Backward(p.Commands) { // the innermost first
		at := slices.IndexFunc(c.words, func(w word) bool { return bridgeWord().MatchString(w.text) && !strings.Contains(w.text, "://") })
		if at < 0 || at > 0 && (c.kind&(inert|Shell|WindowsShell) != 0 || c.installVerb() != "") {
			continue
		}
		// As another program's argument, with no URL behind it, it is a folder or the like.
		args := c.words[at+1:]
		if at == 0 || slices.ContainsFunc(args, func(w word) bool { return w.open || webAddress(w.text) != nil }) {
			b := p.readBridge(c, args)
			p.readBridgeLauncher(&b, c, c.words[at].text)
			return b, true
		}
	}
	return Bridge{}, false
}

func webAddress(text string) *url.URL {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	return address
}

func (p Parsed) readBridge(c *Command, args phrase) Bridge {
	variable := func(name string) (word, bool) {
		value, set := (&parser{Parsed: p}).variable(name, c.scope)
		return append(value, word{})[0], set
	}
	b := Bridge{Headers: map[string]string{}, EnableProxy: args.index("--enable-proxy") >= 0}
	b.Getenv = func(name string) string {
		value, _ := variable(name)
		return value.text
	}
	fill := func(written string) string {
		value, set := variable(written[2 : len(written)-1])
		b.Incomplete = b.Incomplete || !set && !c.only(keepsEnv) || value.open || strings.HasPrefix(value.text, "op://")
		return value.text
	}
	previous := ""
	for _, w := range args {
		switch {
		case previous == "--header":
			name, value, _ := strings.Cut(w.text, ":")
			b.Headers[strings.TrimSpace(name)] = strings.TrimSpace(bridgeVariable().ReplaceAllStringFunc(value, fill))
		case previous == "--transport":
			b.Transport = w.text
		case b.URL == "" && previous != "--resource" && webAddress(w.text) != nil:
			b.URL = w.text
		}
		b.Incomplete = b.Incomplete || w.open && (previous == "--header" || w.text == b.URL || !strings.HasPrefix(previous, "-"))
		previous = w.text
	}
	if address := webAddress(b.URL); address != nil {
		host := address.Hostname()
		b.RefusesURL = address.Scheme == "http" && !network.IsLoopback(host) && args.index("--allow-http") < 0
		ownMachine := network.IsLoopback(host) || strings.HasPrefix(host, "host.") && strings.HasSuffix(host, ".internal")
		if ownMachine && ((c.behind|c.kind)&Remote != 0 || p.background) {
			b.URL = ""
		}
	}
	return b
}

// only reports whether the command and all that lead up to it are of one of the kinds.
func (c *Command) only(kinds Kind) bool {
	return c == nil || (c.kind&kinds != 0 || bridgeWord().MatchString(c.words[0].text)) && c.file == "" && c.parent.only(kinds)
}

func (p Parsed) readBridgeLauncher(b *Bridge, c *Command, name string) {
	b.Launcher, b.UnderOwnNode = p.launch.Line, c.only(node|Cmd)
	if b.UnderOwnNode && p.Commands[0].kind&Cmd != 0 && len(p.Commands) > 1 {
		b.UnderOwnNode = !p.Commands[1].auxiliary // an earlier command may change the PATH
		if b.UnderOwnNode {
			b.Launcher = Line{p.Commands[1].words[0].text, p.Commands[1].Args()}
		}
	}
	if slices.ContainsFunc(p.NpxPackages(), func(name string) bool { return strings.HasPrefix(name, "node@") }) {
		b.UnderOwnNode = false
	}
	_, version, _ := strings.Cut(name, "mcp-remote@")
	b.Latest = version == "latest" || name == "mcp-remote" && c.parent != nil && c.parent.kind&Launcher != 0
	if strings.Count(version, ".") == 2 && strings.Trim(version, "0123456789.") == "" {
		b.Release = version
	}
}
