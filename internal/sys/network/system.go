package network

import (
	"cmp"
	"net"
	"strings"
	"sync"
	"time"
)

// systemProxyTTL is how long the system's setting is cached, as reading it starts a program.
const systemProxyTTL = 5 * time.Minute

// A systemSetting is the system's proxy setting as last read.
type systemSetting struct {
	read func() Proxy

	mu     sync.Mutex
	proxy  Proxy
	readAt time.Time
}

var system = systemSetting{read: readSystemProxy}

func (s *systemSetting) get() Proxy {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.readAt) > systemProxyTTL {
		s.proxy, s.readAt = s.read(), time.Now().Round(0) // by the wall clock, which runs on while the machine sleeps
	}
	return s.proxy
}

// DoubtSystemProxy drops the cached setting, unless it is under a second old. It is for after a failed check.
func DoubtSystemProxy() {
	system.mu.Lock()
	defer system.mu.Unlock()
	if time.Since(system.readAt) > time.Second {
		system.readAt = time.Time{}
	}
}

// settingsIn splits lines of names and values.
func settingsIn(text, separator string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, found := strings.Cut(strings.TrimSpace(line), separator); found {
			values[name] = value
		}
	}
	return values
}

func proxyAt(scheme, host, port string) string {
	if host == "" || port == "" || port == "0" {
		return ""
	}
	return scheme + "://" + net.JoinHostPort(strings.TrimPrefix(host, scheme+"://"), port)
}

// withSOCKS sends through a SOCKS proxy what has no proxy of its own.
func (p Proxy) withSOCKS(socks string) Proxy {
	p.HTTP, p.HTTPS = cmp.Or(p.HTTP, socks), cmp.Or(p.HTTPS, socks)
	return p
}

// parseWindows takes one host:port for all schemes, or a list such as http=a:1;https=b:2.
func parseWindows(servers, bypass string) Proxy {
	if !strings.Contains(servers, "=") {
		return Proxy{HTTP: servers, HTTPS: servers, Bypass: bypass}
	}
	byScheme := settingsIn(strings.NewReplacer(";", "\n", " ", "\n").Replace(servers), "=")
	proxy := Proxy{HTTP: byScheme["http"], HTTPS: byScheme["https"], Bypass: bypass}
	if socks := byScheme["socks"]; socks != "" {
		return proxy.withSOCKS("socks5://" + strings.TrimPrefix(socks, "socks5://"))
	}
	return proxy
}

// parseMacOS reads the output of scutil --proxy.
func parseMacOS(text string) Proxy {
	text, _, _ = strings.Cut(text, "__SCOPED__") // the settings of single interfaces follow
	values := settingsIn(text, " : ")
	at := func(kind, scheme string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return proxyAt(scheme, values[kind+"Proxy"], values[kind+"Port"])
	}
	var bypass []string
	_, exceptions, _ := strings.Cut(text, "ExceptionsList : <array> {")
	exceptions, _, _ = strings.Cut(exceptions, "}")
	for line := range strings.Lines(exceptions) {
		if _, host, found := strings.Cut(strings.TrimSpace(line), " : "); found {
			bypass = append(bypass, host)
		}
	}
	if values["ExcludeSimpleHostnames"] == "1" {
		bypass = append(bypass, plainHosts)
	}
	return Proxy{
		HTTP: at("HTTP", "http"), HTTPS: at("HTTPS", "http"), Bypass: strings.Join(bypass, ","),
		Scripted: values["ProxyAutoConfigEnable"] == "1",
	}.withSOCKS(at("SOCKS", "socks5"))
}

// parseGNOME reads the output of gsettings list-recursively org.gnome.system.proxy.
func parseGNOME(text string) Proxy {
	plain := strings.NewReplacer("org.gnome.system.proxy.", "", "org.gnome.system.proxy ", "", "'", "", "@as ", "").Replace(text)
	values := settingsIn(strings.NewReplacer(" host ", "-host ", " port ", "-port ").Replace(plain), " ")
	if values["mode"] != "manual" {
		return Proxy{Scripted: values["mode"] == "auto"}
	}
	at := func(kind, scheme string) string { return proxyAt(scheme, values[kind+"-host"], values[kind+"-port"]) }
	return Proxy{
		HTTP: at("http", "http"), HTTPS: at("https", "http"), Bypass: strings.Trim(values["ignore-hosts"], "[]"),
	}.withSOCKS(at("socks", "socks5"))
}

// parseKDE reads kioslaverc, where a space may stand before the port.
func parseKDE(text string) Proxy {
	const manual, script, discovered = "1", "2", "3"
	values := settingsIn(text, "=")
	switch kind := values["ProxyType"]; {
	case kind != manual:
		return Proxy{Scripted: kind == script || kind == discovered}
	case values["ReversedException"] == "true": // the list names the hosts that do use the proxy
		return Proxy{Scripted: true}
	}
	at := strings.NewReplacer(" ", ":", "socks://", "socks5://").Replace
	proxy := Proxy{HTTP: at(values["httpProxy"]), HTTPS: at(values["httpsProxy"]), Bypass: values["NoProxyFor"]}
	return proxy.withSOCKS(at(values["socksProxy"]))
}
