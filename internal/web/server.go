// Package web serves the status route and the Details page, on loopback only.
package web

import (
	"crypto/rand"
	"embed"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"mcptray/assets"
	"mcptray/internal/health"
	"mcptray/internal/web/metrics"
)

const routePath = "/plugin/mcp-status"

//go:embed static
var static embed.FS

// Config connects a Server to the monitor.
type Config struct {
	Snapshot  func() (*health.Snapshot, <-chan struct{})
	Actions   health.Actions
	Timelines func(ids []string) map[string]health.Timeline
}

// A Server listens nowhere until it is asked to. It is safe for concurrent use.
type Server struct {
	config Config
	signIn atomic.Pointer[signIn]

	mu      sync.Mutex
	http    *http.Server // nil while nothing listens
	origin  string
	key     string // opens the page; it lasts as long as the origin
	tickets map[string]ticket
}

// A ticket is good for one visit.
type ticket struct {
	expires time.Time
	anchor  string // where on the page the visit begins
}

// New gives a Server with a fresh key.
func New(config Config) *Server {
	return &Server{config: config, key: rand.Text(), tickets: map[string]ticket{}}
}

// Listen moves the server to a loopback address; "" stops it. If the address cannot be
// had, it stays where it was.
func (s *Server) Listen(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listen(address)
}

func (s *Server) listen(address string) error {
	var next *http.Server
	if address != "" {
		listener, err := net.Listen("tcp", address)
		if system, ok := errors.AsType[*os.SyscallError](err); ok {
			return system.Err // the rest only repeats the address
		} else if err != nil {
			return err
		}
		next = &http.Server{
			Handler: s.routes(), ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second,
			WriteTimeout: writeTimeout, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		}
		s.origin = "http://" + listener.Addr().String()
		go func() { _ = next.Serve(listener) }()
	}
	if s.http != nil {
		_ = s.http.Close()
		// An open tab goes on sending its key to the old port, which any account may now take.
		s.key = rand.Text()
		clear(s.tickets)
	}
	s.http = next
	return nil
}

// Close stops listening and drops every connection.
func (s *Server) Close() { _ = s.Listen("") }

// Addresses gives the URLs of the route and of the page, which has the key in it.
func (s *Server) Addresses() (route, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origin + routePath, s.origin + "/?key=" + s.key
}

func (s *Server) currentKey() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.key
}

// showPage sends the browser to an anchor of the page, or to its top if that is "".
func (s *Server) showPage(w http.ResponseWriter, r *http.Request, anchor string) {
	http.Redirect(w, r, "/?key="+s.currentKey()+anchor, http.StatusSeeOther)
}

// Invitation gives a URL for the browser, first taking a free port if nothing listens.
// Other accounts can read a browser's command line, so it works once and has no key.
// It leads to the card of the row with an id, or to the top if that is "".
func (s *Server) Invitation(id string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.http == nil {
		if err := s.listen("127.0.0.1:0"); err != nil {
			return "", err
		}
	}
	code, invited := rand.Text(), ticket{expires: time.Now().Add(2 * time.Minute)}
	if id != "" {
		invited.anchor = "#" + handleOf(id)
	}
	s.tickets[code] = invited
	return s.origin + "/open/" + code, nil
}

func (s *Server) acceptInvitation(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	invited := s.tickets[r.PathValue("ticket")]
	delete(s.tickets, r.PathValue("ticket"))
	s.mu.Unlock()
	if time.Now().After(invited.expires) {
		s.askForKey(w)
		return
	}
	s.showPage(w, r, invited.anchor)
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+routePath, notCrossSite(s.serveStatus))
	mux.HandleFunc("GET /metrics", notCrossSite(metrics.Handler(s.config.Snapshot)))
	mux.HandleFunc("GET /open/{ticket}", s.acceptInvitation)
	mux.HandleFunc("GET /{$}", s.withKey(s.servePage))
	mux.HandleFunc("GET /live", s.withKey(s.serveLive))
	mux.HandleFunc("GET /pulse", s.withKey(s.servePulse))
	mux.HandleFunc("POST /{$}", s.withKey(notCrossSite(s.serveAction)))
	mux.HandleFunc("POST /refresh", s.withKey(notCrossSite(func(w http.ResponseWriter, _ *http.Request) {
		s.config.Actions.Refresh()
		w.WriteHeader(http.StatusNoContent)
	})))
	mux.Handle("GET /static/{file}", http.FileServerFS(static))
	mux.HandleFunc("GET /icon/{state}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(assets.PNG(health.State(r.PathValue("state"))))
	})
	return guarded(mux)
}
