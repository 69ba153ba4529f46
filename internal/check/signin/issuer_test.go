package signin

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

const metadataPath = "/.well-known/oauth-authorization-server"

// An issuer is a strict OAuth server: it insists on PKCE and the resource, takes each code
// once, rotates refresh tokens, and revokes everything if a spent one comes back.
// Once requests are under way, its fields are reached through with.
type issuer struct {
	*httptest.Server
	mu sync.Mutex

	metadata oauthex.AuthServerMeta
	routes   map[string]http.HandlerFunc // by path; they run under the lock
	resource string
	method   string // how new clients must authenticate
	lifetime int    // of an access token, in seconds
	padding  int    // added to an access token's length
	// noRefresh issues no refresh tokens, and noRotation only the first.
	noRefresh, noRotation bool
	redirect              func(answer url.Values) // changes what the browser returns with

	clients   map[string]client
	codes     map[string]url.Values
	access    map[string]bool
	refresh   map[string]bool // false once spent
	consents  []url.Values
	requests  []string // paths
	refreshes int
	reuses    int
}

type client struct {
	oauthex.ClientRegistrationMetadata
	secret string
}

func newIssuer(t *testing.T) *issuer {
	s := &issuer{
		method: "none", lifetime: 3600,
		clients: map[string]client{}, codes: map[string]url.Values{}, access: map[string]bool{}, refresh: map[string]bool{},
	}
	s.routes = map[string]http.HandlerFunc{
		metadataPath: func(w http.ResponseWriter, _ *http.Request) {
			body, _ := json.Marshal(s.metadata)
			answer(http.StatusOK, string(body))(w, nil)
		},
		"/register": s.register, "/authorize": s.authorize, "/token": s.token,
	}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	s.metadata = oauthex.AuthServerMeta{
		Issuer: s.URL, AuthorizationEndpoint: s.URL + "/authorize", TokenEndpoint: s.URL + "/token", RegistrationEndpoint: s.URL + "/register",
		CodeChallengeMethodsSupported: []string{"S256"},
	}
	return s
}

func (s *issuer) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *issuer) route(path string, handler http.HandlerFunc) {
	s.with(func() { s.routes[path] = handler })
}

func (s *issuer) count(path string) (n int) {
	s.with(func() {
		n = len(slices.DeleteFunc(slices.Clone(s.requests), func(p string) bool { return p != path }))
	})
	return n
}

func (s *issuer) accepts(token string) (ok bool) {
	s.with(func() { ok = s.access[token] })
	return ok
}

func (s *issuer) revoke() {
	clear(s.access)
	clear(s.refresh)
}

func (s *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.with(func() {
		s.requests = append(s.requests, r.URL.Path)
		if route := s.routes[r.URL.Path]; route != nil {
			route(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func refuse(status int, code string) http.HandlerFunc {
	return answer(status, fmt.Sprintf(`{"error":%q}`, code))
}

func (s *issuer) register(w http.ResponseWriter, r *http.Request) {
	var c client
	if json.NewDecoder(r.Body).Decode(&c.ClientRegistrationMetadata) != nil || !strings.HasPrefix(r.UserAgent(), "mcptray/") {
		refuse(http.StatusBadRequest, "invalid_client_metadata")(w, r)
		return
	}
	if c.TokenEndpointAuthMethod = s.method; s.method != "none" {
		c.secret = "secret-" + rand.Text()
	}
	id := rand.Text()
	s.clients[id] = c
	registered := fmt.Sprintf(`{"client_id":%q,"client_secret":%q,"token_endpoint_auth_method":%q}`, id, c.secret, s.method)
	answer(http.StatusCreated, registered)(w, r)
}

func (s *issuer) authorize(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	s.consents = append(s.consents, q)
	c, known := s.clients[q.Get("client_id")]
	asRegistered := c.RedirectURIs == nil || slices.Contains(c.RedirectURIs, q.Get("redirect_uri")) && c.Scope == q.Get("scope")
	if !known || !asRegistered || q.Get("response_type") != "code" || q.Get("code_challenge_method") != "S256" ||
		q.Get("resource") != s.resource {
		refuse(http.StatusBadRequest, "invalid_request")(w, r)
		return
	}
	code := "secret-" + rand.Text()
	s.codes[code] = q
	back := url.Values{"code": {code}, "state": {q.Get("state")}}
	if s.redirect != nil {
		s.redirect(back)
	}
	http.Redirect(w, r, q.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
}

func (s *issuer) token(w http.ResponseWriter, r *http.Request) {
	form := r.PostFormValue
	consent := s.codes[form("code")]
	delete(s.codes, form("code"))
	id, secret, basic := r.BasicAuth()
	if !basic {
		id, secret = form("client_id"), form("client_secret")
	}
	if c, known := s.clients[id]; !known || secret != c.secret || basic != (c.TokenEndpointAuthMethod == "client_secret_basic") {
		refuse(http.StatusUnauthorized, "invalid_client")(w, r)
		return
	}
	if form("resource") != s.resource {
		refuse(http.StatusBadRequest, "invalid_target")(w, r)
		return
	}
	refreshing := form("grant_type") == "refresh_token"
	if refreshing && !s.spend(form("refresh_token")) || !refreshing &&
		(consent.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(form("code_verifier")) ||
			consent.Get("redirect_uri") != form("redirect_uri")) {
		refuse(http.StatusBadRequest, "invalid_grant")(w, r)
		return
	}
	access, refresh := "secret-"+rand.Text()+strings.Repeat("x", s.padding), ""
	s.access[access] = true
	if !s.noRefresh && (!refreshing || !s.noRotation) {
		refresh = "secret-" + rand.Text()
		s.refresh[refresh] = true
	}
	tokens := fmt.Sprintf(`{"access_token":%q,"token_type":"Bearer","expires_in":%d,"refresh_token":%q}`, access, s.lifetime, refresh)
	answer(http.StatusOK, tokens)(w, r)
}

func (s *issuer) spend(token string) bool {
	live, issued := s.refresh[token]
	if live {
		s.refreshes++
		s.refresh[token] = s.noRotation
	} else if issued {
		s.reuses++
		s.revoke()
	}
	return live
}
