package signin

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"mcptray/internal/health"
)

const (
	tenantA = "7d3f1c52-9a41-4b6e-8c20-5e9b0a1d2f34"
	tenantB = "00000000-9a41-4b6e-8c20-5e9b0a1d2f34"
)

func both(first, second func(*world)) func(*world) {
	return func(w *world) {
		first(w)
		second(w)
	}
}

func ownApp(w *world) { w.app.ClientID, w.issuer.clients["ours"] = "ours", client{} }

// entra has the server name one tenant, and the metadata another. It registers clients, to show that we never ask it to.
func entra(named, answered, resource string) func(*world) {
	return func(w *world) {
		w.publish("/metadata", strings.ReplaceAll(resource, "URL", w.url), w.issuer.URL+"/"+named+"/v2.0")
		w.issuer.resource, w.issuer.metadata.Issuer = "", w.issuer.URL+"/"+answered+"/v2.0"
		w.issuer.routes["/"+named+"/v2.0/.well-known/openid-configuration"] = w.issuer.routes[metadataPath]
	}
}

func answeringAs(tenant string) func(*world) {
	return func(w *world) { returning("iss=" + w.issuer.URL + "/" + tenant + "/v2.0")(w) }
}

func unsaidPKCE(w *world) { w.issuer.metadata.CodeChallengeMethodsSupported = nil }

func page(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func openIDBehind(first http.HandlerFunc) func(*world) {
	return func(w *world) {
		w.issuer.routes["/.well-known/openid-configuration"], w.issuer.routes[metadataPath] = w.issuer.routes[metadataPath], first
		w.issuer.metadata.TokenEndpoint += "2" // so that guessed addresses fail
		w.issuer.routes["/token2"], w.issuer.routes["/token"] = w.issuer.token, nil
	}
}

func TestEachExceptionLetsAnOwnAppSignIn(t *testing.T) {
	for name, arrange := range map[string]func(*world){
		"PKCE is not advertised":  unsaidPKCE,
		"one tenant":              entra(tenantA, tenantA, "api://app"),
		"one tenant, by its name": entra("shop.example", tenantA, "URL"),
		"personal accounts":       entra("consumers", tenantA, "URL"),
		"any tenant":              both(entra("common", anyTenant, "api://app"), answeringAs(tenantA)),
		"any organization":        entra("organizations", anyTenant, "URL"),
		"a web page":              openIDBehind(page("text/html; charset=utf-8", "Loading…")),
		"a web page with a BOM":   openIDBehind(page("text/plain", "\ufeff<html>")),
		"a mislabelled web page":  openIDBehind(page("application/json", "\n<!doctype html>")),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			both(ownApp, arrange)(w)
			w.login()
			w.token(w.token(""))
			w.expectRefreshes(1)
			if consent := w.issuer.consents[0]; consent.Has("resource") != (w.issuer.resource != "") {
				t.Errorf("asked with %v", consent)
			}
		})
	}
}

func TestNoExceptionIsMadeWithoutAnOwnApp(t *testing.T) {
	for name, test := range map[string]failure{
		"PKCE is not advertised": {unsaidPKCE, health.CauseUnsaidPKCE, "http://127.0.0.1/callback"},
		"any tenant":             {entra("common", anyTenant, "URL"), health.CauseNoClient, "http://127.0.0.1/callback"},
		"an app URI":             {entra(tenantA, tenantA, "api://app"), health.CauseNoClient, "http://127.0.0.1/callback"},
	} {
		t.Run(name, func(t *testing.T) {
			if w := test.run(t); len(w.shown) > 0 || w.issuer.count("/register") > 0 {
				t.Errorf("shown %q after %v", w.shown, w.issuer.requests)
			}
		})
	}
}

func TestAnOwnAppKeepsEveryOtherCheck(t *testing.T) {
	common := entra("common", anyTenant, "api://app")
	onlyPlain := func(w *world) { w.issuer.metadata.CodeChallengeMethodsSupported = []string{"plain"} }
	otherOrigin := func(w *world) { w.issuer.metadata.Issuer = w.origin + "/" + anyTenant + "/v2.0" }
	answerFromOtherOrigin := func(w *world) { returning("iss=" + w.origin + "/" + tenantA + "/v2.0")(w) }
	for name, test := range map[string]failure{
		"only plain PKCE":            {onlyPlain, health.CauseNoPKCE, ""},
		"another tenant":             {entra(tenantA, tenantB, "URL"), health.CauseWrongIssuer, tenantB},
		"any tenant for one":         {entra(tenantA, anyTenant, "URL"), health.CauseWrongIssuer, anyTenant},
		"one tenant for any":         {entra("common", tenantA, "URL"), health.CauseWrongIssuer, tenantA},
		"a tenant on another origin": {both(common, otherOrigin), health.CauseWrongIssuer, ""},
		"an issuer without its path": {both(common, func(w *world) { w.issuer.metadata.Issuer = w.issuer.URL }), health.CauseWrongIssuer, ""},
		"answer of another tenant":   {both(entra(tenantA, tenantA, "URL"), answeringAs(tenantB)), health.CauseWrongIssuer, ""},
		"answer of no tenant":        {both(common, answeringAs("other")), health.CauseWrongIssuer, ""},
		"answer from another origin": {both(common, answerFromOtherOrigin), health.CauseWrongIssuer, ""},
		"wrong state":                {both(common, returning("state=other")), health.CauseLoginState, ""},
		"Entra, another server":      {entra(tenantA, tenantA, "URL/other"), health.CauseLoginResource, "/other"},
		"an app URI, but no Entra":   {resourceAt(func(*world) string { return "api://app" }), health.CauseLoginResource, "api://app"},
		"garbled metadata":           {openIDBehind(page("application/json", "{")), health.CauseLoginFailed, "metadata"},
	} {
		t.Run(name, func(t *testing.T) {
			test.arrange = both(ownApp, test.arrange)
			if got := test.run(t).issuer.count("/token"); got != 0 {
				t.Errorf("%d token requests", got)
			}
		})
	}
}

func TestAnEndpointIsNoBareAddressInAPrivateNetwork(t *testing.T) {
	for host, want := range map[string]bool{
		"issuer.example": true, "127.0.0.1": true, "[::1]": true, "203.0.113.7": true,
		"10.0.0.1": false, "[::ffff:10.0.0.1]": false, "[fd00::1]": false, "[fe80::1]": false, "100.64.0.1": false, "0.0.0.0": false,
	} {
		if isEndpoint("https://"+host+"/token") != want {
			t.Errorf("%s passes: %v", host, !want)
		}
	}
}

func TestOnlyGoogleIsAskedForOfflineAccess(t *testing.T) {
	for issuer, want := range map[string]bool{"https://accounts.google.com/": true, "https://issuer.example": false} {
		address := new(oauth2.Config).AuthCodeURL("", offlineOptions(issuer)...)
		if got := strings.Contains(address, "access_type=offline") && strings.Contains(address, "prompt=consent"); got != want {
			t.Errorf("%s is asked with %s", issuer, address)
		}
	}
}

func TestOnlyAPlainRefusalClosesASignIn(t *testing.T) {
	for body, closed := range map[string]bool{"Forbidden": true, `{"error":"access_denied"}`: false, "<h1>Blocked</h1>": false, "": false} {
		w := newWorld(t)
		w.issuer.route("/register", answer(http.StatusForbidden, body))
		wantCause(t, w.tryLogin(t.Context()), map[bool]health.Cause{true: health.CauseSignInClosed, false: health.CauseNoClient}[closed])
		if w.manager.IsClosed(w.url) != closed {
			t.Errorf("after %q, closed is %v", body, !closed)
		}
		if _, err := w.manager.Logout(t.Context(), w.url); err != nil || w.manager.IsClosed(w.url) {
			t.Errorf("still closed after logout, which gave %v", err)
		}
	}
}

func TestStepUpKeepsTheOldScopes(t *testing.T) {
	for want, own := range map[string][]string{"read write admin": nil, "chat admin": {"chat"}} {
		w := newWorld(t)
		w.app.Scopes = own
		w.login()
		w.issuer.with(func() {
			w.pages["/mcp"] = func(out http.ResponseWriter, r *http.Request) {
				challenge, status := w.challenge, http.StatusUnauthorized
				if r.Header.Get("Authorization") != "" {
					challenge, status = `Bearer error="insufficient_scope", scope="admin"`, http.StatusForbidden
				}
				out.Header().Set("WWW-Authenticate", challenge)
				out.WriteHeader(status)
			}
		})
		w.login()
		if got := w.issuer.consents[1].Get("scope"); got != want {
			t.Errorf("asked for %q, want %q", got, want)
		}
	}
}

func TestAnOfferIsReadOnceAndOnlyForItsOwnServer(t *testing.T) {
	s := newIssuer(t)
	s.route(resourcePath, answer(http.StatusOK, fmt.Sprintf(`{"resource":"%s/a","authorization_servers":[%[1]q]}`, s.URL)))
	s.route(resourcePath+"/b", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/event-stream") })
	manager := NewManager(t.TempDir())
	for range 3 {
		if !manager.offersSignIn(t.Context(), s.URL+"/a?key=secret-1", userWait) || manager.offersSignIn(t.Context(), s.URL+"/b", userWait) {
			t.Fatal("want an offer for /a alone")
		}
	}
	if len(s.requests) != 3 {
		t.Errorf("requests: %v", s.requests)
	}
}
