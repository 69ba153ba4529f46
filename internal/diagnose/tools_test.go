package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"mcptray/internal/check"
	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/testkit/healthtest"
)

func toolWith(name, schema string) check.Tool {
	return check.Tool{Name: name, Definition: fmt.Appendf(nil, `{"name":%q,"inputSchema":%s}`, name, schema)}
}

// judged gives the state, the cause and its subject, and the causes of the notes.
func judged(e spec.Entry, tools ...check.Tool) string {
	verdict := Entry(e, Facts{Check: &Check{Result: check.Result{Listed: true, Tools: tools}}})
	words := fmt.Sprint(verdict.State, " ", verdict.Reason.Cause, " ", healthtest.FirstArg(verdict.Reason))
	for _, note := range verdict.Notes {
		words += " +" + string(note.Cause)
	}
	return strings.Join(strings.Fields(words), " ")
}

func TestAToolIsRefusedOnlyByTheClientsWithTheRule(t *testing.T) {
	const object = `{"type":"object"}`
	named := func(length int) check.Tool { return toolWith(strings.Repeat("n", length), object) }
	taking := func(parameter string) check.Tool {
		return toolWith("t", `{"type":"object","properties":{`+parameter+`}}`)
	}
	dotted, union := toolWith("a.b", object), toolWith("t", `{"type":"object","anyOf":[{}]}`)
	for _, c := range []struct {
		client health.Client
		tool   check.Tool
		want   string
	}{
		{"claude-desktop", dotted, "warn tool-name a.b"},
		{"codex", dotted, "ok"},
		{"copilot", dotted, "ok +tool-name"},
		{"claude-code", named(64 - len("mcp__s__")), "ok"},
		{"claude-code", named(65 - len("mcp__s__")), "ok +tool-name-long"},
		{"claude-code", named(121), "warn tool-name-long mcp__s__" + named(121).Name},
		{"gemini", named(121), "ok"},
		{"kiro", union, "warn tool-union t (anyOf)"},
		{"vscode", union, "ok"},
		{"kiro", taking(`"p":{"anyOf":[{}]}`), "ok"},
		{"vscode", taking(`"p":{"anyOf":[{"type":"array"}]}`), "warn tool-array t (p)"},
		{"vscode", taking(`"p":{"type":"array","items":{}}`), "ok"},
		{"vscode", taking(`"p":{"type":"object","default":{"type":"array"}}`), "ok"},
		{"cursor", taking(`"p":{"type":"array"}`), "ok"},
		{"claude-code", taking(`"ids[]":{}`), "warn tool-parameter t (ids[])"},
		{"claude-code", taking(`"p":{"type":"int"}`), "warn tool-schema t (p)"},
		{"claude-code", taking(`"type":{"type":"string"},"required":{"type":["boolean","null"]}`), "ok"},
	} {
		e := spec.Entry{Client: c.client, Owner: clients.Find(c.client), Name: "s"}
		if got := judged(e, c.tool); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.client, c.tool.Definition, got, c.want)
		}
		e.Tools.Except = []string{c.tool.Name}
		if got := judged(e, c.tool); got != "ok" {
			t.Errorf("%s, %s switched off: got %q", c.client, c.tool.Definition, got)
		}
	}
}

func TestTooManyTools(t *testing.T) {
	tools := make([]check.Tool, 101)
	for i := range tools {
		tools[i] = toolWith(fmt.Sprint("t", i), "{}")
	}
	windsurf := spec.Entry{Client: "windsurf", Owner: clients.Find("windsurf")}
	if over, at := judged(windsurf, tools...), judged(windsurf, tools[1:]...); over != "warn too-many-tools 101" || at != "ok" {
		t.Errorf("got %q over the limit and %q at it", over, at)
	}

	entries := []spec.Entry{windsurf, windsurf, {Client: "zed"}}
	for count, want := range map[int]string{50: "0 0 0", 51: "1 1 0"} {
		rows := make([]health.Server, len(entries))
		for i := range rows {
			rows[i].ToolCount = &count
		}
		NoteCrowding(rows, func(row int) []spec.Entry { return entries[row : row+1] })
		if got := fmt.Sprint(len(rows[0].Notes), len(rows[1].Notes), len(rows[2].Notes)); got != want {
			t.Errorf("%d tools each: got notes %s, want %s", count, got, want)
		}
	}
}
