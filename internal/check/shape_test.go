package check_test

import (
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	. "mcptray/internal/testkit/mcptest"
)

// Each verdict is that of the TypeScript SDK's client, version 1.32.
func TestShapesThatTypeScriptClientsDemand(t *testing.T) {
	tool := func(more string) Hook { return listing(`{"name":"a","inputSchema":{"type":"object"},` + more + `}`) }
	output := func(more string) Hook { return tool(`"outputSchema":{"type":"object",` + more + `}`) }
	envelope := func(before, more string) Hook {
		return On("tools/list", func(e Exchange) { e.JSON(before + e.Reply(`{"tools":[]}`+more)) })
	}
	badGreeting, badTool := outcome{health.Warn, health.CauseMalformed, health.StageHandshake, 3}, warnAtList(health.CauseBadTool, 1)
	for name, c := range map[string]struct {
		hook Hook
		want outcome
	}{
		"tools as PHP's empty array": {greeting(`"tools":{}`, `"tools":[]`), badGreeting},
		"tools as true":              {greeting(`"tools":{}`, `"tools":true`), badGreeting},
		"null capability":            {greeting(`"tools":{}`, `"tools":{},"prompts":null`), badGreeting},
		"null listChanged":           {greeting(`"tools":{}`, `"tools":{"listChanged":null}`), badGreeting},
		"logging as an array":        {greeting(`"tools":{}`, `"tools":{},"logging":[]`), ok(3)},
		"null instructions":          {greeting(`"capabilities"`, `"instructions":null,"capabilities"`), badGreeting},
		"null server title":          {greeting(`"name"`, `"title":null,"name"`), badGreeting},
		"null error beside a result": {envelope("", `,"error":null`), warnAtList(health.CauseMalformed, 0)},
		"byte order mark":            {envelope("\uFEFF", ""), ok(0)},
		"capitalised list":           {result("tools/list", `{"Tools":[]}`), warnAtList(health.CauseNoToolsArray, -1)},
		"boolean property":           {listing(`{"name":"a","inputSchema":{"type":"object","properties":{"x":true}}}`), badTool},
		"number among required":      {listing(`{"name":"a","inputSchema":{"type":"object","required":[1]}}`), badTool},
		"null hint":                  {tool(`"annotations":{"readOnlyHint":null}`), badTool},
		"null icons":                 {tool(`"icons":null`), badTool},
		"null _meta":                 {tool(`"_meta":null`), badTool},
		"every optional field": {
			tool(`"annotations":{"readOnlyHint":true},"icons":[{"src":"x"}],"execution":{"taskSupport":"optional"},"_meta":{},"own":null`), ok(1),
		},
		"dangling reference": {output(`"properties":{"x":{"$ref":"#/$defs/x"}}`), badTool},
		"sound reference":    {output(`"properties":{"x":{"$ref":"#/$defs/a~1b%20c"}},"$defs":{"a/b c":{}}`), ok(1)},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, runHTTP(t, NewServer(t, c.hook).URL), spec.Traits{}, c.want)
		})
	}
}

func TestAFlawThatAClientTakesDoesNotHideAnother(t *testing.T) {
	const sound = `{"name":"a","inputSchema":{"type":"object"},`
	for _, c := range []struct {
		tools []string
		want  spec.Flaws
	}{
		{[]string{`{"name":"a"}`}, spec.NoInput},
		{[]string{`{"name":"a","inputSchema":{"required":null}}`}, spec.UntypedInput},
		{[]string{`{"name":"a","inputSchema":{"type":"object","properties":[]}}`}, spec.WrongProperties},
		{[]string{`{"name":"a","inputSchema":{"type":"object","properties":{"x":true},"required":null}}`}, spec.LooseInput},
		{[]string{sound + `"outputSchema":{"type":"object","items":{"$ref":"#/x"}},"annotations":null}`}, spec.DanglingRef | spec.NullField},
		{[]string{sound + `"outputSchema":null}`, sound + `"annotations":{"title":null,"readOnlyHint":1}}`}, spec.BadOutput | spec.WrongField},
	} {
		var got spec.Flaws
		for _, flaw := range runHTTP(t, NewServer(t, listing(c.tools...)).URL).ToolFlaws {
			got |= flaw.Kind
		}
		if got != c.want {
			t.Errorf("%s: got %b, want %b", c.tools, got, c.want)
		}
	}
}
