package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

// sdkServer is built on the official Go SDK: five tools, two to a page.
func sdkServer(era string) *mcp.Server {
	versions := map[string][]string{"legacy": {"2025-11-25", "2025-06-18"}, "modern": {"2026-07-28"}}[era]
	options := &mcp.ServerOptions{PageSize: 2, SupportedProtocolVersions: versions}
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, options)
	for i := range 5 {
		tool := &mcp.Tool{Name: fmt.Sprint("tool", i)}
		mcp.AddTool(server, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, struct{}, error) {
			panic("a check must never call a tool")
		})
	}
	return server
}

func TestOfficialGoSDK(t *testing.T) {
	for _, era := range []string{"legacy", "dual", "modern"} {
		server := sdkServer(era)
		pick := func(*http.Request) *mcp.Server { return server }
		serve := func(handler http.Handler) string {
			listener := httptest.NewServer(handler)
			t.Cleanup(listener.Close)
			return listener.URL
		}
		stateless := era == "modern"
		targets := map[string]check.Target{
			"stdio":  {Transport: health.Stdio, Command: mcptest.Command(), Environ: append(os.Environ(), sdkVariable+"="+era)},
			"stream": {Transport: health.HTTP, URL: serve(mcp.NewStreamableHTTPHandler(pick, &mcp.StreamableHTTPOptions{Stateless: stateless}))},
			"json": {
				Transport: health.HTTP,
				URL:       serve(mcp.NewStreamableHTTPHandler(pick, &mcp.StreamableHTTPOptions{Stateless: stateless, JSONResponse: true})),
			},
		}
		if era != "modern" {
			targets["sse"] = check.Target{Transport: health.SSE, URL: serve(mcp.NewSSEHandler(pick, nil))}
		}
		for name, target := range targets {
			t.Run(era+"/"+name, func(t *testing.T) {
				target.Timeout = patient
				got := check.Run(t.Context(), target)
				expect(t, got, spec.Traits{}, ok(5))
				if got.ServerName != "sdk" || name != "stdio" && got.Modern != (era == "modern") {
					t.Errorf("name %q, modern %v, protocol %s", got.ServerName, got.Modern, got.Protocol)
				}
				mcptest.Eventually(t, "the sessions end", func() bool { return len(slices.Collect(server.Sessions())) == 0 })
			})
		}
	}
}

func TestACallHasTheHeadersThatTheModernRevisionRequires(t *testing.T) {
	server := sdkServer("modern")
	server.AddTool(&mcp.Tool{Name: "query", InputSchema: json.RawMessage(`{"type": "object", "properties": {
		"base": {"type": "string", "x-mcp-header": "Base"},
		"limit": {"type": "integer", "x-mcp-header": "Limit"},
		"options": {"type": "object", "properties": {"dry": {"type": "boolean", "x-mcp-header": "Dry"}}}}}`),
	}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{}, nil
	})
	pick := func(*http.Request) *mcp.Server { return server }
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(pick, &mcp.StreamableHTTPOptions{Stateless: true}))
	defer listener.Close()
	for _, arguments := range []string{
		`{}`, `{"base":null,"other":1}`, `{"base":"main","limit":5,"options":{"dry":true}}`,
		`{"base":"Бухгалтерия"}`, `{"base":" a"}`, `{"base":"a\r\nb"}`, `{"base":"=?base64?YQ==?="}`,
	} {
		call := &check.Call{Tool: "query", Arguments: json.RawMessage(arguments)}
		got := check.Run(t.Context(), check.Target{Transport: health.HTTP, URL: listener.URL, Timeout: patient, Call: call})
		if !got.Failure.IsZero() || !got.Modern {
			t.Errorf("%s: modern %v, %#v", arguments, got.Modern, got.Failure)
		}
	}
}

// modernOnly refuses initialize as the TypeScript SDK 2 does, and insists on the modern headers.
func modernOnly(e mcptest.Exchange) bool {
	switch {
	case e.Method == "initialize":
		e.Send(400, "application/json",
			`{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"Unsupported","data":{"supported":["2026-07-28"]}}}`)
	case e.HTTP.Header.Get("Mcp-Method") != e.Method || e.HTTP.Header.Get("Mcp-Protocol-Version") != "2026-07-28":
		e.Send(400, "application/json", e.Refuse(-32020, "header mismatch"))
	case e.Method == "server/discover":
		e.JSON(e.Reply(`{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`))
	default:
		return false
	}
	return true
}

func TestModernOnlyServer(t *testing.T) {
	server := mcptest.NewServer(t, modernOnly)
	got := runHTTP(t, server.URL)
	if notes := expect(t, got, spec.Traits{}, ok(3)).Notes; len(notes) != 1 || notes[0].Cause != health.CauseModernOnly {
		t.Errorf("notes: %v", notes)
	}

	remembered := check.Target{Transport: health.HTTP, URL: server.URL, Timeout: patient, Modern: true}
	expect(t, check.Run(t.Context(), remembered), spec.Traits{}, ok(3))
	want := []string{"initialize", "server/discover", "tools/list", "server/discover", "tools/list"}
	if !slices.Equal(server.Methods(), want) {
		t.Errorf("got %v, want %v", server.Methods(), want)
	}
	server.SetHook(nil) // rolled back to a legacy build
	expect(t, check.Run(t.Context(), remembered), spec.Traits{}, ok(3))
}
