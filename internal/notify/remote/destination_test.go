package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

func one(kind settings.AlertKind, words ...string) *Destination {
	return All(settings.Settings{Language: "en", Alerts: []settings.Alert{{Kind: kind, Words: words}}})[0]
}

func serve(t *testing.T, handler http.HandlerFunc) (address string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func failureOf(t *testing.T, d *Destination) health.Reason {
	t.Helper()
	reason, failed := errors.AsType[health.Reason](d.Deliver(t.Context(), nil))
	if !failed {
		t.Fatal("it was delivered")
	}
	return reason
}

func TestAWebhookIsNotFollowedElsewhere(t *testing.T) {
	elsewhere := hooktest.New(t)
	address := serve(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	if reason := failureOf(t, one(settings.AlertWebhook, "http://"+address)); reason.Text != "HTTP 307" || len(elsewhere.Bodies()) > 0 {
		t.Errorf("%+v, and %q was sent on", reason, elsewhere.Bodies())
	}
}

func TestAServiceThatQuotesItsAddressGivesNoPieceAway(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		_, password, _ := r.BasicAuth()
		_, _ = w.Write([]byte(`{"code": 403, "error": ` + mcptest.Quote("forbidden: "+r.Host+r.RequestURI+" with "+password) + "}"))
	})
	t.Setenv("TOPIC", "s3cret-topic")
	for _, url := range []string{
		"ntfy://me:s3cret%2Fword@" + address + "/${TOPIC}?scheme=http",
		"generic+http://" + address + "/s3cret-path?token=s3cret-token",
		"gotify://" + address + "/As3cret-token12?disabletls=yes",
	} {
		reason := failureOf(t, one(settings.AlertService, url))
		if reason.Cause != health.CauseUndelivered || strings.Contains(reason.Text, "s3cret") || strings.Contains(reason.Text, "127.0") {
			t.Errorf("%s: %+v", url, reason)
		}
	}
}

func TestAHungServiceIsLeftWhenTheMonitorEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	left := make(chan struct{})
	address := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
		close(left)
	})
	if err := one(settings.AlertService, "generic+http://"+address).Deliver(ctx, nil); err == nil || ctx.Err() == nil {
		t.Fatalf("it ended with %v", err)
	}
	<-left
}

func TestCommonFailuresAreToldInTheUsersLanguage(t *testing.T) {
	plain := serve(t, http.NotFound)
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		kind       settings.AlertKind
		word, want string
	}{
		{settings.AlertWebhook, gone.URL, "соединение отклонено"},
		{settings.AlertService, "ntfy://" + gone.Listener.Addr().String() + "/topic?scheme=http", "соединение отклонено"},
		{settings.AlertWebhook, "https://" + plain, "без TLS"},
		{settings.AlertService, "ntfy://" + plain + "/topic", "без TLS"},
		{settings.AlertCommand, "page-me --urgent", "списком"},
	} {
		d := one(c.kind, c.word)
		d.language = "ru"
		if reason := failureOf(t, d); !strings.Contains(reason.Text, c.want) {
			t.Errorf("%s: %+v", c.word, reason)
		}
	}
}

func TestAMessageIsNotHeadedByTheLibrarysName(t *testing.T) {
	for query, want := range map[string]string{"": `"mcptray"`, "&title=mine": `"mine"`} {
		hook := hooktest.New(t)
		address := strings.Replace(hook.URL, "http", "gotify", 1) + "/Aaa.bbb.ccc.ddd?disabletls=yes" + query
		_ = one(settings.AlertService, address).Deliver(t.Context(), nil) // the hook's answer is not Gotify's
		if body := hook.Await(1); !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}
