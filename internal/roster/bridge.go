package roster

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/network"
)

var (
	bridgeWord = regexp.MustCompile(`(^|[/\\:=])mcp-remote(@[^/\\]*|\.cmd|\.exe|\.ps1|[/\\]dist[/\\]proxy\.js)?$`)
	// The bridge itself fills in ${NAME} in a header; a shell knows more forms.
	bridgeVariable = regexp.MustCompile(`\$\{([^}]+)\}`)
	shellVariable  = regexp.MustCompile(`\$\{([^}]+)\}|\$(?:env:)?(\w+)|%([A-Z_]{3}\w*)%`)
	// otherMachines run a command where localhost is not ours.
	otherMachines = append([]string{"ssh"}, containers...)
)

// A bridge is an mcp-remote command. Starting it could open a browser, so what it
// connects to is checked instead.
type bridge struct {
	target   check.Target
	httpOnly bool
	obstacle health.Reason // why the target cannot be told from the command line
}

func findBridge(e spec.Entry) (b bridge, isBridge bool) {
	words := commandWords(e)
	start := slices.IndexFunc(words, func(word string) bool { return bridgeWord.MatchString(word) && !strings.Contains(word, "://") })
	if e.Transport != health.Stdio || start < 0 {
		return b, false
	}
	launcher, args := words[:start], words[start+1:]
	// After "cmd /c" the arguments are already apart, and a header may hold spaces.
	exact := slices.Index(e.Args, words[start])
	if exact >= 0 {
		args = e.Args[exact+1:]
	}
	fill := filler{
		environ: slices.Concat(e.Inherited, pairs(e.Env)),
		byShell: runsAny(launcher, []string{"cmd"}) || exact < 0 && runsAny(launcher, shells),
		// Such a launcher may set variables that we never see.
		mayBeSet: runsAny(launcher, slices.Concat(prompting, containers, []string{"env"})),
	}
	b.read(args, &fill)
	address, hasURL := parseURL(b.target.URL)
	if folder, err := os.Stat(words[start]); !hasURL && err == nil && folder.IsDir() {
		return bridge{}, false // some other server's folder, which happens to bear the name
	}
	switch {
	case !hasURL, runsAny(launcher, otherMachines) && namesOwnMachine(address.Hostname()):
		b.obstacle = health.Reason{Cause: health.CauseBridge}
	case fill.unknown:
		b.obstacle = health.Reason{Cause: health.CauseClientValue, Subject: "mcp-remote"}
	}
	return b, true
}

func (b *bridge) read(args []string, fill *filler) {
	b.target = check.Target{Transport: health.HTTP, Headers: map[string]string{}}
	previous := ""
	for _, word := range args {
		switch {
		case previous == "--header":
			name, value, _ := strings.Cut(word, ":")
			b.target.Headers[strings.TrimSpace(name)] = strings.TrimSpace(fill.in(value))
		case previous == "--transport":
			if b.httpOnly = word == "http-only"; word == "sse-only" {
				b.target.Transport = health.SSE
			}
		case b.target.URL == "" && previous != "--resource":
			if fill.byShell && (strings.Contains(word, "://") || previous == "") {
				word = fill.in(word)
			}
			if _, ok := parseURL(word); ok {
				b.target.URL = word
			}
		}
		previous = word
	}
}

// A filler replaces variables, and notes when it meets one whose value it cannot know.
type filler struct {
	environ           []string
	byShell, mayBeSet bool
	unknown           bool
}

func (f *filler) in(text string) string {
	notation := bridgeVariable
	if f.byShell {
		notation = shellVariable
		f.unknown = f.unknown || strings.ContainsAny(notation.ReplaceAllString(text, ""), "$`") // a command's output
	}
	return notation.ReplaceAllStringFunc(text, func(variable string) string {
		value, set := proc.Getenv(f.environ, strings.Join(notation.FindStringSubmatch(variable)[1:], ""))
		f.unknown = f.unknown || !set && (f.byShell || f.mayBeSet) || strings.HasPrefix(value, "op://")
		return value
	})
}

func runsAny(words, programs []string) bool {
	return len(words) > 0 && findProgram(words, programs) >= 0
}

func namesOwnMachine(host string) bool {
	return network.IsLoopback(host) || strings.HasPrefix(host, "host.") && strings.HasSuffix(host, ".internal")
}

// destination is the URL that an entry connects to, itself or through a bridge.
func destination(e spec.Entry) string {
	if b, isBridge := findBridge(e); isBridge {
		return b.target.URL
	}
	return e.URL
}
