package signin

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"mcptray/internal/check"
)

func TestLoginGivesATokenThatListsTools(t *testing.T) {
	w := newWorld(t)
	w.url += "?key=secret-of-the-url"
	w.login()
	result := check.Run(t.Context(), w.target(map[string]string{"Authorization": "Bearer " + w.token("")}))
	if !result.Failure.IsZero() || len(result.Tools) != 3 {
		t.Errorf("got %d tools, failure %#v", len(result.Tools), result.Failure)
	}
	if w.lastPage != farewell {
		t.Errorf("the browser ended on %q", w.lastPage)
	}
	if strings.Contains(w.shown[0], "secret-") {
		t.Errorf("the URL's secret went to the issuer: %s", w.shown[0])
	}
	for path, text := range contents(t, w.stateDir) {
		if text != "" || strings.Contains(path, "secret-") {
			t.Errorf("%s holds %q", path, text)
		}
	}
	if connection, err := net.Dial("tcp", callbackOf(w.shown[0]).Host); err == nil {
		_ = connection.Close()
		t.Error("the callback's port is still open")
	}
}

func callbackOf(page string) *url.URL {
	parsed, _ := url.Parse(page)
	callback, _ := url.Parse(parsed.Query().Get("redirect_uri"))
	return callback
}

func TestLoginCopesWithEachKindOfServer(t *testing.T) {
	for name, arrange := range map[string]func(w *world){
		"metadata at the well-known path": func(w *world) {
			w.challenge = "Bearer"
			w.publish(resourcePath+"/mcp", w.url, w.issuer.URL)
		},
		"metadata at the root, for the whole origin": func(w *world) {
			w.challenge = `Bearer realm="unterminated`
			w.publish(resourcePath, w.origin, w.issuer.URL)
		},
		"resource with a trailing slash": func(w *world) { w.publish("/metadata", w.url+"/", w.issuer.URL) },
		"issuer with a trailing slash": func(w *world) {
			w.issuer.metadata.Issuer += "/"
			w.issuer.metadata.TokenEndpoint += "2" // so that guessed addresses fail
			w.issuer.routes["/token2"], w.issuer.routes["/token"] = w.issuer.token, nil
			w.publish("/metadata", w.url, w.issuer.URL+"/")
		},
		"OpenID issuer under a path": func(w *world) {
			w.issuer.metadata.Issuer += "/tenant"
			w.issuer.routes["/tenant/.well-known/openid-configuration"] = w.issuer.routes[metadataPath]
			w.publish("/metadata", w.url, w.issuer.URL+"/tenant")
		},
		"its own issuer, with no metadata at all": func(w *world) {
			w.url, w.issuer.resource = w.issuer.URL+"/mcp", w.issuer.URL+"/mcp"
			w.issuer.routes["/mcp"], w.issuer.routes[metadataPath] = refuse(http.StatusUnauthorized, "invalid_token"), nil
		},
		"client secret in a header": func(w *world) { w.issuer.method = "client_secret_basic" },
		"client secret in the form": func(w *world) { w.issuer.method = "client_secret_post" },
		"client id from the settings": func(w *world) {
			w.app.ClientID, w.issuer.clients["ours"], w.issuer.metadata.RegistrationEndpoint = "ours", client{}, ""
			w.issuer.metadata.TokenEndpointAuthMethodsSupported = []string{"client_secret_basic", "none"}
		},
		"names itself in the answer": func(w *world) {
			w.issuer.metadata.AuthorizationResponseIssParameterSupported = true
			w.issuer.redirect = func(back url.Values) { back.Set("iss", w.issuer.URL) }
		},
		"token endpoint moved within its origin": func(w *world) {
			w.issuer.routes["/token/"], w.issuer.routes["/token"] = w.issuer.token, moveTo("/token/")
		},
		"a stray visit to the callback": func(w *world) {
			w.browser = func(address string) {
				w.visit(callbackOf(address).String())
				w.visit(address)
			}
		},
		"token larger than a Windows credential": func(w *world) { w.issuer.padding = 3 * windowsCredentialBytes },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			arrange(w)
			w.login()
			w.token(w.token(""))
			w.expectRefreshes(1)
		})
	}
}

func moveTo(address string) http.HandlerFunc {
	return http.RedirectHandler(address, http.StatusTemporaryRedirect).ServeHTTP
}

func TestLoginAsksForTheRightScope(t *testing.T) {
	for want, arrange := range map[string]func(w *world){
		"read write":                func(*world) {},
		"read":                      func(w *world) { w.challenge += `, scope="read"` },
		"read write offline_access": func(w *world) { w.issuer.metadata.ScopesSupported = []string{"admin", "offline_access"} },
	} {
		w := newWorld(t)
		arrange(w)
		w.login()
		if got := w.issuer.consents[0].Get("scope"); got != want {
			t.Errorf("asked for %q, want %q", got, want)
		}
	}
}

func TestTheAddressShownIsPlainText(t *testing.T) {
	w := newWorld(t)
	w.issuer.metadata.AuthorizationEndpoint += "?a=b c\u009b\u202e"
	w.login()
	if want := w.issuer.URL + "/authorize?a=b%20c%C2%9B%E2%80%AE&"; !strings.HasPrefix(w.shown[0], want) {
		t.Errorf("shown %q, want it to start with %q", w.shown[0], want)
	}
}

func TestASecondLoginRegistersOnlyIfItMust(t *testing.T) {
	for name, test := range map[string]struct {
		between       func(w *world)
		registrations int
	}{
		"nothing has changed": {func(*world) {}, 1},
		"the grant was revoked": {func(w *world) {
			w.issuer.with(w.issuer.revoke)
			w.noToken("", "signed-out")
		}, 1},
		"the issuer forgot the client": {func(w *world) { w.issuer.with(func() { clear(w.issuer.clients) }) }, 2},
		"the scope has changed":        {func(w *world) { w.issuer.with(func() { w.challenge += `, scope="admin"` }) }, 2},
		"the port is taken": {func(w *world) {
			listener, err := net.Listen("tcp", callbackOf(w.shown[0]).Host)
			if err != nil {
				w.t.Fatal(err)
			}
			w.t.Cleanup(func() { _ = listener.Close() })
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.issuer.method, w.issuer.lifetime = "client_secret_basic", expiring
			w.issuer.metadata.TokenEndpointAuthMethodsSupported = []string{"client_secret_post", "client_secret_basic"}
			w.login()
			test.between(w)
			w.login()
			w.token("")
			if got := w.issuer.count("/register"); got != test.registrations {
				t.Errorf("%d registrations, want %d", got, test.registrations)
			}
		})
	}
}

func TestANewIssuerGetsNothingOfTheOldOnes(t *testing.T) {
	w := signedIn(t, expired)
	next := newIssuer(t)
	next.resource = w.url
	w.publish("/metadata", w.url, next.URL)

	w.token("")
	if len(next.requests) > 0 {
		t.Fatalf("a refresh followed the server's new metadata: %v", next.requests)
	}
	w.login()
	if got, want := fmt.Sprint(next.requests), "["+metadataPath+" /register /authorize /token]"; got != want {
		t.Errorf("the new issuer got %s, want %s", got, want)
	}
}
