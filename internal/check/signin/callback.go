package signin

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A callback is the loopback address that the browser returns to.
type callback struct {
	url     string
	server  *http.Server
	answers chan url.Values
}

func withDefaults(at spec.Callback) spec.Callback {
	if at.Host == "" {
		at.Host, at.Path = "127.0.0.1", "/callback"
	}
	return at
}

// RedirectURL is the address as a provider wants it registered: with no port, if any will do.
func RedirectURL(at spec.Callback) string {
	at = withDefaults(at)
	return "http://" + strings.TrimSuffix(net.JoinHostPort(at.Host, strconv.Itoa(at.Port)), ":0") + at.Path
}

// listenForCallback takes the port that the user has fixed. With none, it takes that of an earlier redirect URL if it can, else any.
func listenForCallback(at spec.Callback, earlier, farewell string) (*callback, error) {
	at = withDefaults(at)
	before, _ := spec.ParseCallback(earlier)
	listeners, err := listen(at.Host, cmp.Or(at.Port, before.Port))
	if err != nil && at.Port == 0 {
		listeners, err = listen(at.Host, 0)
	}
	if err != nil {
		return nil, health.CauseCallbackPort.With(RedirectURL(at)).Quoting(err.Error())
	}
	at.Port = portOf(listeners[0])
	c := &callback{url: RedirectURL(at), answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c.handler(cmp.Or(at.Path, "/"), farewell), ReadHeaderTimeout: requestWait}
	for _, listener := range listeners {
		go func() { _ = c.server.Serve(listener) }()
	}
	return c, nil
}

// listen takes both addresses of localhost, as a browser may try either. A machine need not have the second.
func listen(host string, port int) ([]net.Listener, error) {
	on := func(host string, port int) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	}
	if host != "localhost" {
		only, err := on(host, port)
		return []net.Listener{only}, err
	}
	first, err := on("127.0.0.1", port)
	if err != nil {
		return nil, err
	}
	const windowsInUse = syscall.Errno(10048)
	second, err := on("::1", portOf(first))
	switch {
	case err == nil:
		return []net.Listener{first, second}, nil
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, windowsInUse): // the browser would take its answer to that other program
		_ = first.Close()
		return nil, err
	}
	return []net.Listener{first}, nil
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

func (c *callback) handler(path, farewell string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		stray := r.Method != http.MethodGet || r.URL.EscapedPath() != path || answer.Get("code") == "" && answer.Get("error") == ""
		if stray { // it must not end the sign-in
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, farewell)
		select {
		case c.answers <- answer:
		default:
		}
	}
}

// wait gives the query that the browser returns with.
func (c *callback) wait(ctx context.Context) (url.Values, error) {
	ctx, cancel := context.WithTimeout(ctx, userWait)
	defer cancel()
	select {
	case answer := <-c.answers:
		return answer, nil
	case <-ctx.Done():
		return nil, health.Reason{Cause: health.CauseLoginAbandoned}
	}
}

// close lets the browser have its page first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if c.server.Shutdown(ctx) != nil {
		_ = c.server.Close()
	}
}
