package metrics

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"mcptray/internal/health"
)

// Handler answers from the latest snapshot, and so starts no check.
func Handler(latest func() (*health.Snapshot, <-chan struct{})) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		snapshot, _ := latest()
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = Write(w, snapshot) // the scraper has left
	}
}

// A Server has /metrics and /healthz and nothing else, so that it may face a network. It is not for concurrent use.
type Server struct {
	Snapshot func() (*health.Snapshot, <-chan struct{})

	http     *http.Server // nil while nothing listens
	listener net.Listener
}

// Listen moves the server to an address; "" stops it. If the address cannot be had, it goes back to where it was.
func (s *Server) Listen(address string) error {
	before := s.listener
	s.Close() // first, since a port of 0.0.0.0 cannot be had beside that of 127.0.0.1
	if address == "" {
		return nil
	}
	err := s.open(address)
	if err != nil && before != nil {
		_ = s.open(before.Addr().String())
	}
	return err
}

func (s *Server) open(address string) error {
	listener, err := net.Listen("tcp", address)
	if system, ok := errors.AsType[*os.SyscallError](err); ok {
		return system.Err // the rest only repeats the address
	} else if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", Handler(s.Snapshot))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	server := &http.Server{
		Handler:     routes,
		ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
	}
	s.http, s.listener = server, listener
	go func() { _ = server.Serve(listener) }()
	return nil
}

// URL is where the metrics are, while the server listens.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/metrics" }

// Close stops listening and drops every connection.
func (s *Server) Close() {
	if s.http != nil {
		_ = s.listener.Close() // Serve may not have taken it over yet
		_ = s.http.Close()
		s.http, s.listener = nil, nil
	}
}
