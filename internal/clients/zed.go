package clients

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

var zed = read.Client{
	Client: spec.Client{
		ID: "zed", Title: "Zed", Graphical: true,
		Log:       zedLog,
		Traits:    spec.Traits{LenientReplies: true, TakesFlaws: spec.AnyFlaw},
		Reconnect: health.AdviceToggleInSettings,
		Programs:  []spec.Program{{Names: []string{"zed", "zed-editor", "zeditor"}, Graphical: true}},
	},
	UserFiles: func(s *read.Scan) []read.Source {
		return read.Sources(filepath.Join(read.AppDataOrXDG(s, "Zed", "zed"), "settings.json"))
	},
	ProjectFiles: []string{".zed/settings.json"},
	Lookalikes:   read.Lookalikes{Beside: []string{"mcp.json"}, InHome: []string{"Library/Application Support/Zed/settings.json"}},
	Claims:       claimBy(read.Under("context_servers")),
	Format:       read.JSONCWith(document.Shape{"context_server_timeout": nil, "proxy": nil}),
	Strictness:   read.Strictness{Doubts: document.UTF16},
	TopKey:       "context_servers",
	Dialect: read.Dialect{
		Reshape:       flattenCommand,
		Untyped:       true,
		IgnoresCwd:    true,
		BareURL:       read.ViaHTTP,
		NotServerKeys: []string{"settings", "source", "enabled"},
		OffSwitch:     read.EnabledFalse,
		Timeouts:      []spec.TimeoutKey{{Key: "timeout", Unit: time.Second}},
	},
	Proxy: func(d *read.Draft, route *network.Route) {
		read.RustProxy(d, route)
		if proxy := d.Reader.Layers[0].Root.Get("proxy").Scalar(); proxy != "" {
			route.Proxy.HTTP, route.Proxy.HTTPS = proxy, proxy
		}
	},
	Adjust: adjustZed,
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
func adjustZed(d *read.Draft) {
	if d.Timeout == 0 {
		d.Timeout = read.Duration(d.From.Root.Get("context_server_timeout").Float(), time.Second)
	}
	if !strings.ContainsAny(d.Command, " ~$") {
		return
	}
	if _, err := os.Stat(d.Command); err == nil {
		return
	}
	if d.Reader.IsWindows() {
		d.Skip(health.CauseNoTransport, "PowerShell")
		return
	}
	d.Command, d.Args = "/bin/sh", append([]string{"-c", d.Command + ` "$@"`, "sh"}, d.Args...)
}

// zedLog tells only of a failed start.
var zedLog = spec.Log{
	Files: func(s spec.LogScope) []spec.Place {
		switch runtime.GOOS {
		case "darwin":
			return []spec.Place{{Folder: s.Home, Pattern: "Library/Logs/Zed/Zed.log"}}
		case "windows":
			return []spec.Place{{Folder: s.Folder("LOCALAPPDATA", "AppData/Local"), Pattern: "Zed/logs/Zed.log"}}
		}
		return []spec.Place{{Folder: s.Folder("XDG_DATA_HOME", ".local/share"), Pattern: "zed/logs/Zed.log"}}
	},
	Stamp: `^(?P<time>\S+) `,
	Phrases: []spec.Phrase{
		{Pattern: `^\S+ \[?ERROR\]? +(?:\[[^\]]*\] )?(?P<server>.+?) context server failed to start:`, Means: spec.LogDropped},
	},
}
