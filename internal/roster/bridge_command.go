package roster

import (
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/launch/cmdline"
	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/network"
)

var (
	nodeLaunchers = []string{"npx", "npm", "pnpx", "pnpm", "yarn", "node", "mcp-remote"}
	// fetchers take a bare name for the newest release.
	fetchers = []string{"npx", "npm", "pnpx", "pnpm", "yarn", "bunx"}
)

// A BridgeCommand is what an mcp-remote command line says of how the bridge would start.
type BridgeCommand struct {
	// Launcher has no Command if that depends on a folder which only the client knows.
	Launcher proc.Spec
	// UnderOwnNode is false where a shell, a container or another runtime decides what runs the bridge.
	UnderOwnNode bool
	Release      string // the exact version asked for, if any
	Latest       bool
	RefusesURL   bool // plain http to another host, without --allow-http
}

// BridgeCommandOf reads an entry that runs mcp-remote.
func BridgeCommandOf(e spec.Entry) (command BridgeCommand, isBridge bool) {
	b, isBridge := findBridge(e)
	if !isBridge {
		return command, false
	}
	words := commandWords(e)
	if address, ok := parseURL(b.target.URL); ok {
		command.RefusesURL = address.Scheme == "http" && !network.IsLoopback(address.Hostname()) && !slices.Contains(words, "--allow-http")
	}
	launch := launchOf(e)
	process := proc.Spec{Command: e.Command, Args: e.Args, Environ: launch.Environ, Dir: launch.Dir}
	if cmdline.Program(e.Command) == "cmd" && len(e.Args) > 2 && strings.EqualFold(e.Args[0], "/c") && isOneOf(e.Args[1], nodeLaunchers) {
		process.Command, process.Args = e.Args[1], e.Args[2:]
	}
	if filepath.IsAbs(process.Command) || filepath.Base(process.Command) == process.Command || filepath.IsAbs(process.Dir) {
		command.Launcher = process
	}
	// npx -p node@22 brings a Node.js of its own.
	bringsNode := slices.ContainsFunc(process.Args, func(arg string) bool {
		return strings.HasPrefix(strings.TrimPrefix(arg, "--package="), "node@")
	})
	command.UnderOwnNode = isOneOf(process.Command, nodeLaunchers) && !bringsNode
	name := words[slices.IndexFunc(words, bridgeWord.MatchString)]
	_, version, _ := strings.Cut(name, "mcp-remote@")
	command.Latest = version == "latest" || name == "mcp-remote" && isOneOf(process.Command, fetchers)
	if strings.Count(version, ".") == 2 && strings.Trim(version, "0123456789.") == "" {
		command.Release = version
	}
	return command, true
}

func isOneOf(command string, programs []string) bool {
	return slices.Contains(programs, cmdline.Program(command))
}
