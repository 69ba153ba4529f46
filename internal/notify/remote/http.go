package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/build"
	"mcptray/internal/sys/network"
)

const connectTimeout = 10 * time.Second

// A transport carries the requests of one attempt, to a webhook or to a service.
type transport struct {
	ctx context.Context // the attempt's
	tls *tls.Config
	// failed is set if the last request has failed in a way that a service's own error may not tell.
	failed error
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	route := network.RouteFrom(os.Getenv)
	route.SystemProxy = true
	next := &http.Transport{
		Proxy:       func(r *http.Request) (*url.URL, error) { return route.ProxyFor(r.URL) },
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, TLSHandshakeTimeout: connectTimeout,
		TLSClientConfig: t.tls, DisableKeepAlives: true,
	}
	var sent atomic.Bool
	trace := &httptrace.ClientTrace{WroteRequest: func(info httptrace.WroteRequestInfo) { sent.Store(info.Err == nil) }}
	// Services give up after 10 s, by which time a slow receiver has the message. Only the attempt's own limit counts.
	request = request.WithContext(httptrace.WithClientTrace(t.ctx, trace))
	request.Cancel = nil //nolint:staticcheck // http.Client still sets it for its Timeout

	response, err := next.RoundTrip(request)
	switch {
	case err == nil:
		if err = refusalIn(response); err != nil {
			_ = response.Body.Close()
			response = nil
		}
	case sent.Load() && errors.Is(err, context.DeadlineExceeded):
		err = failure{Phrase: i18n.DestinationTimedOut, Unanswered: true}
	default:
		network.DoubtSystemProxy()
	}
	t.failed = err
	return response, err
}

// refusalIn finds the answers that a caller must not deal with by itself: a Retry-After, and a redirect that could lose the message.
func refusalIn(response *http.Response) error {
	refusal := failure{Phrase: i18n.DestinationHTTPStatus, Code: response.StatusCode, RetryAfter: retryAfter(response.Header)}
	switch {
	case response.StatusCode < http.StatusMultipleChoices, isSafeRedirect(response):
		return nil
	case response.StatusCode < http.StatusBadRequest, refusal.RetryAfter > 0:
		return refusal
	}
	return nil
}

// isSafeRedirect allows one that keeps the body, and only adds TLS or a final slash. Any other may lead to a sign-in page,
// which answers 200, or to a place that the user did not name.
func isSafeRedirect(response *http.Response) bool {
	to, err := response.Location()
	if err != nil || response.StatusCode != http.StatusTemporaryRedirect && response.StatusCode != http.StatusPermanentRedirect {
		return false
	}
	from := response.Request.URL
	sameOrigin := to.Scheme == from.Scheme && to.Host == from.Host
	addsTLS := from.Scheme == "http" && to.Scheme == "https" && to.Hostname() == from.Hostname()
	return (sameOrigin || addsTLS) && strings.TrimSuffix(to.Path, "/") == strings.TrimSuffix(from.Path, "/")
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseUint(value, 10, 32) // 0 if it is no number, and the largest if it is too large
	return time.Duration(seconds) * time.Second
}

func (d *Destination) post(ctx context.Context, alert health.Alert) error {
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	event, err := eventLine(alert)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.words[0], event)
	if err != nil {
		return errBadAddress
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "mcptray/"+build.Version())
	response, err := (&http.Client{Transport: &transport{ctx: ctx}}).Do(request)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return failure{Phrase: i18n.DestinationHTTPStatus, Code: response.StatusCode}
	}
	return nil
}
