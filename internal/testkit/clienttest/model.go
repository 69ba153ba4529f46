//go:build e2e && linux

package clienttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Reply is what the model says to everything.
const Reply = "mock-reply"

// A Model answers in the APIs of Anthropic, OpenAI and Google, and notes the tools that it is offered.
type Model struct {
	URL string

	mu    sync.Mutex
	tools []string
	sizes map[string]int
	call  call
	calls int
	last  string
}

// NewModel listens until the test ends.
func NewModel(t testing.TB) *Model {
	model := &Model{sizes: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(model.answer))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	model.URL = server.URL
	return model
}

// TakeTools gives the sorted names of the tools offered since the last call, as the client spells them.
// A tool inside one of Codex's namespaces is "namespace.tool".
func (m *Model) TakeTools() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	tools := slices.Compact(slices.Sorted(slices.Values(m.tools)))
	m.tools = nil
	return tools
}

// LastRequest is the JSON of the conversation's last request: all that the model has been told.
func (m *Model) LastRequest() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}

// SizeOf is the length in bytes of the JSON in which a tool was last offered.
func (m *Model) SizeOf(name string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sizes[name]
}

// A tool is the union of the shapes that the APIs give to one.
type tool struct {
	Name                        string
	Function                    json.RawMessage
	FunctionDeclarations, Tools []json.RawMessage
}

// noteLocked notes the size of each tool, and gives the names.
func (m *Model) noteLocked(prefix string, definitions ...json.RawMessage) (found []string) {
	for _, definition := range definitions {
		var t tool
		_ = json.Unmarshal(definition, &t) // it is part of a request that has been decoded
		switch {
		case t.Function != nil:
			found = append(found, m.noteLocked("", t.Function)...)
		case t.FunctionDeclarations != nil:
			found = append(found, m.noteLocked("", t.FunctionDeclarations...)...)
		case t.Tools != nil:
			found = append(found, m.noteLocked(t.Name+".", t.Tools...)...)
		case t.Name != "":
			found, m.sizes[prefix+t.Name] = append(found, prefix+t.Name), len(definition)
		}
	}
	return found
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []json.RawMessage }
	_ = json.Unmarshal(body, &request) // some requests have no body
	m.mu.Lock()
	defer m.mu.Unlock()
	offered := m.noteLocked("", request.Tools...)
	m.tools = append(m.tools, offered...)
	if len(offered) > 0 {
		m.last = string(body)
	}

	for ending, events := range streams {
		if strings.HasSuffix(r.URL.Path, ending) {
			if name := m.call.advance(string(body), offered); name != "" {
				events = callEvents(ending, name, m.call.marker, m.call.arguments)
			}
			stream(w, events)
			return
		}
	}
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, candidate)
		return
	}
	http.NotFound(w, r)
}

func stream(w http.ResponseWriter, events []string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		var named struct{ Type string }
		if json.Unmarshal([]byte(event), &named) == nil && named.Type != "" {
			_, _ = fmt.Fprintf(w, "event: %s\n", named.Type)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

const (
	candidate = `{"candidates":[{"content":{"role":"model","parts":[{"text":"` + Reply + `"}]},"finishReason":"STOP"}]}`
	chunk     = `{"id":"c","object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,`
)

func messageStart(id string) string {
	return `{"type":"message_start","message":{"id":"` + id + `","type":"message","role":"assistant","model":"mock","content":[],` +
		`"usage":{"input_tokens":1,"output_tokens":1}}}`
}

// streams has the events of a reply, by the ending of the request's path.
var streams = map[string][]string{
	"/messages": {
		messageStart("m"),
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"` + Reply + `"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	},
	"/responses": {
		`{"type":"response.created","response":{"id":"r"}}`,
		`{"type":"response.output_item.done","item":{"type":"message","id":"m","role":"assistant",` +
			`"content":[{"type":"output_text","text":"` + Reply + `"}]}}`,
		`{"type":"response.completed","response":{"id":"r"}}`,
	},
	"/chat/completions": {
		chunk + `"delta":{"role":"assistant","content":"` + Reply + `"}}]}`,
		chunk + `"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
		`[DONE]`,
	},
	":streamGenerateContent": {candidate},
}
