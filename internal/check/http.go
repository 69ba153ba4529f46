package check

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tmaxmax/go-sse"

	"mcptray/internal/health"
	"mcptray/internal/sys/build"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
	maxRedirects    = 5
	// errorBodyWait bounds the reading of a refusal whose body never ends.
	errorBodyWait = time.Second
)

// An httpClient is what the two HTTP transports share.
type httpClient struct {
	target   Target
	client   http.Client
	received int
	expiry   atomic.Pointer[time.Time] // of the server's certificates
}

func newHTTPClient(target Target) *httpClient {
	transport := target.Connections
	if transport == nil {
		transport = transportFor(target)
	}
	return &httpClient{target: target, client: http.Client{Transport: transport, CheckRedirect: checkRedirect}}
}

// roundTrip sends a request, and notes when the certificates that the server showed run out.
func (c *httpClient) roundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.client.Do(request)
	if err == nil && response.TLS != nil {
		c.expiry.Store(new(expiryOf(response.TLS)))
	}
	return response, err
}

// expiryOf is the moment at which the last of the verified chains stops being valid.
func expiryOf(connection *tls.ConnectionState) (expiry time.Time) {
	chains := connection.VerifiedChains
	if len(chains) == 0 { // verification is switched off
		chains = [][]*x509.Certificate{connection.PeerCertificates[:1]}
	}
	for _, chain := range chains {
		first := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if first.NotAfter.After(expiry) {
			expiry = first.NotAfter
		}
	}
	return expiry
}

func (c *httpClient) report(result *Result) {
	if expiry := c.expiry.Load(); expiry != nil {
		result.CertificateExpiry = *expiry
	}
}

// checkRedirect follows only redirects that keep the origin, and so the credentials'
// audience, and the method: a client's POST does not survive a 301 or 302.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects || next.Method != via[0].Method || !SameOrigin(next.URL, via[0].URL) {
		target := *next.URL
		target.User, target.RawQuery, target.Fragment = nil, "", ""
		return health.CauseRedirect.With(target.String(), next.Response.StatusCode)
	}
	return nil
}

func (c *httpClient) newRequest(ctx context.Context, method, url string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, health.CauseBadRequest.With("url").At(health.StageStart)
	}
	request.Header.Set("User-Agent", "mcptray/"+build.Version())
	for name, value := range c.target.Headers {
		value = strings.TrimSpace(value)
		if name == "" || strings.ContainsAny(name, " :\r\n") || strings.ContainsAny(value, "\r\n\x00") {
			return nil, health.CauseBadRequest.With("headers." + name).At(health.StageStart)
		}
		request.Header.Set(name, value)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	request.Header.Del("Accept-Encoding") // set by hand, it would turn off decompression
	if body != nil {
		request.Header.Set("Content-Type", jsonType)
		request.Header.Set("Accept", jsonType+", "+eventStreamType)
	} else {
		request.Header.Set("Accept", eventStreamType)
	}
	return request, nil
}

func discard(response *http.Response) { _ = response.Body.Close() }

func mediaType(response *http.Response) string {
	name, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return name
}

// A notMCPError is a successful response that is not what the protocol asks for.
type notMCPError struct {
	reason health.Reason
	body   string // its start
}

func (a *notMCPError) Error() string { return a.reason.Error() }

func (a *notMCPError) Unwrap() error { return a.reason }

func notMCP(response *http.Response, body []byte) error {
	kind := mediaType(response)
	if kind == "" {
		kind = "HTTP " + strconv.Itoa(response.StatusCode)
	}
	if sample := excerpt(body); sample != "" {
		kind += ", " + sample
	}
	return &notMCPError{reason: health.Reason{Cause: health.CauseNotMCP, Quote: kind}, body: string(body[:min(len(body), tailBytes)])}
}

func (c *httpClient) metered(body io.Reader) io.Reader {
	return meteredReader{source: body, total: &c.received, slot: c.target.Slot}
}

func readEvents(stream io.Reader) func(func(sse.Event, error) bool) {
	return sse.Read(stream, &sse.ReadConfig{MaxEventSize: 2 * MaxReplyBytes})
}

func carriesMessage(event sse.Event) bool { return event.Type == "" || event.Type == "message" }
