// Package web serves the status route and the Details page, on loopback only.
package web

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/output"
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

	mu     sync.Mutex
	http   *http.Server // nil while nothing listens
	origin string
	key    string          // opens the page; it lasts as long as the origin
	links  map[string]link // by token
}

// New gives a Server with a fresh key.
func New(config Config) *Server {
	return &Server{config: config, key: rand.Text(), links: map[string]link{}}
}

// Listen moves the server to a loopback address that the user has named, where the route and the metrics need no key.
// "" stops it. If the address cannot be had, it stays where it was.
func (s *Server) Listen(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listenLocked(address, notCrossSite)
}

// listenLocked takes the guard of the route and the metrics.
func (s *Server) listenLocked(address string, guard func(http.HandlerFunc) http.HandlerFunc) error {
	var next *http.Server
	if address != "" {
		listener, err := net.Listen("tcp", address)
		if system, ok := errors.AsType[*os.SyscallError](err); ok {
			return system.Err // the rest only repeats the address
		} else if err != nil {
			return err
		}
		next = &http.Server{
			Handler: s.routes(guard), ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second,
			WriteTimeout: writeTimeout, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		}
		s.origin = "http://" + listener.Addr().String()
		go func() { _ = next.Serve(listener) }()
	}
	if s.http != nil {
		_ = s.http.Close()
		// An open tab goes on sending its key to the old port, which any account may now take.
		s.key = rand.Text()
		for token := range s.links {
			s.revokeLocked(token)
		}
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

func (s *Server) routes(guard func(http.HandlerFunc) http.HandlerFunc) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+routePath, guard(s.serveStatus))
	mux.HandleFunc("GET /metrics", guard(metrics.Handler(s.config.Snapshot)))
	mux.HandleFunc("GET /open/{token}", s.serveLink)
	mux.HandleFunc("GET /{$}", s.withKey(s.servePage))
	mux.HandleFunc("GET /live", s.withKey(s.serveLive))
	mux.HandleFunc("GET /summary", s.withKey(s.serveSummary))
	mux.HandleFunc("POST /{$}", s.withKey(notCrossSite(s.serveAction)))
	mux.HandleFunc("POST /refresh", s.withKey(notCrossSite(func(w http.ResponseWriter, _ *http.Request) {
		s.config.Actions.Refresh()
		w.WriteHeader(http.StatusNoContent)
	})))
	// The key is in the path, where a script's relative imports keep it.
	mux.HandleFunc("GET /static/{key}/{file}", s.withKey(func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, static, "static/"+r.PathValue("file"))
	}))
	return guarded(mux)
}

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request) {
	snapshot, _ := s.config.Snapshot()
	answer := output.NewEnvelope(snapshot)
	if refresh, _ := strconv.ParseBool(r.URL.Query().Get("refresh")); refresh {
		s.config.Actions.Refresh()
		answer.Refreshing = true
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_ = json.NewEncoder(w).Encode(answer)
}
