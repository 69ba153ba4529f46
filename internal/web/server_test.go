package web

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/apptest"
)

func TestEnvelope(t *testing.T) {
	s := newSite(t, nil, working, crashed)
	body := s.get(s.route)
	has(t, body, `{"ok":true,"fetchedAt":1800000000123,"durationMs":840,"refreshing":false,"error":null,"data":{"generatedAt":`,
		`"state":"ok","ms":15,"tools":1`, `"cause":"exited"`)
	lacks(t, body, "private")
	has(t, s.get(s.route+"?refresh=1"), `"refreshing":true`, `"name":"files"`)
	if calls := s.actions.taken(); calls != "Refresh" {
		t.Errorf("only the second request should start a round: %q", calls)
	}
	s.publish(&health.Snapshot{Refreshing: true, Servers: []health.Server{working}})
	has(t, s.get(s.route), `{"ok":false,"fetchedAt":null,"durationMs":0,"refreshing":true,"error":null,"data":null}`)
}

func TestGuards(t *testing.T) {
	s := newSite(t, nil, crashed)
	refresh, post := s.route+"?refresh=1", s.origin+"/refresh?key="+s.key
	for _, c := range []struct {
		method, url, header string
		code                int
		refreshes           int
	}{
		{"GET", refresh, "Host: localhost:9000", 200, 1},
		{"GET", refresh, "Host: [::1]:9000", 200, 1},
		{"GET", refresh, "Sec-Fetch-Site: none", 200, 1},
		{"GET", refresh, "Origin: " + s.origin, 200, 1},
		{"POST", post, "Sec-Fetch-Site: same-origin", 204, 1},
		{"GET", refresh, "Host: other.example", 403, 0},
		{"GET", refresh, "Host: 127.0.0.1.other.example", 403, 0},
		{"GET", s.page, "Host: localhost.other.example", 403, 0},
		{"GET", refresh, "Sec-Fetch-Site: cross-site", 403, 0},
		{"GET", refresh, "Sec-Fetch-Site: same-site", 403, 0},
		{"GET", refresh, "Origin: null", 403, 0},
		{"GET", refresh, "Origin: http://127.0.0.1:1", 403, 0},
		{"GET", refresh, "Referer: https://other.example/page", 403, 0},
		{"POST", post, "Origin: https://other.example", 403, 0},
		{"OPTIONS", refresh, "Origin: https://other.example", 405, 0},
		{"POST", s.origin + "/refresh", "Accept: */*", 403, 0},
		{"GET", s.origin + "/", "Accept: */*", 403, 0},
		{"GET", s.page[:len(s.page)-1], "Accept: */*", 403, 0},
		{"GET", s.origin + "/live?key=", "Accept: */*", 403, 0},
		{"GET", s.origin + "/summary", "Accept: */*", 403, 0},
		{"GET", s.origin + "/open/guess", "Accept: */*", 403, 0},
	} {
		code, header, body := s.send(c.method, c.url, "", c.header)
		lacks(t, body, "private", s.key)
		refreshes := strings.Count(s.actions.taken(), "Refresh")
		if code != c.code || refreshes != c.refreshes {
			t.Errorf("%+v: got %d, %d refreshes, %s", c, code, refreshes, body)
		}
		if header.Get("Access-Control-Allow-Origin") != "" || !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%+v: headers %v", c, header)
		}
	}
}

// link clicks Details, and gives the browser's file and the address in it.
func (s *site) link(id string) (file, address string) {
	s.t.Helper()
	s.t.Setenv("HOME", s.t.TempDir())
	file, err := s.LinkFile(id)
	if err != nil {
		s.t.Fatal(err)
	}
	return file, apptest.LinkIn(file)
}

func (s *site) wantCode(address string, want int) {
	s.t.Helper()
	if code, _, _ := s.send("GET", address, ""); code != want {
		s.t.Errorf("%s: %d, want %d", address, code, want)
	}
}

func TestALinkOpensAPortAndWorksOnce(t *testing.T) {
	s := newSite(t, nil, crashed)
	s.Close()
	if response, err := http.Get(s.route); err == nil {
		_ = response.Body.Close()
		t.Error("still listening")
	}
	file, address := s.link("")
	_, header, _ := s.send("GET", address, "")
	has(t, s.get(s.origin+header.Get("Location")), "private words")
	s.wantCode(address, http.StatusForbidden)
	if apptest.LinkIn(file) != "" {
		t.Error("its file is left")
	}
}

func TestWithoutListenNothingAnswersWithoutTheKey(t *testing.T) {
	s := newSite(t, nil, crashed)
	s.Close()
	s.link("")
	for _, path := range []string{routePath + "?refresh=1&key=", "/metrics?key=", "/?key=", "/summary?key="} {
		s.wantCode(s.origin+path, http.StatusForbidden)
		if calls := s.actions.taken(); calls != "" {
			t.Errorf("%s: %s", path, calls)
		}
		s.wantCode(s.origin+path+s.key, http.StatusOK)
		s.actions.taken()
	}
	s.wantCode(s.origin+"/static/guess/page.js", http.StatusForbidden)
	s.wantCode(s.origin+"/static/"+s.key+"/page.js", http.StatusOK)

	if err := s.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	s.link("")
	s.wantCode(s.origin+routePath, http.StatusOK)
}

func TestALinkExpires(t *testing.T) {
	s := newSite(t, nil, crashed)
	var file, address string
	synctest.Test(t, func(*testing.T) {
		file, address = s.link("")
		time.Sleep(linkLifetime + time.Second)
	})
	if address == "" || apptest.LinkIn(file) != "" {
		t.Errorf("%s is left, or had no address", file)
	}
	s.wantCode(address, http.StatusForbidden)
}

func TestWhatOpenedAnAbandonedPortDoesNotOpenTheNewOne(t *testing.T) {
	s := newSite(t, nil, crashed)
	oldOrigin := s.origin
	file, address := s.link("")
	if err := s.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	if apptest.LinkIn(file) != "" {
		t.Error("the link's file is left")
	}
	for _, old := range []string{s.page, address} {
		s.wantCode(strings.Replace(old, oldOrigin, s.origin, 1), http.StatusForbidden)
	}
	_, page := s.Addresses()
	has(t, s.get(page), "private words")
}

func TestALinkLeadsToItsCard(t *testing.T) {
	s := newSite(t, nil, working, crashed)
	_, address := s.link("files")
	_, header, _ := s.send("GET", address, "")
	_, anchor, _ := strings.Cut(header.Get("Location"), "#")
	_, card, _ := strings.Cut(s.get(s.page), `<div id="`+anchor+`"`)
	has(t, card, "run files")
	lacks(t, card, "run db")
}

func TestDetailsOpensWithAHomeFolderThatCannotBeWritten(t *testing.T) {
	s := newSite(t, nil, crashed)
	t.Setenv("HOME", filepath.Join(t.TempDir(), "missing"))
	file, err := s.LinkFile("")
	if err != nil {
		t.Fatal(err)
	}
	s.wantCode(apptest.LinkIn(file), http.StatusSeeOther)
}
