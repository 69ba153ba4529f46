package web

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

var (
	connected = health.Connection{
		Window: health.Window{Client: "cursor"}, State: health.Connected, PID: 41, Started: time.Unix(100, 0), MemoryBytes: 84 << 20,
	}
	leftover = health.Connection{
		Window: health.Window{Client: "claude-code"}, State: health.Leftover, PID: 42, Started: time.Unix(200, 0), MemoryBytes: 3 << 29,
	}
	locked = named("tracker", health.Unchecked(health.Skipped, health.CauseSignIn))
)

// newBusySite offers every action.
func newBusySite(t *testing.T) *site {
	held := working
	held.Checkable, held.Live = true, []health.Connection{connected, leftover}
	return newSite(t, nil, held, locked)
}

// everyAction gives the call that each form makes on a busy site.
var everyAction = map[string]string{
	"refresh=":                               "Refresh",
	"check=" + handleOf("files"):             "CheckNow files",
	"pause=" + handleOf("files"):             "SetAutomatic files false",
	"resume=" + handleOf("files"):            "SetAutomatic files true",
	"mute=" + handleOf("files"):              "SetMuted files true",
	"unmute=" + handleOf("files"):            "SetMuted files false",
	"sign-in=" + handleOf("tracker"):         "SignIn tracker",
	"open-config=" + handleOf("/c/mcp.json"): "OpenConfig /c/mcp.json",
	"count-tools=":                           "CountTools",
	"end=" + handleOfCopy(leftover):          "EndLeftover 42 200",
}

func TestEachButtonTakesItsAction(t *testing.T) {
	s := newBusySite(t)
	for form, want := range everyAction {
		code, _, body := s.send("POST", s.page, form, "Sec-Fetch-Site: same-origin")
		if got := s.actions.taken(); got != want || code >= 400 {
			t.Errorf("%s: %d %s, took %q", form, code, body, got)
		}
	}
}

func TestEachGuardStopsEachAction(t *testing.T) {
	s := newBusySite(t)
	for guard, c := range map[string]struct{ url, header string }{
		"no key":              {s.origin + "/", "Sec-Fetch-Site: same-origin"},
		"another run's key":   {s.origin + "/?key=" + New(Config{}).key, "Sec-Fetch-Site: same-origin"},
		"the key in a cookie": {s.origin + "/", "Cookie: key=" + s.key},
		"another site":        {s.page, "Sec-Fetch-Site: cross-site"},
		"another local port":  {s.page, "Sec-Fetch-Site: same-site"},
		"a foreign origin":    {s.page, "Origin: https://other.example"},
		"a hidden origin":     {s.page, "Origin: null"},
		"a foreign referrer":  {s.page, "Referer: https://other.example/"},
		"a foreign host":      {s.page, "Host: other.example"},
	} {
		for form := range everyAction {
			code, _, body := s.send("POST", c.url, form, c.header)
			if taken := s.actions.taken(); code != http.StatusForbidden || taken != "" || strings.Contains(body, s.key) {
				t.Errorf("%s, %s: %d %s, took %q", guard, form, code, body, taken)
			}
		}
	}
}

func TestALinkTakesNoAction(t *testing.T) {
	s := newBusySite(t)
	for form := range everyAction {
		s.get(s.page + "&" + form)
		s.send("POST", s.page+"&"+form, "")
	}
	if taken := s.actions.taken(); taken != "" {
		t.Errorf("took %q", taken)
	}
}

func TestAnActionReachesOnlyWhatThePageOffers(t *testing.T) {
	s := newBusySite(t)
	samePID := leftover
	samePID.Started = leftover.Started.Add(time.Second)
	for form, want := range map[string]int{
		"check=" + handleOf("removed"):             404,
		"open-config=/c/mcp.json":                  404,
		"open-config=" + handleOf("/c/other.json"): 404,
		"open-config=" + handleOf(""):              404,
		"end=42":                                   404,
		"end=" + handleOfCopy(connected):           404,
		"end=" + handleOfCopy(samePID):             404,
		"sign-in=" + handleOf("files"):             404,
		"quit=":                                    400,
		"refresh=&mute=" + handleOf("files"):       400,
		"refresh=%zz":                              400,
		"refresh=" + strings.Repeat("x", 2000):     400,
	} {
		code, _, body := s.send("POST", s.page, form)
		if taken := s.actions.taken(); code != want || taken != "" || body == "" {
			t.Errorf("%.40s: %d %s, took %q", form, code, body, taken)
		}
	}
}

func TestAPlainFormReturnsToItsCard(t *testing.T) {
	s := newBusySite(t)
	code, header, _ := s.send("POST", s.page, "mute="+handleOf("files"), "Accept: text/html")
	if to := s.origin + header.Get("Location"); code != http.StatusSeeOther || to != s.page+"#"+handleOf("files") {
		t.Errorf("%d to %s", code, to)
	}
}

func TestAFailedActionSaysWhy(t *testing.T) {
	s := newBusySite(t)
	s.actions.failure = errors.New("no editor")
	code, _, body := s.send("POST", s.page, "open-config="+handleOf("/c/mcp.json"))
	if code != http.StatusConflict || body != "no editor\n" {
		t.Errorf("%d %s", code, body)
	}
}

func TestASignInLeavesForTheProviderAndEndsOnTheCard(t *testing.T) {
	const provider = "https://id.example/authorize?state=1"
	s, ending := newBusySite(t), make(chan error, 1)
	s.actions.signIn = func(show func(string)) error {
		show(provider)
		return <-ending
	}
	_, header, body := s.send("POST", s.page, "sign-in="+handleOf("tracker"))
	has(t, header.Get("Refresh"), provider)
	has(t, header.Get("Referrer-Policy"), "no-referrer") // the referrer would carry the key
	lacks(t, body, s.key)
	has(t, s.view("servers"), "Finish the sign-in")
	ending <- errors.New("access denied")
	mcptest.Eventually(t, "the failure shows", func() bool { return strings.Contains(s.view("servers"), "sign-in failed: access denied") })
}

func TestASignInLeavesOnlyForAWebAddress(t *testing.T) {
	for _, address := range []string{"javascript:alert(1)", "file:///c/mcp.json", "/relative", "app://id.example"} {
		s := newBusySite(t)
		s.actions.signIn = func(show func(string)) error {
			show(address)
			<-t.Context().Done()
			return nil
		}
		code, header, body := s.send("POST", s.page, "sign-in="+handleOf("tracker"))
		if code != http.StatusBadGateway || header.Get("Refresh") != "" || strings.Contains(body, address) {
			t.Errorf("%s: %d %v %s", address, code, header, body)
		}
	}
}
