package signin

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"mcptray/internal/health"
)

type failure struct {
	arrange func(w *world)
	cause   health.Cause
	says    string // part of the subject or text
}

func (f failure) run(t *testing.T) *world {
	w := newWorld(t)
	f.arrange(w)
	err := w.tryLogin(t.Context())
	wantCause(t, err, f.cause)
	said := err.Error()
	if !strings.Contains(said, f.says) || strings.Contains(said, "secret-") {
		t.Errorf("says %q; want %q and no secret", said, f.says)
	}
	w.expectNothingStored()
	return w
}

func pageAt(address string) func(*world) {
	return func(w *world) { w.issuer.metadata.AuthorizationEndpoint = address }
}

func routed(path string, handler http.HandlerFunc) func(*world) {
	return func(w *world) { w.issuer.route(path, handler) }
}

func resourceAt(address func(w *world) string) func(*world) {
	return func(w *world) { w.publish("/metadata", address(w), w.issuer.URL) }
}

func TestLoginFailsBeforeAnyPageIsShown(t *testing.T) {
	for name, test := range map[string]failure{
		"server is down":    {func(w *world) { w.server.Stop() }, health.CauseRefused, ""},
		"server is open":    {func(w *world) { w.server.SetHook(nil) }, health.CauseNoLoginNeeded, ""},
		"no keyring":        {func(w *world) { w.secrets.absent = true }, health.CauseNoKeyring, "no Secret Service"},
		"unlocking refused": {func(w *world) { w.secrets.shut, w.secrets.dismisses = true, true }, health.CauseKeyringLocked, ""},

		"resource on another origin": {resourceAt(func(w *world) string { return w.issuer.URL + "/mcp" }), health.CauseLoginResource, "/mcp"},
		"resource at another path":   {resourceAt(func(w *world) string { return w.origin + "/mc" }), health.CauseLoginResource, "/mc"},
		"resource below the URL":     {resourceAt(func(w *world) string { return w.url + "/admin" }), health.CauseLoginResource, "/mcp/admin"},
		"named metadata is broken": {
			func(w *world) { w.pages["/metadata"] = answer(http.StatusBadGateway, "") }, health.CauseLoginFailed, "no usable resource metadata"},

		"metadata of another issuer": {func(w *world) { w.issuer.metadata.Issuer = w.origin }, health.CauseWrongIssuer, "http://127.0.0.1:"},
		"issuer is failing":          {routed(metadataPath, answer(http.StatusBadGateway, "")), health.CauseLoginFailed, "502"},
		"no PKCE":                    {unsaidPKCE, health.CauseUnsaidPKCE, "/callback"},
		"only plain PKCE": {
			func(w *world) { w.issuer.metadata.CodeChallengeMethodsSupported = []string{"plain"} }, health.CauseNoPKCE, ""},
		"no token endpoint": {func(w *world) { w.issuer.metadata.TokenEndpoint = "" }, health.CauseLoginFailed, "token_endpoint"},

		"page is a script":        {pageAt("javascript:void(0)"), health.CauseUnsafePage, ""},
		"page is a file":          {pageAt("file://localhost/page.html"), health.CauseUnsafePage, ""},
		"page starts a program":   {pageAt("someapp://127.0.0.1/run"), health.CauseUnsafePage, ""},
		"page has no host":        {pageAt("https:page"), health.CauseUnsafePage, ""},
		"page is missing":         {pageAt(""), health.CauseUnsafePage, ""},
		"issuer is not a website": {func(w *world) { w.publish("/metadata", w.url, "file://localhost/issuer") }, health.CauseUnsafePage, ""},

		"no registration": {func(w *world) { w.issuer.metadata.RegistrationEndpoint = "" }, health.CauseNoClient, ""},
		"registration refused": {
			routed("/register", refuse(http.StatusBadRequest, "invalid_redirect_uri")), health.CauseNoClient, "invalid_redirect_uri"},
		"registration forbidden": {routed("/register", answer(http.StatusForbidden, "<p>secret-page")), health.CauseNoClient, "403"},
		"registration garbled": {
			routed("/register", answer(http.StatusCreated, `{"client_id":1,"client_secret":"secret-1"}`)), health.CauseNoClient, "decode"},
	} {
		t.Run(name, func(t *testing.T) {
			if w := test.run(t); len(w.shown) > 0 {
				t.Errorf("shown %q", w.shown)
			}
		})
	}
}

// returning replaces parameters of the browser's answer; an empty one is removed.
func returning(query string) func(*world) {
	changes, _ := url.ParseQuery(query)
	return func(w *world) {
		w.issuer.redirect = func(back url.Values) {
			for name := range changes {
				if back.Del(name); changes.Get(name) != "" {
					back.Set(name, changes.Get(name))
				}
			}
		}
	}
}

func TestABadAnswerIsNeverExchanged(t *testing.T) {
	for name, test := range map[string]failure{
		"wrong state":                {returning("state=other"), health.CauseLoginState, ""},
		"no state":                   {returning("state="), health.CauseLoginState, ""},
		"denial of another sign-in":  {returning("code=&state=other&error=access_denied"), health.CauseLoginState, ""},
		"denied":                     {returning("code=&error=access_denied&error_description=not+today"), health.CauseLoginDenied, "not today"},
		"denied, with no state":      {returning("code=&state=&error=access_denied"), health.CauseLoginDenied, ""},
		"an error that is no denial": {returning("code=&error=server_error"), health.CauseLoginFailed, "server_error"},
		"from another issuer":        {returning("iss=http://127.0.0.1/other"), health.CauseWrongIssuer, "http://127.0.0.1:"},
		"lacks the promised iss": {
			func(w *world) { w.issuer.metadata.AuthorizationResponseIssParameterSupported = true }, health.CauseWrongIssuer, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := test.run(t).issuer.count("/token"); got != 0 {
				t.Errorf("%d token requests", got)
			}
		})
	}
}

func TestLoginFailsAfterConsent(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.PostFormValue("code"), http.StatusInternalServerError)
	}
	for name, test := range map[string]failure{
		"code refused": {returning("code=made-up"), health.CauseLoginFailed, "invalid_grant"},
		"code echoed":  {routed("/token", echo), health.CauseLoginFailed, "500"},
		"no token in an OK": {
			routed("/token", answer(http.StatusOK, `{"refresh_token":"secret-1"}`)), health.CauseLoginFailed, "access_token"},
		"token over the limit": {
			func(w *world) { w.issuer.padding = maxPieces * pieceBytes }, health.CauseKeyringFailed, "limit of 96000 bytes"},
		"keyring takes none": {func(w *world) { w.secrets.failSet = always }, health.CauseKeyringFailed, "disk full"},
		"keyring takes a part": {func(w *world) {
			w.issuer.padding, w.secrets.failSet = 3*pieceBytes, func(name string) bool { return strings.HasSuffix(name, "/2") }
		}, health.CauseKeyringFailed, "disk full"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := test.run(t).issuer.count("/token"); got != 1 {
				t.Errorf("%d token requests, want 1", got)
			}
		})
	}
}

func TestATokenThatCannotBeMarkedIsNotKept(t *testing.T) {
	w := newWorld(t)
	w.secrets.failSet = func(string) bool { return os.Remove(w.manager.MarksDir()) != nil }
	wantCause(t, w.tryLogin(t.Context()), health.CauseKeyringFailed)
	w.expectNothingStored()
}

func TestAnAbandonedLoginStoresNothing(t *testing.T) {
	w := newWorld(t)
	ctx, leave := context.WithCancel(t.Context())
	w.browser = func(string) { leave() }
	wantCause(t, w.tryLogin(ctx), health.CauseLoginAbandoned)
	w.expectNothingStored()
}

func TestAFailedLoginKeepsTheEarlierOne(t *testing.T) {
	w := signedIn(t, 3600)
	before := w.token("")
	w.issuer.with(func() { returning("code=&error=access_denied")(w) })
	wantCause(t, w.tryLogin(t.Context()), health.CauseLoginDenied)
	if w.token("") != before {
		t.Error("the token has changed")
	}
	w.token(before)
}

func TestCredentialsFollowNoRedirectToAnotherOrigin(t *testing.T) {
	w, other := signedIn(t, expired), newIssuer(t)
	w.issuer.route("/token", moveTo(other.URL+"/token"))
	w.noToken("", health.CauseIssuerDown)
	wantCause(t, w.tryLogin(t.Context()), health.CauseLoginFailed)
	if len(other.requests) > 0 {
		t.Errorf("the other origin got %v", other.requests)
	}
}

func TestOnlyHTTPSAndLoopbackHTTPAreSecure(t *testing.T) {
	for address, want := range map[string]bool{
		"https://issuer.example/a": true, "http://localhost:1/a": true, "http://[::1]/a": true,
		"http://issuer.example/a": false, "http://localhost.example/a": false, "ftp://localhost/a": false, "https:///a": false,
	} {
		if isSecure(address) != want {
			t.Errorf("isSecure(%q) is %v", address, !want)
		}
	}
}
