package web

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"mcptray/internal/health"
)

// A site is a real Server over snapshots that the test publishes.
type site struct {
	*Server
	t           *testing.T
	route, page string
	actions     *recorder

	publishing sync.Mutex
	snapshot   *health.Snapshot
	outdated   chan struct{}
}

func newSite(t *testing.T, past map[string]health.Timeline, servers ...health.Server) *site {
	s := &site{t: t, outdated: make(chan struct{}), actions: &recorder{}}
	s.publish(finished(servers...))
	s.Server = New(Config{
		Snapshot: func() (*health.Snapshot, <-chan struct{}) {
			s.publishing.Lock()
			defer s.publishing.Unlock()
			return s.snapshot, s.outdated
		},
		Actions:   s.actions,
		Timelines: func([]string) map[string]health.Timeline { return past },
	})
	if err := s.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	s.route, s.page = s.Addresses()
	return s
}

func finished(servers ...health.Server) *health.Snapshot {
	return &health.Snapshot{
		Loaded: true, Language: "en", Servers: servers, RoundEnded: time.UnixMilli(1_800_000_000_123), RoundTook: 840 * time.Millisecond,
	}
}

func (s *site) publish(snapshot *health.Snapshot) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	close(s.outdated)
	s.snapshot, s.outdated = snapshot, make(chan struct{})
}

// send makes a request with headers given as "Name: value".
func (s *site) send(method, url, form string, headers ...string) (code int, header http.Header, body string) {
	s.t.Helper()
	request, _ := http.NewRequest(method, url, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(data)
}

func (s *site) get(url string) string {
	s.t.Helper()
	_, _, body := s.send("GET", url, "")
	return body
}

var tags = regexp.MustCompile(`<[^>]*>`)

// wordsOf is what a browser with no scripts and no styles would show, on one line.
func wordsOf(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(markup, " "))), " ")
}

// view gives the words of one of the page's tabs.
func (s *site) view(id string) string {
	s.t.Helper()
	_, rest, found := strings.Cut(s.get(s.page), `<section class="view" id="`+id+`">`)
	if !found {
		s.t.Fatalf("the page has no view %q", id)
	}
	markup, _, _ := strings.Cut(rest, `<section class="view"`)
	return wordsOf(markup)
}

// A recorder notes the actions that the page takes.
type recorder struct {
	health.Actions
	mu      sync.Mutex
	calls   []string
	failure error
	signIn  func(show func(address string)) error
}

func (r *recorder) note(call ...any) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, strings.TrimSpace(fmt.Sprintln(call...)))
	return r.failure
}

// taken gives the calls since it was last asked.
func (r *recorder) taken() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := strings.Join(r.calls, "; ")
	r.calls = nil
	return calls
}

func (r *recorder) Refresh()                        { _ = r.note("Refresh") }
func (r *recorder) CountTools()                     { _ = r.note("CountTools") }
func (r *recorder) CheckNow(id string)              { _ = r.note("CheckNow", id) }
func (r *recorder) SetAutomatic(id string, on bool) { _ = r.note("SetAutomatic", id, on) }
func (r *recorder) SetMuted(id string, on bool)     { _ = r.note("SetMuted", id, on) }
func (r *recorder) OpenConfig(path string) error    { return r.note("OpenConfig", path) }

func (r *recorder) EndLeftover(pid int, started time.Time) error {
	return r.note("EndLeftover", pid, started.Unix())
}

func (r *recorder) SignIn(id string, show func(address string)) error {
	if err := r.note("SignIn", id); err != nil || r.signIn == nil {
		return err
	}
	return r.signIn(show)
}

func named(name string, outcome health.Outcome) health.Server {
	outcome.At = time.Now()
	return health.Server{Outcome: outcome, Identity: health.Identity{
		ID: name, Name: name, Label: name, Transport: health.Stdio, Endpoint: "run " + name,
		Uses: []health.Use{{ID: name, Name: name, Client: "cursor", Source: "/c/mcp.json"}},
	}}
}

var (
	working = named("files", health.Outcome{
		Verdict: health.Verdict{State: health.OK}, ToolCount: new(1), Handshake: 12 * time.Millisecond, List: 3 * time.Millisecond,
		ServerName: "fs", ServerVersion: "1.2.3", Protocol: "2025-11-25",
		Tools: []health.Tool{{Name: "private_tool", Description: "Reads a file.", Size: 4938}},
	})
	crashed = named("db", health.Outcome{
		Verdict:  health.Verdict{State: health.Dead, Reason: health.CauseExited.With(3).Quoting("private words")},
		ExitCode: new(3), Stderr: "starting\nprivate words",
	})
)

func hoursAgo(hours time.Duration) int64 { return time.Now().Add(-hours * time.Hour).Unix() }

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func hasInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Errorf("%q is missing or out of order in:\n%s", part, text)
			return
		}
		rest = after
	}
}
