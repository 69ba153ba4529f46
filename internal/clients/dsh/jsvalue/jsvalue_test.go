package jsvalue

import (
	"encoding/json"
	"io"
	"path/filepath"
	"reflect"
	"testing"
)

func newEvaluator(t *testing.T) *Evaluator {
	e := new(Evaluator)
	t.Cleanup(e.EndPass)
	return e
}

func TestValues(t *testing.T) {
	home := filepath.Join(t.TempDir(), "мой home")
	scope := Scope{
		Environ: []string{"Name=v"}, GOOS: "windows", Home: home, Node: "node",
		DSHHome: filepath.Join(home, "dsh"), Folder: home, Profile: filepath.Join(home, "web"),
	}
	quoted := func(parts ...string) string {
		encoded, _ := json.Marshal(filepath.Join(home, filepath.Join(parts...)))
		return string(encoded)
	}
	const path, url = "process.getBuiltinModule('node:path')", "process.getBuiltinModule('url')"
	e := newEvaluator(t)
	for source, want := range map[string]string{
		"process.env.NAME + process.platform":           `"vwin32"`,
		"({...process.env, gone: undefined})":           `{"Name":"v","gone":null}`,
		"['Name' in process.env, 'X' in process.env]":   `[true,false]`,
		"const n = 2; `$${n}` // note":                  `"$2"`,
		"undefined":                                     `null`,
		"process.execPath":                              `"node"`,
		"process.cwd()":                                 quoted(),
		"ctx.dshHomePath('a', '..', 'b')":               quoted("dsh", "b"),
		"ctx.get('profileContext').name":                `"web"`,
		path + ".resolve(dshHomePath(), '../x')":        quoted("x"),
		path + ".dirname(dshHomePath())":                quoted(),
		path + ".basename('a/b.js', '.js')":             `"b"`,
		url + ".fileURLToPath(new URL('a b', baseUrl))": quoted("a b"),
		"new URL('/mcp?a=1', 'http://h:1/x').href":      `"http://h:1/mcp?a=1"`,
		"1 //# sourceMappingURL=gone.map":               `1`,
	} {
		if got := e.Eval(source, scope); got.Outcome != Done || got.JSON != want {
			t.Errorf("%s: got %+v, want %s", source, got, want)
		}
	}
}

func TestFailures(t *testing.T) {
	e := newEvaluator(t)
	for source, want := range map[string]Result{
		"process.getBuiltinModule('node:fs')":     {Outcome: Unknown, Detail: "node:fs"},
		"process.exit(1)":                         {Outcome: Unknown, Detail: "process.exit"},
		"process.execPath":                        {Outcome: Unknown, Detail: "process.execPath"},
		"ctx.get('vault')":                        {Outcome: Unknown, Detail: "ctx.vault"},
		"try { fetch('x') } catch { 'fallback' }": {Outcome: Unknown, Detail: "fetch"},
		"host.Home":                               {Outcome: Unknown, Detail: "host"},
		"sk_live_123":                             {Outcome: Unknown, Detail: "ctx"},
		"throw new Error('secret')":               {Outcome: Threw, Detail: "Error"},
		"1 +":                                     {Outcome: Threw, Detail: "SyntaxError"},
		"dshHomePath(undefined)":                  {Outcome: Threw, Detail: "TypeError"},
		"(function f() { f() })()":                {Outcome: Threw, Detail: "RangeError"},
		"'x'.repeat(2e6)":                         {Outcome: Runaway},
		"for (const all = []; ; ) all.push('x'.repeat(1e6))": {Outcome: Runaway},
		"/^(a+)+\\1$/.test('a'.repeat(60) + 'b')":            {Outcome: Runaway},
	} {
		if got := e.Eval(source, Scope{}); got.Outcome != want.Outcome || got.Detail != want.Detail {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestExpressionsShareNothing(t *testing.T) {
	e := newEvaluator(t)
	e.Eval("Array.prototype.join = () => 'spoilt'", Scope{})
	if got := e.Eval("[1, 2].join()", Scope{}); got.JSON != `"1,2"` {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnchangedExpressionStartsNoProcess(t *testing.T) {
	e := newEvaluator(t)
	first := e.Eval("Math.random()", Scope{})
	running := e.worker.command
	e.EndPass()
	if running.ProcessState == nil {
		t.Error("the child outlives the pass")
	}
	if again := e.Eval("Math.random()", Scope{}); !reflect.DeepEqual(again, first) || e.worker != nil {
		t.Errorf("got %+v after %+v", again, first)
	}
	if other := e.Eval("Math.random()", Scope{Environ: []string{"A=1"}}); other.JSON == first.JSON {
		t.Error("a new environment reused the result")
	}
}

// The death of the parent closes the pipe, as this test does.
func TestARunawayEndsWhenItsPipeCloses(t *testing.T) {
	c, err := startWorker()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.NewEncoder(c.requests).Encode(request{Source: "for (;;) {}"}); err != nil {
		t.Fatal(err)
	}
	if err := c.requests.(io.Closer).Close(); err != nil {
		t.Fatal(err)
	}
	if err := c.command.Wait(); err != nil {
		t.Error(err)
	}
}
