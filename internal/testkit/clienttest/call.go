//go:build e2e && linux

package clienttest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcptray/internal/testkit/mcptest"
)

// Marker begins a word that each Call puts in its prompt, its arguments and its result. mcptray must never repeat it.
const Marker = "private-marker"

// An Outcome is how far a call has got.
type Outcome string

// The outcomes.
const (
	NotOffered Outcome = "not offered" // the client did not offer the tool to the model
	Failed     Outcome = "failed"      // the model called it, and got no answer from the server
	Answered   Outcome = "answered"    // the server's result, good or bad, came back to the model
)

// A call is the model's order to use a tool when it is prompted with the marker.
type call struct {
	marker    string
	tool      *regexp.Regexp
	arguments string // JSON
	made      bool
	outcome   Outcome
}

// advance takes a request to the model, and gives the tool to call in reply, or "" for the usual text.
func (c *call) advance(body string, offered []string) string {
	// A request with no tools is a client's own, as for a title.
	if c.tool == nil || c.outcome != "" || len(offered) == 0 || !strings.Contains(body, c.marker) {
		return ""
	}
	index := slices.IndexFunc(offered, c.tool.MatchString)
	switch {
	case c.made && strings.Contains(body, mcptest.Answer(c.marker)):
		c.outcome = Answered
	case c.made:
		c.outcome = Failed
	case index < 0:
		c.outcome = NotOffered
	default:
		c.made = true
		return offered[index]
	}
	return ""
}

// Call has the model call a tool of an mcptest server, such as mcptest.GoodTool, and waits for the outcome.
func (term *Terminal) Call(server, tool string) Outcome {
	term.rig.t.Helper()
	return term.StartCall(server, tool)()
}

// StartCall is Call for one that may hang. A rig makes one call at a time.
func (term *Terminal) StartCall(server, tool string) (wait func() Outcome) {
	term.rig.t.Helper()
	return term.rig.StartCall(term.Type, server, tool)
}

// StartCall is a Terminal's, for a client that takes its prompts in another way.
func (r *Rig) StartCall(prompt func(text string), server, tool string) (wait func() Outcome) {
	r.t.Helper()
	m := r.Model
	// Clients join the two names, and replace punctuation, each in its own way.
	name := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(server, ".")
	m.mu.Lock()
	m.calls++
	marker := fmt.Sprintf("%s-%03d", Marker, m.calls)
	m.call = call{
		marker: marker, arguments: `{"marker":"` + marker + `"}`,
		tool: regexp.MustCompile(`^(mcp_+)?` + name + `[-_.]+` + regexp.QuoteMeta(tool) + `$`),
	}
	m.mu.Unlock()
	prompt(marker)
	return func() (outcome Outcome) {
		r.t.Helper()
		r.Eventually("the end of a call to "+server, func() bool {
			m.mu.Lock()
			defer m.mu.Unlock()
			outcome = m.call.outcome
			return outcome != ""
		})
		time.Sleep(time.Second) // for the turn to end: nothing on the screen tells this reply from the last
		return outcome
	}
}

// Shell has the model run a command with the client's own tool, with no terminal. It gives what the command printed,
// as the model is told it.
func (r *Rig) Shell(client Client, command string, flags ...string) string {
	r.t.Helper()
	const begin, end = "output-begins", "output-ends"
	command = "printf 'output-%s' begins; " + command + "; printf 'output-%s' ends"
	r.Model.mu.Lock()
	r.Model.call = call{marker: "hello", tool: regexp.MustCompile("^" + client.shell + "$")}
	r.Model.call.arguments = fmt.Sprintf(client.shellArguments, mcptest.Quote(command))
	r.Model.mu.Unlock()
	_, ending := r.Headless(client, flags...)
	request := r.Model.LastRequest()
	_, rest, _ := strings.Cut(request, begin)
	quoted, _, found := strings.Cut(rest, end)
	var output string
	if !found || json.Unmarshal([]byte(`"`+quoted+`"`), &output) != nil {
		result := regexp.MustCompile(`(tool_result|function_call_output).{0,900}`).FindString(request)
		r.t.Fatalf("the command did not run: %+v\n%s", ending, result)
	}
	return output
}

// callEvents is a reply that calls a tool, in the API that the path's ending names.
func callEvents(ending, name, marker, arguments string) []string {
	quoted := mcptest.Quote(arguments)
	switch ending {
	case "/messages":
		return []string{
			messageStart(marker),
			`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"` + marker + `","name":"` + name + `","input":{}}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":` + quoted + `}}`,
			`{"type":"content_block_stop","index":0}`,
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":1}}`,
			`{"type":"message_stop"}`,
		}
	case "/responses":
		naming := `"name":"` + name + `"`
		if namespace, tool, ok := strings.Cut(name, "."); ok {
			naming = `"namespace":"` + namespace + `","name":"` + tool + `"`
		}
		return []string{
			`{"type":"response.created","response":{"id":"r"}}`,
			`{"type":"response.output_item.done","item":{"type":"function_call","call_id":"` + marker + `",` + naming +
				`,"arguments":` + quoted + `}}`,
			`{"type":"response.completed","response":{"id":"r"}}`,
		}
	case "/chat/completions":
		return []string{
			chunk + `"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"` + marker + `","type":"function",` +
				`"function":{"name":"` + name + `","arguments":` + quoted + `}}]}}]}`,
			chunk + `"delta":{},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`,
			`[DONE]`,
		}
	}
	return []string{
		`{"candidates":[{"content":{"role":"model","parts":[{"functionCall":{"name":"` + name + `","args":` + arguments + `}}]},` +
			`"finishReason":"STOP"}]}`,
	}
}
