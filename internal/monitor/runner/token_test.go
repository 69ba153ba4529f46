package runner

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"mcptray/internal/check/signin"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

// The stand-in keyring's servers all ask for their sign-in, and allow it. The other kinds are tested end to end.
func (*keyring) OffersSignIn(context.Context, string) bool { return false }
func (*keyring) IsClosed(string) bool                      { return false }

func TestAskingForASignInSharesTheChecksConnection(t *testing.T) {
	var asked, opened, closed atomic.Int32
	server := mcptest.NewServer(t, nil)
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/.well-known/") {
			asked.Add(1)
			http.NotFound(w, r)
			return
		}
		server.ServeHTTP(w, r)
	}))
	front.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
		if state == http.StateClosed {
			closed.Add(1)
		}
	}
	front.Start()
	defer front.Close()

	c, e := New(), remote("cursor", front.URL+"/mcp")
	c.Tokens = signin.NewManager(t.TempDir())
	equal(t, outcomeOf(t, c, e).State, health.OK)
	equal(t, asked.Load(), 2)
	equal(t, opened.Load(), 1)
	mcptest.Eventually(t, "the connection is closed", func() bool { return closed.Load() == 1 })
}
