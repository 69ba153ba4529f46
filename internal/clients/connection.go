package clients

import (
	"cmp"
	"path/filepath"
	"strings"

	"mcptray/internal/clients/configscan"
	"mcptray/internal/clients/document"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// editorFolders names the settings folder of each client that is VS Code, a fork of it, or an extension in it.
var editorFolders = map[health.Client]string{
	"vscode": "Code", "cline": "Code", "roo": "Code", "continue": "Code",
	"cursor": "Cursor", "windsurf": "Windsurf", "kiro": "Kiro", "antigravity": "Antigravity", "trae": "Trae",
}

var proxySettings = configscan.Format{Keep: document.Shape{"http.proxy": nil, "http.noProxy": nil, "proxy": nil}}

// connection is how the client would reach the entry's URL.
func (d *draft) connection() *network.Route {
	env := d.reading.ownEnv
	route := network.RouteFrom(env.Get)
	route.SystemProxy = d.Graphical
	if folder := editorFolders[d.Client]; folder != "" {
		d.followEditor(route, folder)
	}
	switch d.Client {
	case health.UnknownClient:
		return nil
	case "claude-code", "gemini", "qwen": // one proxy serves both schemes
		either := cmp.Or(route.Proxy.HTTPS, route.Proxy.HTTP)
		route.Proxy.HTTP, route.Proxy.HTTPS = either, either
	case "codex", "goose", "zed": // written in Rust, so Node's switch means nothing to them
		all := cmp.Or(env.Get("all_proxy"), env.Get("ALL_PROXY"))
		route.Proxy.HTTP, route.Proxy.HTTPS, route.Unverified = cmp.Or(route.Proxy.HTTP, all), cmp.Or(route.Proxy.HTTPS, all), false
	}
	switch d.Client {
	case "codex":
		route.Authorities = nil
		route.Trust(env.Get("SSL_CERT_FILE"), env.Get("CODEX_CA_CERTIFICATE"))
	case "gemini": // Node has chosen whom to trust before the .env is read
		route.Authorities = network.RouteFrom(d.reading.Env.Get).Authorities
	case "zed":
		if proxy := d.reading.Open(d.reading.layers[0].path, &proxySettings).Root.Get("proxy").Scalar(); proxy != "" {
			route.Proxy.HTTP, route.Proxy.HTTPS = proxy, proxy
		}
	}
	return route
}

// followEditor lets the editor's own setting outrank the variables.
func (d *draft) followEditor(route *network.Route, folder string) {
	switch {
	case strings.HasPrefix(d.Profile, "insiders"):
		folder = "Code - Insiders"
	case d.Client == "trae" && d.Profile == "cn":
		folder = "Trae CN"
	}
	settings := d.reading.Open(filepath.Join(d.reading.AppData(), folder, "User", "settings.json"), &proxySettings).Root
	if proxy := strings.TrimSpace(settings.Get("http.proxy").Scalar()); proxy != "" {
		route.Proxy.HTTP, route.Proxy.HTTPS = proxy, proxy
	}
	route.Proxy.Bypass = cmp.Or(strings.Join(settings.Get("http.noProxy").Scalars(), ","), route.Proxy.Bypass)
}
