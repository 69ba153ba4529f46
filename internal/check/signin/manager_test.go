package signin

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"

	"mcptray/internal/health"
)

func TestATokenIsForOneURL(t *testing.T) {
	w := signedIn(t, 3600)
	calls := w.secrets.state().calls
	secure := strings.Replace(w.url, "http:", "https:", 1)
	for _, other := range []string{w.url + "/", w.url + "?tenant=2", w.origin + "/other", w.issuer.URL + "/mcp", secure} {
		if token, missing := w.manager.Token(t.Context(), other, ""); token != "" || !missing.IsZero() {
			t.Errorf("%s got %q, %#v", other, token, missing)
		}
	}
	if w.secrets.state().calls != calls {
		t.Error("the keyring was asked about a server with no sign-in")
	}
}

func TestATokenIsRefreshedOnlyWhenItMustBe(t *testing.T) {
	for lifetime, want := range map[int]int{3600: 0, 0: 0, expiring: 1, expired: 1} {
		w := signedIn(t, lifetime)
		if first := w.token(""); w.token("") != first {
			t.Errorf("lifetime %d: the token changed again", lifetime)
		}
		w.expectRefreshes(want)
	}
}

func TestEachRotatedTokenIsSaved(t *testing.T) {
	for _, noRotation := range []bool{false, true} {
		w := newWorld(t)
		w.issuer.noRotation = noRotation
		w.login()
		first := w.token("")
		token := first
		for range 3 {
			w.manager = newTestManager(w.stateDir, w.secrets)
			token = w.token(token)
		}
		if w.token(first) != token {
			t.Error("a late report of an old token caused a refresh")
		}
		w.expectRefreshes(3)
	}
}

func TestARevokedGrantIsTriedOnce(t *testing.T) {
	for name, revoke := range map[string]func(*issuer){
		"grant":  (*issuer).revoke,
		"client": func(s *issuer) { clear(s.clients) },
	} {
		t.Run(name, func(t *testing.T) {
			w := signedIn(t, 3600)
			token := w.token("")
			w.issuer.with(func() { revoke(w.issuer) })
			w.noToken(token, health.CauseSignedOut)
			w.noToken("", health.CauseSignedOut)
			if got := w.issuer.count("/token"); got != 2 {
				t.Errorf("%d token requests, want the exchange and one refresh", got)
			}
			for _, item := range contents(t, w.secrets.dir) {
				if strings.Contains(item, "secret-") {
					t.Errorf("still stored: %s", item)
				}
			}
			w.login()
			w.token("")
		})
	}
}

func TestATokenThatCannotBeRefreshedServesUntilItEnds(t *testing.T) {
	w := newWorld(t)
	w.issuer.noRefresh, w.issuer.lifetime = true, expiring
	w.login()
	w.noToken(w.token(""), health.CauseSignedOut)
	w.issuer.with(func() { w.issuer.lifetime = expired })
	w.login()
	w.noToken("", health.CauseSignedOut)
}

func TestAFailingIssuerCostsNoToken(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	echo := func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.PostFormValue("refresh_token"), http.StatusBadGateway)
	}
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		cause   health.Cause
		says    string
	}{
		"hangs up":                  {hangUp, health.CauseIssuerDown, ""},
		"echoes the token":          {echo, health.CauseIssuerDown, "HTTP 502"},
		"blames the grant in a 503": {refuse(http.StatusServiceUnavailable, "invalid_grant"), health.CauseIssuerDown, "HTTP 503"},
		"limits the rate":           {refuse(http.StatusTooManyRequests, "too_many"), health.CauseIssuerDown, "HTTP 429"},
		"asks for patience":         {refuse(http.StatusBadRequest, "temporarily_unavailable"), health.CauseIssuerDown, "HTTP 400"},
		"is behind a firewall":      {answer(http.StatusForbidden, "<html>"), health.CauseIssuerDown, "HTTP 403"},
		"is a captive portal":       {answer(http.StatusOK, "<html>"), health.CauseIssuerDown, ""},
		"refuses in its own words":  {refuse(http.StatusBadRequest, "invalid_request"), health.CauseSignedOut, ""},
		"refuses in an OK":          {refuse(http.StatusOK, "bad_refresh_token"), health.CauseSignedOut, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := signedIn(t, expired)
			w.issuer.route("/token", test.handler)
			if got := w.noToken("", test.cause); !strings.Contains(got, test.says) {
				t.Errorf("says %q, want %q", got, test.says)
			}
			w.issuer.route("/token", w.issuer.token)
			w.token("")
		})
	}
}

func TestATokenNearItsEndServesWhileTheIssuerIsDown(t *testing.T) {
	w := signedIn(t, expiring)
	w.issuer.Close()
	w.noToken(w.token(""), health.CauseIssuerDown)
}

func TestQuittingDuringARefreshLosesNoToken(t *testing.T) {
	w := signedIn(t, expired)
	ctx, quit := context.WithCancel(t.Context())
	w.issuer.route("/token", func(rw http.ResponseWriter, r *http.Request) {
		quit()
		w.issuer.token(rw, r)
	})
	_, _ = w.manager.Token(ctx, w.url, "") // only what it stores matters
	if _, missing := w.manager.Token(ctx, w.url, ""); missing.Cause != health.CauseCancelled {
		t.Errorf("after quitting: %#v", missing)
	}
	w.manager = newTestManager(w.stateDir, w.secrets)
	w.token("")
	w.expectRefreshes(1)
}

func TestARotationThatTheKeyringMissedIsSavedLater(t *testing.T) {
	for name, trouble := range map[string]func(*keyringState){
		"write fails":      func(s *keyringState) { s.failSet = always },
		"locked meanwhile": func(s *keyringState) { s.shut = true },
	} {
		t.Run(name, func(t *testing.T) {
			w := signedIn(t, expired)
			w.issuer.route("/token", func(rw http.ResponseWriter, r *http.Request) {
				w.secrets.change(trouble)
				w.issuer.token(rw, r)
			})
			token := w.token("")
			w.secrets.change(func(s *keyringState) { s.failSet, s.shut = nil, false })
			w.token("")
			w.manager = newTestManager(w.stateDir, w.secrets)
			if w.token("") != token || w.secrets.state().prompts != 0 {
				t.Errorf("the token was replaced, or %d prompts", w.secrets.state().prompts)
			}
			w.expectRefreshes(1)
		})
	}
}

func TestALockedKeyringPromptsOnlyOnRequest(t *testing.T) {
	w := signedIn(t, expired)
	w.secrets.change(func(s *keyringState) { s.shut = true })
	w.noToken("", health.CauseKeyringLocked)
	if had, err := w.manager.Logout(t.Context(), w.origin+"/other"); had || err != nil || w.secrets.state().prompts != 0 {
		t.Fatalf("logout gave %v, %v; %d prompts", had, err, w.secrets.state().prompts)
	}
	w.login()
	w.token("")
	if got := w.secrets.state().prompts; got != 1 {
		t.Errorf("%d prompts, want 1", got)
	}
}

func TestAnOpenPromptHoldsUpNoCheckAndCanBeInterrupted(t *testing.T) {
	w := signedIn(t, 3600)
	prompting := make(chan struct{})
	defer close(prompting)
	w.secrets.change(func(s *keyringState) { s.shut, s.dismisses, s.prompting = true, true, prompting })
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan error, 1)
	go func() {
		_, err := w.manager.Logout(ctx, w.url)
		done <- err
	}()
	<-prompting
	w.noToken("", health.CauseKeyringLocked)
	interrupt()
	wantCause(t, <-done, health.CauseCancelled)
}

func TestAKeyringThatHasGoneIsNamed(t *testing.T) {
	w := signedIn(t, 3600)
	w.secrets.change(func(s *keyringState) { s.absent = true })
	w.noToken("", health.CauseNoKeyring)
	_, err := w.manager.Logout(t.Context(), w.url)
	wantCause(t, err, health.CauseNoKeyring)
	w.secrets.change(func(s *keyringState) { s.absent = false })
	w.token("")
}

func TestLogoutLeavesNothing(t *testing.T) {
	for name, before := range map[string]func(w *world, v grantStore) error{
		"as stored":              func(*world, grantStore) error { return nil },
		"head damaged":           func(w *world, v grantStore) error { return w.secrets.set(v.account, "{") },
		"head deleted":           func(w *world, v grantStore) error { return w.secrets.delete(v.account) },
		"piece left by a crash":  func(w *world, v grantStore) error { return w.secrets.set(v.piece(0, 3), "secret-1") },
		"state folder was wiped": func(w *world, _ grantStore) error { return os.RemoveAll(w.manager.dir) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.issuer.padding = 2 * pieceBytes
			w.login()
			if err := before(w, w.manager.grantStore(w.url)); err != nil {
				t.Fatal(err)
			}
			for _, want := range []bool{true, false} {
				if had, err := w.manager.Logout(t.Context(), w.url); had != want || err != nil {
					t.Errorf("logout gave %v, %v; want %v", had, err, want)
				}
				w.expectNothingStored()
			}
			w.noToken("", "")
		})
	}
}
