package signin

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

const callbackPath = "/callback"

// A callback is the loopback address that the browser returns to.
type callback struct {
	url     string
	login   Login
	server  *http.Server
	answers chan url.Values
}

// listenForCallback takes the port of an earlier redirect URL if it can, else any.
func listenForCallback(earlier string, login Login) (*callback, error) {
	address := strings.TrimSuffix(strings.TrimPrefix(earlier, "http://"), callbackPath)
	if earlier == "" {
		address = "127.0.0.1:0"
	}
	listener, err := net.Listen("tcp", address)
	if err != nil && earlier != "" {
		return listenForCallback("", login)
	}
	if err != nil {
		return nil, err
	}
	c := &callback{url: "http://" + listener.Addr().String() + callbackPath, login: login, answers: make(chan url.Values, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+callbackPath, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, login.Farewell)
		select {
		case c.answers <- r.URL.Query():
		default:
		}
	})
	c.server = &http.Server{Handler: routes, ReadHeaderTimeout: requestWait}
	go func() { _ = c.server.Serve(listener) }()
	return c, nil
}

// fetch sends the user to the authorization page, and waits for the browser to return.
func (c *callback) fetch(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	page, err := url.Parse(args.URL)
	if err != nil || page.Scheme != "http" && page.Scheme != "https" {
		return nil, errors.New("the authorization page is not an http or https address")
	}
	c.login.Show(page.String())
	select {
	case answer := <-c.answers:
		switch {
		case answer.Get("error") != "":
			return nil, check.Reason{Cause: status.CauseLoginDenied, Text: strings.TrimSpace(answer.Get("error") + " " + answer.Get("error_description"))}
		case answer.Get("state") != page.Query().Get("state"):
			return nil, check.Reason{Cause: status.CauseLoginState}
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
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
