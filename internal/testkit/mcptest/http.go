package mcptest

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// An Exchange is one HTTP request to a Server.
type Exchange struct {
	Request
	HTTP *http.Request
	W    http.ResponseWriter
}

// Send answers with a status, a content type and a body.
func (e Exchange) Send(status int, contentType, body string) {
	e.W.Header().Set("Content-Type", contentType)
	e.W.WriteHeader(status)
	_, _ = io.WriteString(e.W, body)
}

// JSON answers 200 with a JSON body.
func (e Exchange) JSON(body string) { e.Send(http.StatusOK, "application/json", body) }

// Stream sends a piece of an event stream at once.
func (e Exchange) Stream(events string) {
	e.W.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(e.W, events)
	_ = http.NewResponseController(e.W).Flush()
}

// Hang waits until the client leaves.
func (e Exchange) Hang() { <-e.HTTP.Context().Done() }

// A Hook takes over a request and returns true, or leaves it to the healthy server.
type Hook func(Exchange) bool

// On is a hook for one JSON-RPC method.
func On(method string, handle func(Exchange)) Hook {
	return func(e Exchange) bool {
		if e.Method == method {
			handle(e)
		}
		return e.Method == method
	}
}

// Unauthorized is a hook that answers 401 to everything.
func Unauthorized(e Exchange) bool {
	e.W.Header().Set("WWW-Authenticate", "Bearer")
	e.Send(http.StatusUnauthorized, "application/json", `{"error":"invalid_token"}`)
	return true
}

// A Server is a stateful Streamable HTTP server that can be stopped and started again.
type Server struct {
	URL     string
	Address string

	t             testing.TB
	mu            sync.Mutex
	server        *http.Server
	closeListener func() error
	hook          Hook
	tools         string
	methods       []string
	sessions      map[string]bool
	issued        int
	streaming     bool
}

// NewServer starts a server with three tools on a free port of 127.0.0.1. The hook may be nil.
func NewServer(t testing.TB, hook Hook) *Server { return newServer(t, listenReserved(t), hook) }

// NewStreamingServer is NewServer as the SDKs build one: it holds a GET stream open, by which a client notices a Stop,
// and after a Stop it answers 404 for the sessions of before.
func NewStreamingServer(t testing.TB, hook Hook) *Server {
	s := NewServer(t, hook)
	s.locked(func() { s.streaming = true })
	return s
}

// NewServerAt is NewServer on a given loopback address.
func NewServerAt(t testing.TB, address string, hook Hook) *Server {
	return newServer(t, listen(t, address), hook)
}

func newServer(t testing.TB, listener net.Listener, hook Hook) *Server {
	s := &Server{t: t, Address: listener.Addr().String(), hook: hook, tools: Tools(3), sessions: map[string]bool{}}
	s.URL = "http://" + s.Address + "/mcp"
	s.serve(listener)
	t.Cleanup(s.Stop)
	return s
}

func listen(t testing.TB, address string) net.Listener {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// Start listens again on the same port.
func (s *Server) Start() { s.serve(listen(s.t, s.Address)) }

func (s *Server) serve(listener net.Listener) {
	server := &http.Server{Handler: s}
	s.server = server
	go func() { _ = server.Serve(listener) }()
	s.closeListener = listener.Close
}

// Stop closes the port and every connection.
func (s *Server) Stop() {
	_ = s.closeListener() // Serve may not have taken it over yet
	_ = s.server.Close()
	s.locked(func() {
		if s.streaming {
			clear(s.sessions)
		}
	})
}

// SetHook replaces the hook.
func (s *Server) SetHook(hook Hook) { s.locked(func() { s.hook = hook }) }

// SetTools replaces the JSON array of tools.
func (s *Server) SetTools(tools string) { s.locked(func() { s.tools = tools }) }

// Methods lists what was received: JSON-RPC methods, and HTTP ones other than POST.
func (s *Server) Methods() (methods []string) {
	s.locked(func() { methods = slices.Clone(s.methods) })
	return methods
}

// Checks counts the handshakes begun.
func (s *Server) Checks() int {
	return len(slices.DeleteFunc(s.Methods(), func(method string) bool { return method != "initialize" }))
}

// OpenSessions counts the sessions issued and not deleted.
func (s *Server) OpenSessions() (count int) {
	s.locked(func() { count = len(s.sessions) })
	return count
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e := Exchange{HTTP: r, W: w}
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &e.Request)
	if r.Method != http.MethodPost {
		e.Method = r.Method
	}
	var hook Hook
	var tools string
	s.locked(func() { hook, tools, s.methods = s.hook, s.tools, append(s.methods, e.Method) })
	if hook != nil && hook(e) {
		return
	}
	var streaming, known bool
	session := r.Header.Get("Mcp-Session-Id")
	s.locked(func() { streaming, known = s.streaming, s.sessions[session] })
	switch {
	case streaming && session != "" && !known:
		e.Send(http.StatusNotFound, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}`)
		return
	case streaming && e.Method == http.MethodGet:
		e.Stream(": open\n\n")
		e.Hang()
		return
	}
	s.locked(func() {
		switch e.Method {
		case "initialize":
			s.issued++
			s.sessions[strconv.Itoa(s.issued)] = true
			w.Header().Set("Mcp-Session-Id", strconv.Itoa(s.issued))
		case http.MethodDelete:
			delete(s.sessions, session)
		}
	})
	if reply := e.Healthy(tools); reply != "" {
		e.JSON(reply)
	} else {
		w.WriteHeader(http.StatusAccepted)
	}
}
