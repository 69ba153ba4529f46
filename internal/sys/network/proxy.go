package network

import (
	"cmp"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// A Proxy is a proxy setting, from variables, a client's settings or the system.
type Proxy struct {
	HTTP, HTTPS string // by the scheme of the server's URL
	// Bypass lists the hosts that are reached directly, as NO_PROXY does or as a system's setting does.
	Bypass string
	// Scripted marks a setting that leaves the choice to a PAC script.
	Scripted bool
}

// ProxyFrom reads the usual variables. The lower-case ones win, as in the clients.
func ProxyFrom(getenv func(name string) string) Proxy {
	either := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToUpper(name))) }
	return Proxy{HTTP: either("http_proxy"), HTTPS: either("https_proxy"), Bypass: either("no_proxy")}
}

func (p Proxy) choose(address *url.URL) (*url.URL, error) {
	rules := strings.FieldsFunc(strings.ToLower(p.Bypass), func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	for _, rule := range rules {
		if systemRuleCovers(rule, strings.ToLower(address.Hostname())) {
			return nil, nil
		}
	}
	config := httpproxy.Config{HTTPProxy: p.HTTP, HTTPSProxy: p.HTTPS, NoProxy: strings.Join(rules, ",")}
	return config.ProxyFunc()(address)
}

// plainHosts is how Windows spells "every name without a dot".
const plainHosts = "<local>"

// systemRuleCovers knows the rules that NO_PROXY lacks: wildcards such as 10.*, and macOS's short ranges such as 169.254/16.
func systemRuleCovers(rule, host string) bool {
	if rule == plainHosts {
		return !strings.ContainsAny(host, ".:")
	}
	if start, bits, isRange := strings.Cut(rule, "/"); isRange {
		base, _ := netip.ParseAddr(start + strings.Repeat(".0", max(0, 3-strings.Count(start, "."))))
		size, err := strconv.Atoi(bits)
		address, _ := netip.ParseAddr(host)
		return err == nil && netip.PrefixFrom(base, size).Contains(address)
	}
	matched, _ := path.Match(rule, host) // a malformed rule covers nothing
	return matched
}
