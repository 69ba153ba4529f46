package signin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"mcptray/internal/check"
	"mcptray/internal/sys/build"
	"mcptray/internal/sys/network"
)

const (
	requestWait  = 10 * time.Second
	maxRedirects = 5
)

type (
	routeKey       struct{}
	connectionsKey struct{}
)

// WithRoute makes a sign-in or a refresh use the proxy and certificate authorities of its server's route.
func WithRoute(ctx context.Context, route *network.Route) context.Context {
	return context.WithValue(ctx, routeKey{}, route)
}

// WithConnections makes requests reuse the connections that a check has left open. Only their context limits their time.
func WithConnections(ctx context.Context, connections http.RoundTripper) context.Context {
	return context.WithValue(ctx, connectionsKey{}, connections)
}

func newClient(ctx context.Context) *http.Client {
	if connections, lent := ctx.Value(connectionsKey{}).(http.RoundTripper); lent {
		return &http.Client{Transport: userAgentTransport{connections}, CheckRedirect: checkRedirect}
	}
	route, _ := ctx.Value(routeKey{}).(*network.Route)
	transport := check.NewTransport(route)
	transport.DisableKeepAlives = true
	return &http.Client{Timeout: requestWait, Transport: userAgentTransport{transport}, CheckRedirect: checkRedirect}
}

// withClient has x/oauth2 use our client.
func withClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, newClient(ctx))
}

// checkRedirect keeps a POST, which carries a code or a token, at its origin. Metadata is
// public, and may move to any https address.
func checkRedirect(next *http.Request, via []*http.Request) error {
	switch first := via[0]; {
	case len(via) > maxRedirects:
		return errors.New("too many redirects")
	case check.SameOrigin(first.URL, next.URL) && next.Method == first.Method:
		return nil
	case first.Method == http.MethodGet && next.URL.Scheme == "https":
		return nil
	}
	return http.ErrUseLastResponse
}

// isSecure reports whether an address is https, or http that never leaves this machine.
func isSecure(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && network.IsLoopback(u.Hostname()))
}

// userAgentTransport sets our User-Agent: firewalls block the library's default.
type userAgentTransport struct{ http.RoundTripper }

func (t userAgentTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "mcptray/"+build.Version())
	if request.Header.Get("Accept") == "" {
		request.Header.Set("Accept", "application/json")
	}
	return t.RoundTripper.RoundTrip(request)
}
