package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/notify/rules"
	"mcptray/internal/roster/settings"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

func one(kind string, words ...string) *Destination {
	return All([]Spec{{Kind: kind, Words: words}}, i18n.English, settings.Expand)[0]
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

// eachKind gives a webhook and the services with a client of their own or the default one, all at a plain HTTP address.
func eachKind(address string) []*Destination {
	return []*Destination{
		one(kindWebhook, "http://"+address+"/hook"),
		one(kindService, "generic+http://"+address+"/hook"),
		one(kindService, "ntfy://"+address+"/topic?scheme=http"),
		one(kindService, "gotify://"+address+"/Aaa.bbb.ccc.ddd?disabletls=yes"),
		one(kindService, "mattermost://"+address+"/token?disabletls=yes"),
	}
}

func accept(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }

func TestARedirectThatCouldLoseTheTextIsAFailure(t *testing.T) {
	elsewhere := hooktest.New(t)
	for code, to := range map[int]string{301: "/hook/", 302: elsewhere.URL, 303: "/done", 307: "/login", 308: elsewhere.URL + "/hook"} {
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == to {
				accept(w, r)
			} else {
				http.Redirect(w, r, to, code)
			}
		})
		for _, d := range eachKind(address) {
			if reason := failureOf(t, d); reason.Quote != fmt.Sprint("HTTP ", code) || len(elsewhere.Bodies()) > 0 {
				t.Errorf("%d: %+v, and %q was sent on", code, reason, elsewhere.Bodies())
			}
		}
	}
}

func TestARedirectThatOnlyAddsASlashDeliversTheText(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.HasSuffix(r.URL.Path, "/") {
			http.Redirect(w, r, r.URL.Path+"/", http.StatusPermanentRedirect)
		} else if strings.Contains(string(body), "test") {
			accept(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	for _, d := range eachKind(address) {
		if err := d.Deliver(t.Context(), nil); err != nil {
			t.Errorf("%s: %v", d.Label, err)
		}
	}
}

func deliveryError(t *testing.T, d *Destination) rules.DeliveryError {
	failed, _ := errors.AsType[rules.DeliveryError](d.Deliver(t.Context(), nil))
	return failed
}

func TestRetryAfterIsRead(t *testing.T) {
	for _, value := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		for _, d := range eachKind(address) {
			if failed := deliveryError(t, d); failed.RetryAfter.Round(10*time.Minute) != time.Hour {
				t.Errorf("%s, %s: %+v", d.Label, value, failed.RetryAfter)
			}
		}
	}
}

func TestOnlyAnAlertThatWasSentCountsAsUnanswered(t *testing.T) {
	hook := hooktest.New(t)
	hook.Answer(hooktest.Never)
	address := strings.TrimPrefix(hook.URL, "http://")
	silent, err := net.Listen("tcp", "127.0.0.1:0") // no TLS handshake ever ends
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = silent.Close() }()
	unsent := one(kindWebhook, "https://"+silent.Addr().String())
	var all sync.WaitGroup
	for _, d := range append(eachKind(address), unsent) {
		d.timeout = 2 * time.Second
		all.Go(func() {
			if failed := deliveryError(t, d); failed.Err == nil || failed.Unanswered == (d == unsent) {
				t.Errorf("%s: %v, unanswered: %v", d.words, failed.Err, failed.Unanswered)
			}
		})
	}
	all.Wait()
}

func TestEveryKindFollowsTheProxyVariables(t *testing.T) {
	t.Setenv("http_proxy", "http://"+serve(t, accept))
	t.Setenv("no_proxy", "other.invalid")
	for _, d := range eachKind("alerts.invalid") {
		if err := d.Deliver(t.Context(), nil); err != nil {
			t.Errorf("%s: %v", d.Label, err)
		}
	}
}

func TestAServiceMayStillBeToldToTakeAnyCertificate(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(accept))
	defer server.Close()
	address := server.Listener.Addr().String()
	for url, option := range map[string]string{
		"ntfy://" + address + "/topic": "?disabletlsverification=yes", "gotify://" + address + "/Aaa.bbb.ccc.ddd": "?insecureskipverify=yes",
	} {
		_ = failureOf(t, one(kindService, url))
		if err := one(kindService, url+option).Deliver(t.Context(), nil); err != nil {
			t.Errorf("%s: %v", option, err)
		}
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
		reason := failureOf(t, one(kindService, url))
		if reason.Cause != health.CauseUndelivered || strings.Contains(reason.Quote, "s3cret") || strings.Contains(reason.Quote, "127.0") {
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
	if err := one(kindService, "generic+http://"+address).Deliver(ctx, nil); err == nil || ctx.Err() == nil {
		t.Fatalf("it ended with %v", err)
	}
	<-left
}

func TestCommonFailuresAreToldInTheUsersLanguage(t *testing.T) {
	plain := serve(t, http.NotFound)
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		kind       string
		word, want string
	}{
		{kindWebhook, gone.URL, "соединение отклонено"},
		{kindService, "ntfy://" + gone.Listener.Addr().String() + "/topic?scheme=http", "соединение отклонено"},
		{kindWebhook, "https://" + plain, "без TLS"},
		{kindService, "ntfy://" + plain + "/topic", "без TLS"},
		{kindCommand, "page-me --urgent", "списком"},
	} {
		d := one(c.kind, c.word)
		d.language = "ru"
		if reason := failureOf(t, d); !strings.Contains(reason.Quote, c.want) {
			t.Errorf("%s: %+v", c.word, reason)
		}
	}
}

func TestAMessageIsNotHeadedByTheLibrarysName(t *testing.T) {
	for query, want := range map[string]string{"": `"mcptray"`, "&title=mine": `"mine"`} {
		hook := hooktest.New(t)
		address := strings.Replace(hook.URL, "http", "gotify", 1) + "/Aaa.bbb.ccc.ddd?disabletls=yes" + query
		_ = one(kindService, address).Deliver(t.Context(), nil) // the hook's answer is not Gotify's
		if body := hook.Await(1); !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}
