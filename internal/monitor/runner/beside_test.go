package runner

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func TestASiblingIsNamedAndGetsNoCredentials(t *testing.T) {
	server := mcptest.NewServer(t, nil)
	var leaked atomic.Bool
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/mcp" {
			http.NotFound(w, r)
			return
		}
		if r.Header.Get("Authorization")+r.Header.Get("X-Key")+r.URL.RawQuery != "" {
			leaked.Store(true)
		}
		server.ServeHTTP(w, r)
	}))
	defer front.Close()
	found := health.AdviceOtherPath.With(front.URL+"/v1/mcp", "http")
	for path, want := range map[string]health.Remedy{
		"/v1/sse": found, "/v1": found, "/v1/mcp/": found, "/v2/sse": {Advice: health.AdviceCheckPath},
	} {
		e := remote("cursor", front.URL+path+"?key=dummy-query")
		e.Headers = map[string]string{"Authorization": "Bearer dummy-token", "X-Key": "dummy-key"}
		outcome := outcomeOf(t, New(), e)
		expect(t, outcome, health.Dead, health.CauseHTTP)
		equal(t, outcome.Remedy, want)
	}
	equal(t, leaked.Load(), false)
	equal(t, server.OpenSessions(), 0)
}

func TestARefusalKeepsTheServersReasonButNotTheToken(t *testing.T) {
	const token = "dummy-Zq7Kx4Vb9Lm2Pw8"
	for _, c := range []struct{ challenge, body, want string }{
		{`Bearer error="invalid_token", error_description="token expired"`, "", "token expired"},
		{"", `{"error":{"message":"key revoked"}}`, "key revoked"},
		{"", `{"errors":[{"code":1},{"message":"key revoked"}]}`, "key revoked"},
		{"", "no such key " + token, "no such key ***"},
		{"Bearer", "401 Unauthorized", ""},
	} {
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", c.challenge)
			http.Error(w, c.body, http.StatusUnauthorized)
		}))
		e := remote("cursor", front.URL)
		e.Headers = map[string]string{"Authorization": "Bearer " + token}
		outcome := outcomeOf(t, New(), e)
		front.Close()
		expect(t, outcome, health.Dead, health.CauseUnauthorized)
		equal(t, strings.TrimSpace(outcome.Reason.Quote), c.want)
	}
}
