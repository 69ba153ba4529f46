package clients

import (
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func inHome(path string) func(*configscan.Scan) []source {
	return func(s *configscan.Scan) []source { return sources(s.InHome(path)) }
}

var cursorVariables = []substitution{{forms: envPrefix | workspace | editorNames | editorState, in: everywhere}}

func cursor() *client {
	const file = ".cursor/mcp.json"
	return &client{
		id: "cursor", graphical: true,
		plugins:      userPlugins(cursorPlugins),
		userFiles:    inHome(file),
		projectFiles: []string{file},
		spelling:     spelling{envFile: true, offSwitch: disabledTrue},
		variables:    cursorVariables,
	}
}

func windsurf() *client {
	const older = ".codeium/windsurf/mcp_config.json"
	return &client{
		id: "windsurf", graphical: true,
		userFiles: func(s *configscan.Scan) []source {
			newer := filepath.Join(appDataOrXDG(s, "devin", "devin"), "mcp_config.json")
			return []source{{path: s.InHome(older)}, {path: newer, minor: true}}
		},
		projectFiles: []string{".devin/mcp_config.json"},
		knownAs:      []string{older, "devin/mcp_config.json"},
		spelling: spelling{
			url: []string{"serverUrl", "url"}, typeKey: []string{"transport", "type"}, offSwitch: disabledTrue,
		},
		variables: []substitution{{forms: envPrefix | filePrefix, in: everywhere, unset: unsetEmpty}},
	}
}

// appDataOrXDG is the folder of a client that keeps to ~/.config on macOS too.
func appDataOrXDG(s *configscan.Scan, onWindows, elsewhere string) string {
	switch s.GOOS {
	case "windows":
		return filepath.Join(s.AppData(), onWindows)
	case "darwin":
		return s.InHome(".config", elsewhere)
	default:
		return filepath.Join(s.XDGConfig(), elsewhere)
	}
}

func zed() *client {
	return &client{
		id: "zed", graphical: true,
		traits: spec.Traits{LenientTools: true},
		userFiles: func(s *configscan.Scan) []source {
			return sources(filepath.Join(appDataOrXDG(s, "Zed", "zed"), "settings.json"))
		},
		projectFiles: []string{".zed/settings.json"},
		format:       &jsoncFormat,
		strictness:   configscan.Strictness{Doubts: document.UTF16},
		topKey:       "context_servers",
		spelling: spelling{
			reshape:       flattenCommand,
			untyped:       true,
			ignoresCwd:    true,
			bareURL:       viaHTTP,
			notServerKeys: []string{"settings", "source", "enabled"},
			offSwitch:     enabledFalse,
			timeouts:      []timeoutKey{{"timeout", time.Second}},
		},
		adjust: adjustZed,
	}
}

// flattenCommand reads Zed's old command: {path, args, env}.
func flattenCommand(n *document.Node) *document.Node {
	old := n.Get("command")
	if !old.Is(document.Map) {
		return n
	}
	path := document.NewMap(old.Line, []document.Field{{Key: "command", Line: old.Line, Value: old.Get("path")}})
	return document.Merge(document.Merge(n, old), path)
}

// adjustZed allows for the shell that Zed runs commands through: the arguments are
// quoted, but the command may hold more of them, a ~ or a variable.
func adjustZed(d *draft) {
	if d.Timeout == 0 {
		d.Timeout = duration(d.from.root.Get("context_server_timeout").Float(), time.Second)
	}
	if !strings.ContainsAny(d.Command, " ~$") {
		return
	}
	if _, err := os.Stat(d.Command); err == nil {
		return
	}
	if d.reading.IsWindows() {
		d.skip(health.CauseNoTransport, "PowerShell")
		return
	}
	d.Command, d.Args = "/bin/sh", append([]string{"-c", d.Command + ` "$@"`, "sh"}, d.Args...)
}

func kiro() *client {
	const file = ".kiro/settings/mcp.json"
	return &client{
		id: "kiro", graphical: true,
		plugins:      userPlugins(kiroPowers),
		userFiles:    inHome(file),
		projectFiles: []string{file},
		spelling:     spelling{offSwitch: disabledTrue},
		variables:    []substitution{{forms: plainName | envPrefix, in: inEnv | inHeaders}},
		adjust: func(d *draft) {
			if address, err := url.Parse(d.URL); err == nil && address.Scheme == "http" && !isLoopback(address.Hostname()) {
				d.Settle(spec.Refused, health.Reason{Cause: health.CauseNeedsHTTPS, Subject: d.reading.client.id.Title()})
			}
		},
	}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func lmStudio() *client {
	return &client{
		id: "lmstudio", graphical: true,
		userFiles: func(s *configscan.Scan) []source {
			home := strings.TrimSpace(s.Open(s.InHome(".lmstudio-home-pointer"), &plainText).Root.Scalar())
			if home == "" {
				if home = s.InHome(".cache", "lm-studio"); !s.IsFolder(home) {
					home = s.InHome(".lmstudio")
				}
			}
			return sources(filepath.Join(home, "mcp.json"))
		},
		knownAs:   []string{".lmstudio/mcp.json", "lm-studio/mcp.json"},
		spelling:  spelling{offSwitch: disabledTrue},
		variables: cursorVariables,
	}
}
