package signin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	keyring.MockInitWithError(errors.New("a test reached for the real keyring"))
	log.SetOutput(io.Discard)
	if os.Getenv(racerVariable) != "" {
		race(os.Args[1], os.Args[2], os.Args[3])
		return
	}
	os.Exit(m.Run())
}

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	farewell     = "Вкладку можно закрыть"
	// Lifetimes of an access token, in seconds.
	expired  = -1
	expiring = 29
)

// A world is a protected server, its issuer, and a user with a keyring and a browser.
// Everything secret that the issuer makes starts with "secret-".
type world struct {
	t        *testing.T
	issuer   *issuer
	server   *mcptest.Server
	origin   string
	secrets  *fileKeyring
	stateDir string
	manager  *Manager

	// Guarded by the issuer's lock.
	challenge string
	pages     map[string]http.HandlerFunc // what the server has beside /mcp

	url      string
	app      spec.App
	browser  func(address string)
	shown    []string
	lastPage string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, issuer: newIssuer(t), secrets: &fileKeyring{dir: t.TempDir()}, stateDir: t.TempDir()}
	w.manager, w.browser = newTestManager(w.stateDir, w.secrets), w.visit
	w.server = mcptest.NewServer(t, w.guard)
	w.url, w.origin = w.server.URL, "http://"+w.server.Address
	w.challenge = fmt.Sprintf(`Bearer resource_metadata="%s/metadata"`, w.origin)
	w.publish("/metadata", w.url, w.issuer.URL)
	return w
}

func newTestManager(stateDir string, secrets secretStore) *Manager {
	k := NewManager(stateDir)
	k.secrets = secrets
	return k
}

// publish makes one document the server's only resource metadata.
func (w *world) publish(path, resource, issuer string) {
	body := fmt.Sprintf(`{"resource":%q,"authorization_servers":[%q],"scopes_supported":["read","write"]}`, resource, issuer)
	w.issuer.with(func() {
		w.issuer.resource, w.pages = resource, map[string]http.HandlerFunc{path: answer(http.StatusOK, body)}
	})
}

func (w *world) guard(e mcptest.Exchange) bool {
	var page http.HandlerFunc
	var challenge string
	w.issuer.with(func() { page, challenge = w.pages[e.HTTP.URL.Path], w.challenge })
	switch {
	case page != nil:
		page(e.W, e.HTTP)
	case e.HTTP.URL.Path != "/mcp":
		http.NotFound(e.W, e.HTTP)
	case w.issuer.accepts(strings.TrimPrefix(e.HTTP.Header.Get("Authorization"), "Bearer ")):
		return false
	default:
		e.W.Header().Set("WWW-Authenticate", challenge)
		e.W.WriteHeader(http.StatusUnauthorized)
	}
	return true
}

// visit is a user who consents.
func (w *world) visit(address string) {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(address)
	if err != nil {
		w.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	if w.lastPage = string(body); response.StatusCode == http.StatusBadRequest {
		w.t.Fatalf("the issuer refused %s: %s", address, body)
	}
}

func (w *world) target(headers map[string]string) check.Target {
	return check.Target{Transport: health.HTTP, URL: w.url, Headers: headers, Timeout: time.Minute}
}

func (w *world) tryLogin(ctx context.Context) error {
	return w.manager.Login(ctx, Login{Target: w.target(nil), App: w.app, Farewell: farewell, Show: func(address string) {
		w.shown = append(w.shown, address)
		w.browser(address)
	}})
}

func (w *world) login() {
	w.t.Helper()
	if err := w.tryLogin(w.t.Context()); err != nil {
		w.t.Fatalf("login: %v", err)
	}
}

// signedIn gives a world whose first access token has this lifetime, and later ones an hour.
func signedIn(t *testing.T, lifetime int) *world {
	w := newWorld(t)
	w.issuer.lifetime = lifetime
	w.login()
	w.issuer.with(func() { w.issuer.lifetime = 3600 })
	return w
}

// token fails unless the manager gives a token that the issuer accepts.
func (w *world) token(rejected string) string {
	w.t.Helper()
	token, missing := w.manager.Token(w.t.Context(), w.url, rejected)
	if !missing.IsZero() || !w.issuer.accepts(token) {
		w.t.Fatalf("got token %q, reason %#v; want one that is accepted", token, missing)
	}
	return token
}

// noToken gives the text of the reason.
func (w *world) noToken(rejected string, want health.Cause) string {
	w.t.Helper()
	token, missing := w.manager.Token(w.t.Context(), w.url, rejected)
	if token != "" || missing.Cause != want || strings.Contains(missing.Error(), "secret-") {
		w.t.Fatalf("got token %q, reason %#v; want only the cause %q", token, missing, want)
	}
	return missing.Quote
}

func (w *world) expectRefreshes(want int) {
	w.t.Helper()
	w.issuer.with(func() {
		if w.issuer.refreshes != want || w.issuer.reuses != 0 {
			w.t.Errorf("%d refreshes and %d spent tokens sent again; want %d and 0", w.issuer.refreshes, w.issuer.reuses, want)
		}
	})
}

func (w *world) expectNothingStored() {
	w.t.Helper()
	if items, marks := contents(w.t, w.secrets.dir), contents(w.t, w.manager.MarksDir()); len(items)+len(marks) > 0 {
		w.t.Errorf("stored items %v and marks %v", items, marks)
	}
}

// contents maps the files under a folder, which need not exist, to their text.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return files
}

func wantCause(t *testing.T, err error, want health.Cause) {
	t.Helper()
	if reason, _ := errors.AsType[health.Reason](err); reason.Cause != want {
		t.Fatalf("got %#v, want the cause %q", err, want)
	}
}
