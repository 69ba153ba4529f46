package signin

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/status"
)

type failure struct {
	arrange func(w *world)
	cause   check.Cause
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
		"server is down":    {func(w *world) { w.server.Stop() }, check.CauseRefused, ""},
		"server is open":    {func(w *world) { w.server.SetHook(nil) }, status.CauseNoLoginNeeded, ""},
		"no keyring":        {func(w *world) { w.ring.absent = true }, status.CauseNoKeyring, "no Secret Service"},
		"unlocking refused": {func(w *world) { w.ring.shut, w.ring.dismisses = true, true }, status.CauseKeyringLocked, ""},

		"resource on another origin": {resourceAt(func(w *world) string { return w.issuer.URL + "/mcp" }), status.CauseLoginResource, "/mcp"},
		"resource at another path":   {resourceAt(func(w *world) string { return w.origin + "/mc" }), status.CauseLoginResource, "/mc"},
		"resource below the URL":     {resourceAt(func(w *world) string { return w.url + "/admin" }), status.CauseLoginResource, "/mcp/admin"},
		"named metadata is broken": {
			func(w *world) { w.pages["/metadata"] = answer(http.StatusBadGateway, "") }, status.CauseLoginFailed, "no usable resource metadata"},

		"metadata of another issuer": {func(w *world) { w.issuer.metadata.Issuer = w.origin }, CauseWrongIssuer, "http://127.0.0.1:"},
		"issuer is failing":          {routed(metadataPath, answer(http.StatusBadGateway, "")), status.CauseLoginFailed, "502"},
		"no PKCE":                    {func(w *world) { w.issuer.metadata.CodeChallengeMethodsSupported = nil }, status.CauseLoginFailed, "PKCE"},
		"only plain PKCE": {
			func(w *world) { w.issuer.metadata.CodeChallengeMethodsSupported = []string{"plain"} }, status.CauseLoginFailed, "S256"},
		"no token endpoint": {func(w *world) { w.issuer.metadata.TokenEndpoint = "" }, status.CauseLoginFailed, "token_endpoint"},

		"page is a script":        {pageAt("javascript:void(0)"), CauseUnsafePage, ""},
		"page is a file":          {pageAt("file://localhost/page.html"), CauseUnsafePage, ""},
		"page starts a program":   {pageAt("someapp://127.0.0.1/run"), CauseUnsafePage, ""},
		"page has no host":        {pageAt("https:page"), CauseUnsafePage, ""},
		"page is missing":         {pageAt(""), CauseUnsafePage, ""},
		"issuer is not a website": {func(w *world) { w.publish("/metadata", w.url, "file://localhost/issuer") }, CauseUnsafePage, ""},

		"no registration":        {func(w *world) { w.issuer.metadata.RegistrationEndpoint = "" }, CauseNoClient, ""},
		"registration refused":   {routed("/register", refuse(http.StatusBadRequest, "invalid_redirect_uri")), CauseNoClient, "invalid_redirect_uri"},
		"registration forbidden": {routed("/register", answer(http.StatusForbidden, "secret-page")), CauseNoClient, "403"},
		"registration garbled": {
			routed("/register", answer(http.StatusCreated, `{"client_id":1,"client_secret":"secret-1"}`)), CauseNoClient, "decode"},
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
		"wrong state":                {returning("state=other"), status.CauseLoginState, ""},
		"no state":                   {returning("state="), status.CauseLoginState, ""},
		"denial of another sign-in":  {returning("code=&state=other&error=access_denied"), status.CauseLoginState, ""},
		"denied":                     {returning("code=&error=access_denied&error_description=not+today"), status.CauseLoginDenied, "not today"},
		"denied, with no state":      {returning("code=&state=&error=access_denied"), status.CauseLoginDenied, ""},
		"an error that is no denial": {returning("code=&error=invalid_scope"), status.CauseLoginFailed, "invalid_scope"},
		"from another issuer":        {returning("iss=http://127.0.0.1/other"), CauseWrongIssuer, "http://127.0.0.1:"},
		"lacks the promised iss": {
			func(w *world) { w.issuer.metadata.AuthorizationResponseIssParameterSupported = true }, CauseWrongIssuer, ""},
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
		"code refused":         {returning("code=made-up"), status.CauseLoginFailed, "invalid_grant"},
		"code echoed":          {routed("/token", echo), status.CauseLoginFailed, "500"},
		"no token in an OK":    {routed("/token", answer(http.StatusOK, `{"refresh_token":"secret-1"}`)), status.CauseLoginFailed, "access_token"},
		"token over the limit": {func(w *world) { w.issuer.padding = mostPieces * pieceBytes }, CauseKeyringFailed, "limit of 96000 bytes"},
		"keyring takes none":   {func(w *world) { w.ring.failSet = always }, CauseKeyringFailed, "disk full"},
		"keyring takes a part": {func(w *world) {
			w.issuer.padding, w.ring.failSet = 3*pieceBytes, func(name string) bool { return strings.HasSuffix(name, "/2") }
		}, CauseKeyringFailed, "disk full"},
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
	w.ring.failSet = func(string) bool { return os.Remove(w.keeper.MarksDir()) != nil }
	wantCause(t, w.tryLogin(t.Context()), CauseKeyringFailed)
	w.expectNothingStored()
}

func TestAnAbandonedLoginStoresNothing(t *testing.T) {
	w := newWorld(t)
	ctx, leave := context.WithCancel(t.Context())
	w.browser = func(string) { leave() }
	wantCause(t, w.tryLogin(ctx), status.CauseLoginAbandoned)
	w.expectNothingStored()
}

func TestAFailedLoginKeepsTheEarlierOne(t *testing.T) {
	w := signedIn(t, 3600)
	before := w.token("")
	w.issuer.with(func() { returning("code=&error=access_denied")(w) })
	wantCause(t, w.tryLogin(t.Context()), status.CauseLoginDenied)
	if w.token("") != before {
		t.Error("the token has changed")
	}
	w.token(before)
}

func TestCredentialsFollowNoRedirectToAnotherOrigin(t *testing.T) {
	w, other := signedIn(t, expired), newIssuer(t)
	w.issuer.route("/token", moveTo(other.URL+"/token"))
	w.noToken("", status.CauseIssuerDown)
	wantCause(t, w.tryLogin(t.Context()), status.CauseLoginFailed)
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
