package signin

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func confidentialApp(w *world) {
	w.app = spec.App{ClientID: "ours", ClientSecret: "secret-of-the-app"}
	w.issuer.clients["ours"] = client{secret: w.app.ClientSecret}
	w.issuer.metadata.TokenEndpointAuthMethodsSupported = []string{"client_secret_post"}
}

func TestAStoredSecretGoesOnlyToItsAppAndItsIssuer(t *testing.T) {
	w := newWorld(t)
	confidentialApp(w)
	w.login()
	w.app.ClientSecret, w.app.UnsetSecret = "", "APP_SECRET"
	w.login()

	w.app.ClientID = "another"
	wantCause(t, w.tryLogin(t.Context()), health.CauseNoSecret)

	next := newIssuer(t)
	w.publish("/metadata", w.url, next.URL)
	w.app = spec.App{ClientID: "ours", ClientSecret: "secret-of-the-app"}
	wantCause(t, w.tryLogin(t.Context()), health.CauseIssuerChanged)
	if len(next.requests) != 1 {
		t.Errorf("the new issuer got %v", next.requests)
	}
}

func TestASecretIsAskedForOnlyWhereItMayBeNeeded(t *testing.T) {
	noSecret := func(w *world) { w.app.ClientSecret = "" }
	takesPublic := func(w *world) { w.issuer.metadata.TokenEndpointAuthMethodsSupported = []string{"none"} }
	listsNoMethods := func(w *world) { w.issuer.metadata.TokenEndpointAuthMethodsSupported = nil }
	for name, test := range map[string]struct {
		arrange func(*world)
		asked   bool
	}{
		"it is given":               {func(*world) {}, false},
		"the issuer wants one":      {noSecret, true},
		"the issuer does not say":   {both(noSecret, listsNoMethods), true},
		"it is stored":              {both((*world).login, noSecret), false},
		"the issuer does without":   {both(noSecret, takesPublic), false},
		"its variable is not set":   {both(both(noSecret, takesPublic), func(w *world) { w.app.UnsetSecret = "X" }), true},
		"the id is a document":      {func(w *world) { w.app = spec.App{ClientID: "https://me.example/client.json"} }, false},
		"mcptray registers instead": {func(w *world) { w.app = spec.App{} }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			both(confidentialApp, test.arrange)(w)
			ctx, leave := context.WithCancel(t.Context())
			defer leave()
			asked := false
			ask := func(context.Context, string, string) (string, error) {
				asked = true
				return "typed", nil
			}
			_ = w.manager.Login(ctx, Login{Target: w.target(nil), App: w.app, AskSecret: ask, Show: func(string) { leave() }})
			if asked != test.asked || ctx.Err() == nil {
				t.Errorf("asked: %v; reached the browser: %v", asked, ctx.Err() != nil)
			}
		})
	}
}

func TestARefusedAppIsToldWhatToChange(t *testing.T) {
	google := answer(http.StatusBadRequest, `{"error":"invalid_request","error_description":"client_secret is missing."}`)
	for name, test := range map[string]failure{
		"wrong secret":    {func(w *world) { w.app.ClientSecret = "secret-typo" }, health.CauseAppRefused, "ours"},
		"in Slack's way":  {routed("/token", refuse(http.StatusOK, "bad_client_secret")), health.CauseAppRefused, "bad_client_secret"},
		"in Google's way": {routed("/token", google), health.CauseAppRefused, "ours"},
		"wrong redirect":  {returning("code=&error=redirect_uri_mismatch"), health.CauseLoginRedirect, "http://127.0.0.1/callback"},
		"wrong scope":     {returning("code=&error=invalid_scope"), health.CauseLoginScope, "read write"},
	} {
		t.Run(name, func(t *testing.T) {
			test.arrange = both(confidentialApp, test.arrange)
			test.run(t)
		})
	}
}

func TestLocalhostIsNotSharedWithAnotherProgram(t *testing.T) {
	other, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6 loopback:", err)
	}
	at := spec.Callback{Host: "localhost", Port: portOf(other), Path: "/back"}
	_, err = listenForCallback(at, "", farewell)
	wantCause(t, err, health.CauseCallbackPort)
	_ = other.Close()

	callback, err := listenForCallback(at, "", farewell)
	if err != nil {
		t.Fatal(err)
	}
	defer callback.close()
	w := &world{t: t}
	for _, host := range []string{"127.0.0.1", "::1"} {
		if w.visit("http://" + net.JoinHostPort(host, strconv.Itoa(at.Port)) + "/back?code=1"); w.lastPage != farewell {
			t.Errorf("%s answers %q", host, w.lastPage)
		}
	}
}
