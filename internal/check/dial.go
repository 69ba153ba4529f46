package check

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	"mcptray/internal/sys/network"
)

// Address is the host and port that a URL leads to.
func Address(u *url.URL) string {
	port := u.Port()
	if port == "" {
		port = map[bool]string{false: "80", true: "443"}[u.Scheme == "https"]
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}

// Dial connects as clients do: localhost is both IP families, whatever the hosts file says.
func Dial(ctx context.Context, protocol, address string) (net.Conn, error) {
	dialer := net.Dialer{KeepAlive: -1} // these connections are short-lived
	host, port, err := net.SplitHostPort(address)
	if err != nil || !network.IsLocalhost(host) {
		return dialer.DialContext(ctx, protocol, address)
	}
	connection, err := dialer.DialContext(ctx, protocol, net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		if overIPv6, err6 := dialer.DialContext(ctx, protocol, net.JoinHostPort("::1", port)); err6 == nil {
			return overIPv6, nil
		}
	}
	return connection, err
}

// NewTransport reaches servers the way a check does. Each check has its own, so that
// no connection outlives it or hides a port that has closed.
func NewTransport(route *network.Route) *http.Transport {
	transport := newPlainTransport(route)
	transport.ForceAttemptHTTP2, transport.TLSClientConfig = true, route.TLS()
	return transport
}

func transportFor(target Target) *http.Transport {
	if strings.HasPrefix(target.URL, "http://") { // and it stays so: no redirect may change the origin
		return newPlainTransport(target.Route)
	}
	return NewTransport(target.Route)
}

// KeepConnections gives a value for Target.Connections, which stay open after the check until they are released.
func KeepConnections(target Target) (connections http.RoundTripper, release func()) {
	transport := transportFor(target)
	// The wrapper hides CloseIdleConnections, which a check calls at its end.
	return struct{ http.RoundTripper }{transport}, transport.CloseIdleConnections
}

// newPlainTransport spares an http:// check the set-up of HTTP/2 and the reading of certificates.
func newPlainTransport(route *network.Route) *http.Transport {
	return &http.Transport{
		Proxy:       func(request *http.Request) (*url.URL, error) { return route.ProxyFor(request.URL) },
		DialContext: Dial, MaxResponseHeaderBytes: 1 << 20, ReadBufferSize: 2 << 10, WriteBufferSize: 1 << 10,
	}
}

// SameOrigin reports whether two URLs share scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && Address(a) == Address(b) }
