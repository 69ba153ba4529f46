package dsh

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients/read"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

// loadEnvironment puts the home's .env under the inherited variables. The .env of the
// folder that DSH was launched from ranks between them, but that folder is unknown.
func (r *Reader) loadEnvironment() {
	if r.prepared {
		return
	}
	r.prepared, r.env = true, r.Env
	file := r.OpenSupport(filepath.Join(r.home, ".env"), read.Dotenv, "")
	for _, field := range file.Root.Fields() {
		if isStartupName(field.Key) {
			r.Report(health.Problem{
				File: file.Path, Line: field.Line, Unreadable: true,
				Reason: health.CauseStartupName.With(field.Key),
			})
		} else if _, inherited := r.Env.Lookup(field.Key); !inherited {
			r.env = r.env.With(field.Key, field.Value.Text)
		}
	}
	r.inherited = r.env.Filter(func(name, _ string) bool {
		return !read.NameContains(name, "KEY", "PASSWORD", "SECRET", "TOKEN") && !hasPrefix(name, "DSH_")
	}).Pairs()
}

// route is DSH's way to a URL. Later versions follow the proxy variables by themselves, the home's .env included
// (packages/util/http-proxy); earlier ones leave it to Node.
func (r *Reader) route() *network.Route {
	route := network.NodeRouteFrom(r.Env.Get)
	proxy := network.ProxyFrom(r.env.Get)
	everything := cmp.Or(r.env.Get("all_proxy"), r.env.Get("ALL_PROXY"))
	proxy.HTTP, proxy.HTTPS = cmp.Or(proxy.HTTP, everything), cmp.Or(proxy.HTTPS, everything, proxy.HTTP)
	if route.Proxy == (network.Proxy{}) && proxy.HTTPS != "" {
		route.Proxy, route.MaybeDirect = proxy, true
	}
	return route
}

// startupNames may come only from the environment that launches DSH. The proxy names
// are left out, as later versions take them from the home's file.
const startupNames = `PATH HOME USERPROFILE SHELL EDITOR VISUAL PAGER BROWSER
	NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED
	LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT BASH_ENV ENV SHELLOPTS BASHOPTS
	PERL5OPT PERL5LIB PYTHONSTARTUP PYTHONPATH PYTHONHOME RUBYOPT RUBYLIB
	JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS SSH_ASKPASS
	GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_PAGER GIT_EDITOR GIT_ASKPASS
	GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_COUNT
	DEEPSEEK_BASE_URL DEEPSEEK_SEARCH_BASE_URL
	SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE`

func isStartupName(name string) bool {
	return slices.Contains(strings.Fields(startupNames), strings.ToUpper(name)) ||
		hasPrefix(name, "DSH_", "XDG_", "DYLD_", "BASH_FUNC_")
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(name), prefix) })
}
