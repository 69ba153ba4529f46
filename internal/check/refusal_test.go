package check_test

import (
	"slices"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	. "mcptray/internal/testkit/mcptest"
)

func TestARefusalNamesTheMessageAndWhatAnswered(t *testing.T) {
	const rpc, notification = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"no"}}`, "notifications/initialized"
	for _, c := range []struct {
		method, mediaType, body string
		status                  int
		note                    health.Reason
		advice                  health.Advice
	}{
		{notification, "application/json", rpc, 405, health.CauseRefusedByServer.With(notification), health.AdviceAcceptNotification},
		{
			notification, "text/plain", "", 502,
			health.CauseRefusedByOther.With(notification).Quoting("text/plain, gate"), health.AdviceBehindProxy,
		},
		{"initialize", "text/html", "<p>Oops", 500, health.CauseRefusedByPage.With("initialize").Quoting("gate"), health.AdviceServerFault},
		{
			"initialize", "application/json", `{"error":{"code":404,"message":"no"}}`, 404,
			health.CauseRefusedByOther.With("initialize").Quoting("application/json, gate"), health.AdviceCheckPath,
		},
	} {
		server := NewServer(t, On(c.method, func(e Exchange) {
			e.W.Header().Set("Server", "gate")
			e.Send(c.status, c.mediaType, c.body)
		}))
		got := expect(t, runHTTP(t, server.URL), spec.Traits{}, deadAtHandshake(health.CauseHTTP))
		if !slices.Equal(got.Notes, []health.Reason{c.note}) || got.Remedy.Advice != c.advice {
			t.Errorf("%d to %s: got %+v", c.status, c.method, got)
		}
	}
}

func TestAServerThatHasAClientIsAskedOnlyOnce(t *testing.T) {
	server := NewServer(t, status("initialize", 400, "Server already initialized"))
	check.Run(t.Context(), check.Target{Transport: health.HTTP, TrySSE: true, URL: server.URL, Timeout: patient})
	if got := server.Methods(); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestASiblingIsFoundAtTheUsualPaths(t *testing.T) {
	for _, c := range []struct{ written, served string }{{"/api/mcp", "/mcp"}, {"/v1/sse", "/mcp"}, {"/mcp", "/api/mcp"}} {
		server := NewServer(t, func(e Exchange) bool {
			if e.HTTP.URL.Path != c.served {
				e.Send(404, "text/plain", "")
			}
			return e.HTTP.URL.Path != c.served
		})
		origin := strings.TrimSuffix(server.URL, "/mcp")
		target := check.Target{Transport: health.HTTP, URL: origin + c.written, Timeout: patient}
		if got := check.FindSibling(t.Context(), target, check.Run(t.Context(), target).Failure); got.URL != origin+c.served {
			t.Errorf("%s: got %+v", c.written, got)
		}
	}
}
