package network

import (
	"crypto/x509"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testkit/mcptest"
)

func proxyOf(t *testing.T, route *Route, address string) string {
	t.Helper()
	parsed, _ := url.Parse(address)
	proxy, err := route.ProxyFor(parsed)
	if err != nil {
		t.Fatal(err)
	}
	if proxy == nil {
		return ""
	}
	return proxy.String()
}

func TestAProxyThatArrivesLateIsUsed(t *testing.T) {
	for _, name := range []string{"https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"} {
		t.Setenv(name, "")
	}
	before := proxyOf(t, nil, "https://a.test")
	t.Setenv("HTTPS_PROXY", "proxy.test:3128")
	if after := proxyOf(t, nil, "https://a.test"); before != "" || after != "http://proxy.test:3128" {
		t.Errorf("got %q, then %q", before, after)
	}
}

func TestBypassRules(t *testing.T) {
	const bypass = "<local>;10.*; *.Corp.test,.dot.test,plain.test,169.254/16,fd00::/8,[,x/y,port.test:8443"
	route := &Route{Proxy: Proxy{HTTPS: "p:1", Bypass: bypass}}
	for direct, hosts := range map[bool]string{
		true: "wiki 10.1.2.3 a.b.corp.test a.dot.test plain.test a.plain.test 169.254.1.1 [fd00::1] port.test:8443 " +
			"localhost 127.0.0.2 a.localhost",
		false: "a.test 110.1.2.3 notcorp.test 169.255.1.1 [2001:db8::1] port.test",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if got := proxyOf(t, route, "https://"+host); (got == "") != direct {
				t.Errorf("%s goes through %q", host, got)
			}
		}
	}
}

func TestOnlyDesktopAppsWithNoProxyOfTheirOwnFollowTheSystem(t *testing.T) {
	reads := 0
	system.read, system.readAt = func() Proxy { reads++; return Proxy{HTTPS: "system:1"} }, time.Time{}
	t.Cleanup(func() { system.read, system.readAt = readSystemProxy, time.Time{} })
	for route, want := range map[*Route]string{
		{}:                  "",
		{SystemProxy: true}: "http://system:1",
		{SystemProxy: true, Proxy: Proxy{HTTPS: "own:1"}}:   "http://own:1",
		{SystemProxy: true, Proxy: Proxy{Bypass: "a.test"}}: "",
	} {
		if got := proxyOf(t, route, "https://a.test"); got != want {
			t.Errorf("%+v: got %q, want %q", route, got, want)
		}
	}
	if reads != 1 {
		t.Errorf("the system was asked %d times", reads)
	}
}

const scutil = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPPort : 1
  HTTPProxy : off.test
  HTTPSEnable : 1
  HTTPSPort : 3128
  HTTPSProxy : p.test
}`

const gsettings = `org.gnome.system.proxy autoconfig-url ''
org.gnome.system.proxy ignore-hosts ['localhost', '*.corp.test']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host ''
org.gnome.system.proxy.http port 8080
org.gnome.system.proxy.https host 'p.test'
org.gnome.system.proxy.https port 3128
org.gnome.system.proxy.socks host 's.test'
org.gnome.system.proxy.socks port 1080
`

func TestSystemSettings(t *testing.T) {
	for name, c := range map[string]struct{ got, want Proxy }{
		"Windows":           {parseWindows("p:1", "<local>"), Proxy{HTTP: "p:1", HTTPS: "p:1", Bypass: "<local>"}},
		"Windows by scheme": {parseWindows("https=p:1;ftp=f:2;socks=s:3", ""), Proxy{HTTP: "socks5://s:3", HTTPS: "p:1"}},
		"macOS":             {parseMacOS(scutil), Proxy{HTTPS: "http://p.test:3128", Bypass: "*.local,169.254/16,<local>"}},
		"macOS script":      {parseMacOS("  ProxyAutoConfigEnable : 1\n"), Proxy{Scripted: true}},
		"GNOME": {
			parseGNOME(gsettings), Proxy{HTTP: "socks5://s.test:1080", HTTPS: "http://p.test:3128", Bypass: "localhost, *.corp.test"},
		},
		"GNOME off":    {parseGNOME(strings.Replace(gsettings, "manual", "none", 1)), Proxy{}},
		"GNOME script": {parseGNOME(strings.Replace(gsettings, "manual", "auto", 1)), Proxy{Scripted: true}},
		"KDE": {
			parseKDE("[Proxy Settings]\r\nProxyType=1\r\nhttpsProxy=http://p 1\r\nNoProxyFor=a\r\n"), Proxy{HTTPS: "http://p:1", Bypass: "a"},
		},
		"KDE off":   {parseKDE("ProxyType=0\nhttpsProxy=http://p 1"), Proxy{}},
		"no answer": {parseGNOME(""), Proxy{}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestAnAuthorityIsTrustedOnceItsFileHasIt(t *testing.T) {
	authority := mcptest.NewAuthority(t, "a.test")
	leaf, _ := x509.ParseCertificate(authority.Leaf.Certificate[0])
	content, _ := os.ReadFile(authority.File)
	file := filepath.Join(t.TempDir(), "ca.pem")
	route := &Route{Authorities: []string{t.TempDir(), file}}
	for _, c := range []struct {
		content string
		trusted bool
	}{{"no certificate", false}, {string(content), true}, {"\uFEFF" + strings.ReplaceAll(string(content), "\n", "\r\n"), true}, {"", false}} {
		if err := os.WriteFile(file, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := leaf.Verify(x509.VerifyOptions{Roots: route.TLS().RootCAs}); (err == nil) != c.trusted {
			t.Errorf("%.30q: %v", c.content, err)
		}
	}
}
