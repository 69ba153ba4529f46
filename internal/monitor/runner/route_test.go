package runner

import (
	"crypto/tls"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/network"
	"mcptray/internal/testkit/mcptest"
)

func TestEachClientIsJudgedByItsOwnWayToTheServer(t *testing.T) {
	var listings atomic.Int32
	authority := mcptest.NewAuthority(t, mcptest.ProxiedHost)
	secure := httptest.NewUnstartedServer(mcptest.NewServer(t, func(x mcptest.Exchange) bool {
		if x.Method == "tools/list" {
			listings.Add(1)
		}
		return false
	}))
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{authority.Leaf}}
	secure.StartTLS()
	defer secure.Close()
	proxy := network.Proxy{HTTPS: mcptest.NewProxy(t, secure.Listener.Addr().String()).URL}
	via := func(client health.Client, route network.Route) spec.Entry {
		e := remote(client, "https://"+mcptest.ProxiedHost+"/mcp")
		e.Route = &route
		return e
	}
	trusting := network.Route{Proxy: proxy, Authorities: []string{authority.File}}
	withNoProxyList := trusting
	withNoProxyList.Proxy.Bypass = "other.test"
	entries := []spec.Entry{via("codex", trusting), via("gemini", withNoProxyList), via("cursor", network.Route{Proxy: proxy})}
	servers := roster.Build(spec.Inventory{Entries: entries}, settings.Settings{}, store.Choices{}).Servers
	equal(t, len(servers), 1)

	outcome := New().Server(t.Context(), servers[0], Memory{})
	expect(t, outcome, health.Dead, health.CauseTLS)
	equal(t, outcome.Affects, []health.Client{"cursor"})
	equal(t, listings.Load(), 1)
}

func TestAClientThatMayIgnoreItsProxyIsTriedBothWays(t *testing.T) {
	server := mcptest.NewServer(t, nil)
	address := strings.Replace(server.URL, "127.0.0.1", "[::ffff:0.0.0.0]", 1) // this machine, spelt so that proxies apply
	refusing := network.Proxy{HTTP: mcptest.NewProxy(t, "").URL}
	// notes is "failed" unless the server is ok.
	notes := func(route network.Route) (causes string) {
		e := remote("dsh", address)
		e.Route = &route
		servers := roster.Build(spec.Inventory{Entries: []spec.Entry{e}}, settings.Settings{}, store.Choices{}).Servers
		outcome := New().Server(t.Context(), servers[0], Memory{})
		if outcome.State != health.OK {
			return "failed"
		}
		for _, note := range outcome.Notes {
			causes += string(note.Cause)
		}
		return causes
	}
	equal(t, notes(network.Route{Proxy: refusing}), "failed")
	equal(t, notes(network.Route{Proxy: refusing, MaybeDirect: true}), "only-direct")
	server.Stop()
	// A server takes a request in a proxy's form as it takes any other, so it can stand for a proxy that leads to one.
	passing := network.Proxy{HTTP: mcptest.NewServer(t, nil).URL}
	equal(t, notes(network.Route{Proxy: passing}), "")
	equal(t, notes(network.Route{Proxy: passing, MaybeDirect: true}), "via-proxy")
	equal(t, notes(network.Route{Proxy: refusing, MaybeDirect: true}), "failed")
}

func TestABridgeUsesAProxyOnlyWhenToldTo(t *testing.T) {
	for line, want := range map[string]string{
		"npx mcp-remote https://h/mcp":                          "",
		"npx mcp-remote https://h/mcp --enable-proxy":           "http://p",
		"env NODE_USE_ENV_PROXY=1 npx mcp-remote https://h/mcp": "http://p",
	} {
		words := strings.Fields(line)
		e := spec.Entry{Inherited: []string{"HTTPS_PROXY=http://p"}, Launch: spec.Launch{
			Transport: health.Stdio, Command: words[0], Args: words[1:], Env: map[string]string{"NODE_EXTRA_CA_CERTS": "ca"},
		}}
		server := roster.Build(spec.Inventory{Entries: []spec.Entry{e}}, settings.Settings{}, store.Choices{}).Servers[0]
		equal(t, *server.Target.Route, network.Route{Proxy: network.Proxy{HTTPS: want}, Authorities: []string{"ca"}})
	}
}
