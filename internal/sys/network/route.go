package network

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"
)

// A Route is how one client reaches servers: through which proxy, and trusting whom.
// A nil Route stands for mcptray's own environment.
type Route struct {
	Proxy Proxy
	// SystemProxy follows the system's setting where Proxy is empty, as desktop apps do.
	SystemProxy bool
	// Authorities are files of certificates to trust beside the system's.
	Authorities []string
	// Unverified means that the client has been told to take any certificate.
	Unverified bool
	// MaybeDirect means that only some versions of the client follow Proxy, and its version is unknown.
	MaybeDirect bool
}

// RouteFrom reads the variables that most programs follow.
func RouteFrom(getenv func(name string) string) *Route {
	route := &Route{Proxy: ProxyFrom(getenv), Unverified: getenv("NODE_TLS_REJECT_UNAUTHORIZED") == "0"}
	route.Trust(getenv("NODE_EXTRA_CA_CERTS"), getenv("SSL_CERT_FILE"))
	return route
}

// NodeRouteFrom is for a program that leaves it to Node, which follows the proxy variables only when told to.
func NodeRouteFrom(getenv func(name string) string) *Route {
	route := RouteFrom(getenv)
	if getenv("NODE_USE_ENV_PROXY") != "1" && !strings.Contains(getenv("NODE_OPTIONS"), "--use-env-proxy") {
		route.Proxy = Proxy{}
	}
	return route
}

// Trust adds the files that are named.
func (r *Route) Trust(files ...string) {
	for _, file := range files {
		if file != "" {
			r.Authorities = append(slices.Clip(r.Authorities), file)
		}
	}
}

// orDefault gives mcptray's own route for nil. The environment is read each time, since the login shell's variables arrive late.
func (r *Route) orDefault() *Route {
	if r != nil {
		return r
	}
	own := RouteFrom(os.Getenv)
	own.Unverified = false
	return own
}

// Same reports whether two routes lead the same way to an address, whatever the system's setting is or becomes.
func (r *Route) Same(other *Route, address *url.URL) bool {
	a, b := r.orDefault(), other.orDefault()
	sameProxy := IsLoopback(address.Hostname()) ||
		a.Proxy == b.Proxy && a.followsSystem() == b.followsSystem() && a.MaybeDirect == b.MaybeDirect
	sameTrust := address.Scheme != "https" || a.Unverified == b.Unverified && slices.Equal(a.Authorities, b.Authorities)
	return sameProxy && sameTrust
}

// SameNow is like Same, but compares the proxy that each route picks for the address right now, not their settings.
func (r *Route) SameNow(other *Route, address *url.URL) bool {
	resolved := func(route Route) *Route {
		setting := route.effectiveProxy()
		proxy, _ := setting.choose(address) // a setting that cannot be used names no proxy
		route.Proxy, route.SystemProxy = Proxy{Scripted: setting.Scripted}, false
		if proxy != nil {
			route.Proxy.HTTPS = proxy.String()
		}
		return &route
	}
	return r.Same(other, address) || resolved(*r.orDefault()).Same(resolved(*other.orDefault()), address)
}

func (r *Route) followsSystem() bool {
	return r.SystemProxy && cmp.Or(r.Proxy.HTTP, r.Proxy.HTTPS) == ""
}

// ProxyFor gives the proxy for an address, or nil. There is never one for loopback.
func (r *Route) ProxyFor(address *url.URL) (*url.URL, error) {
	if IsLoopback(address.Hostname()) {
		return nil, nil
	}
	return r.orDefault().effectiveProxy().choose(address)
}

// Direct gives the route without its proxy, if the client may take that way instead; else nil.
func (r *Route) Direct(address *url.URL) *Route {
	if proxy, err := r.ProxyFor(address); !r.orDefault().MaybeDirect || proxy == nil && err == nil {
		return nil
	}
	return &Route{Authorities: r.Authorities, Unverified: r.Unverified}
}

// LeftToScript reports whether a PAC script chooses the proxy for an address. mcptray neither fetches nor runs one.
func (r *Route) LeftToScript(address *url.URL) bool {
	return !IsLoopback(address.Hostname()) && r.orDefault().effectiveProxy().Scripted
}

func (r *Route) effectiveProxy() Proxy {
	if !r.followsSystem() {
		return r.Proxy
	}
	proxy := system.get()
	proxy.Bypass += "," + r.Proxy.Bypass
	return proxy
}
