package diagnose

import (
	"testing"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch/installed"
)

func TestAnHTTPAnswerNamesTheRemedy(t *testing.T) {
	status := func(code int) health.Reason { return health.CauseHTTP.With(code) }
	saying := func(cause health.Cause, text string) health.Reason { return health.Reason{Cause: cause, Quote: text} }
	page := saying(health.CauseNotMCP, "text/html")
	for _, c := range []struct {
		failure    health.Reason
		body, want string
	}{
		{status(421), "", "allow-host box:81"},
		{status(403), `{"error":{"message":"Invalid Host: box"}}`, "allow-host box:81"},
		{status(403), `Blocked request. This host ("box") is not allowed.`, "allow-host box:81"},
		{status(403), "Invalid Origin header", "allow-origin"},
		{status(403), "", "check-rights"},
		{health.CauseHTTP.With(403).Quoting("API key expired"), "", "renew-token"},
		{health.CauseHTTP.With(403).Quoting("your trial has expired"), "", "check-rights"},
		{status(402), "", "check-plan"},
		{status(501), "", "check-path"},
		{status(406), "", "pass-accept"},
		{status(415), "", "pass-content-type"},
		{status(400), "Client sent an HTTP request to an HTTPS server.", "use-https"},
		{status(400), "Bad Request: Missing session ID", "pass-session"},
		{status(400), "", ""},
		{status(404), "ERR_NGROK_3200", "start-tunnel"},
		{status(407), "", "proxy-credentials"},
		{health.CauseHTTP.With(403).Quoting("Just a moment..."), "", "bot-check"},
		{page, "<title>Acme: Sign in</title>", "login-page"},
		{page, `<form><input name="p" type="password">`, "login-page"},
		{page, `<title>Acme</title><a href="/login">Log in</a>`, ""},
		{saying(health.CauseNotMCP, `text/plain, {"jsonrpc":"2.0"}`), "", "reply-type text/plain"},
		{health.CauseRedirect.With("https://sso.example/login", 302), "", "login-page"},
		{saying(health.CauseTLS, "server gave HTTP response to HTTPS client"), "", "use-http"},
		{saying(health.CauseTLS, "x509: certificate has expired or is not yet valid"), "", "renew-certificate"},
		{saying(health.CauseTLS, "x509: certificate is valid for a, not box"), "", "certificate-name"},
		{saying(health.CauseUnauthorized, "token expired"), "", "renew-token"},
		{saying(health.CauseUnauthorized, "insufficient_scope"), "", "token-scope"},
		{saying(health.CauseUnauthorized, ""), "", "add-bearer"},
	} {
		seen := failed(c.failure)
		seen.Body = c.body
		seen.Target = check.Target{Transport: health.HTTP, URL: "http://box:81/mcp", Headers: map[string]string{"authorization": "abc"}}
		e := spec.Entry{Client: "cursor", Launch: spec.Launch{Transport: health.HTTP}, Traits: spec.Traits{OwnCredentials: true}}
		if got := advised(Entry(e, Facts{Check: seen})); got != c.want {
			t.Errorf("%+v %q: got %q, want %q", c.failure, c.body, got, c.want)
		}
	}
}

func TestACertificateIsNotedInItsLastWeek(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for left, notes := range map[time.Duration]int{7*24*time.Hour - time.Second: 1, 7 * 24 * time.Hour: 0} {
		verdict := Entry(command(), Facts{Check: &Check{At: now, Result: check.Result{CertificateExpiry: now.Add(left)}}})
		if verdict.State != health.OK || len(verdict.Notes) != notes {
			t.Errorf("%s left: got %+v", left, verdict)
		}
	}
}

func TestABridgeIsDeadOnlyUnderANodeKnownToFailIt(t *testing.T) {
	under := func(node, release string, latest bool) *Bridge {
		return &Bridge{Node: installed.Node{Version: node}, Release: installed.ParseVersion(release), Latest: latest}
	}
	for _, c := range []struct {
		bridge *Bridge
		want   string
		notes  int
	}{
		{under("v22.1.0", "", true), "ok", 0},
		{under("", "", true), "ok", 0},
		{under("v20.9.0", "", true), "ok", 1},
		{under("v18.20.0", "", true), "dead bridge-node", 0},
		{under("v18.20.0", "0.1.18", false), "ok", 0},
		{under("v18.20.0", "", false), "ok", 1},
		{under("v16.0.0", "0.1.18", false), "dead bridge-node", 0},
		{&Bridge{Node: installed.Node{Missing: true}}, "dead not-found add-to-path", 0},
		{&Bridge{RefusesURL: true}, "dead bridge-http", 0},
	} {
		verdict := Entry(command(), Facts{Check: &Check{Bridge: c.bridge}})
		if brief(verdict) != c.want || len(verdict.Notes) != c.notes {
			t.Errorf("%+v: got %+v, want %s with %d notes", c.bridge, verdict, c.want, c.notes)
		}
	}
}
