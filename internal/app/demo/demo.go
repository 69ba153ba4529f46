// Package demo runs three small but real MCP servers on loopback: one that works, one
// whose listing fails, and one that dies and returns.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/build"
)

// Flaky names the server that dies and returns.
const Flaky = "postgres"

// The flaky server's life. It then stays up for long enough not to count as flapping.
const (
	firstUp = 5 * time.Second
	down    = 8 * time.Second
	laterUp = 6 * time.Minute
)

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

func describe(namesAndDescriptions ...string) (tools []tool) {
	for i := 0; i < len(namesAndDescriptions); i += 2 {
		tools = append(tools, tool{namesAndDescriptions[i], namesAndDescriptions[i+1], json.RawMessage(`{"type":"object"}`)})
	}
	return tools
}

var servers = []server{
	{name: "files", tools: describe(
		"read_file", "Read a text file.", "write_file", "Create a file, or replace its content.",
		"list_folder", "List the files in a folder.", "search_files", "Find files whose names match a pattern.",
		"move_file", "Move or rename a file.")},
	{name: Flaky, tools: describe(
		"query", "Run a read-only SQL query.", "list_tables", "List the tables of a schema.",
		"describe_table", "Give a table's columns and indexes.")},
	{name: "search", listError: "the index is not built yet"},
}

// Start serves until ctx ends, and gives the entries that a client would have for the servers.
func Start(ctx context.Context) (spec.Inventory, error) {
	var inventory spec.Inventory
	for _, s := range servers {
		address, stop, err := s.listen(ctx, "127.0.0.1:0")
		if err != nil {
			return inventory, err
		}
		if s.name == Flaky {
			go s.comeAndGo(ctx, address, stop)
		}
		inventory.Entries = append(inventory.Entries, spec.Entry{
			Name: s.name, Client: "demo", Launch: spec.Launch{Transport: health.HTTP, URL: "http://" + address + "/mcp"},
		})
	}
	return inventory, nil
}

type server struct {
	name      string
	tools     []tool
	listError string
}

func (s server) listen(ctx context.Context, address string) (bound string, stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, err
	}
	web := &http.Server{Handler: s, ReadHeaderTimeout: 5 * time.Second}
	go func() { _ = web.Serve(listener) }()
	ctx, stop = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = web.Close() })
	return listener.Addr().String(), stop, nil
}

func (s server) comeAndGo(ctx context.Context, address string, stop func()) {
	wait := func(d time.Duration) bool {
		select {
		case <-time.After(d):
			return true
		case <-ctx.Done():
			return false
		}
	}
	for up := firstUp; wait(up); up = laterUp {
		if stop(); !wait(down) {
			return
		}
		var err error
		if _, stop, err = s.listen(ctx, address); err != nil {
			log.Printf("demo: %v", err)
			return
		}
	}
}

type reply struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *replyError     `json:"error,omitempty"`
}

type replyError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// ServeHTTP is stateless Streamable HTTP.
func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
	}
	if r.Method != http.MethodPost || json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&request) != nil {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	answer := reply{JSONRPC: "2.0", ID: request.ID}
	switch {
	case request.ID == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	case request.Method == "initialize":
		const greeting = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":%q,"version":%q}}`
		answer.Result = fmt.Appendf(nil, greeting, "demo-"+s.name, build.Version())
	case request.Method != "tools/list":
		answer.Error = &replyError{-32601, "Method not found"}
	case s.listError != "":
		answer.Error = &replyError{-32603, s.listError}
	default:
		answer.Result, _ = json.Marshal(map[string][]tool{"tools": s.tools})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer)
}
