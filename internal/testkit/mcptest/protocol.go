// Package mcptest has MCP servers for tests and benchmarks: real listeners and
// subprocesses that can be told to misbehave.
package mcptest

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Request is a message as a server receives it.
type Request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		ProtocolVersion string `json:"protocolVersion"`
		Cursor          string `json:"cursor"`
		Name            string `json:"name"`
		Arguments       struct {
			Marker string `json:"marker"`
		} `json:"arguments"`
	} `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
}

// Greeting is a healthy result of initialize.
const Greeting = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"mock","version":"1.2.3"}}`

// Reply wraps a result.
func (r Request) Reply(result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, r.ID, result)
}

// Refuse is an error reply.
func (r Request) Refuse(code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, r.ID, code, Quote(message))
}

// Healthy is what a working legacy server with these tools replies; "" for a notification.
func (r Request) Healthy(tools string) string {
	switch {
	case r.ID == nil || r.Method == "":
		return ""
	case r.Method == "initialize":
		return r.Reply(Greeting)
	case r.Method == "tools/list":
		return r.Reply(`{"tools":` + tools + `}`)
	case r.Method == "tools/call" && (r.Params.Name == GoodTool || r.Params.Name == FailingTool):
		return r.callResult()
	}
	return r.Refuse(-32601, "Method not found")
}

// Two of the tools that Tools lists, by what a call to them does.
const (
	GoodTool    = "tool_0"
	FailingTool = "tool_1" // reports an error of its own, which reads like a refusal
)

// Answer is in the result of a call whose argument "marker" was this, and in nothing that a client writes by itself.
func Answer(marker string) string { return "answer to " + marker }

func (r Request) callResult() string {
	text, failed := Answer(r.Params.Arguments.Marker), r.Params.Name == FailingTool
	if failed {
		text = "HTTP 401 Unauthorized: the page timed out; " + text
	}
	return r.Reply(fmt.Sprintf(`{"content":[{"type":"text","text":%s}],"isError":%t}`, Quote(text), failed))
}

// Tool is one valid definition.
func Tool(name, description string) string {
	return fmt.Sprintf(`{"name":%s,"description":%s,"inputSchema":{"type":"object"}}`, Quote(name), Quote(description))
}

// Tools is a JSON array of count valid definitions.
func Tools(count int) string {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = Tool(fmt.Sprintf("tool_%d", i), "Does one thing.")
	}
	return "[" + strings.Join(tools, ",") + "]"
}

// Quote makes a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
