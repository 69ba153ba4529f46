package document

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"mcptray/internal/health"
)

// render writes a tree on one line, with strings quoted.
func render(n *Node) string {
	var parts []string
	switch {
	case n.Is(Map):
		for _, field := range n.Fields() {
			parts = append(parts, field.Key+":"+render(field.Value))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case n.Is(List):
		for _, item := range n.Items() {
			parts = append(parts, render(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case n.Is(String):
		return "'" + n.Text + "'"
	case n.Is(Script):
		return "js(" + n.Text + ")"
	case n.Is(Null):
		return "null"
	}
	return n.Text
}

var trees = []struct {
	syntax     Syntax
	text, want string
}{
	{JSON, `{"a": 1, "b": [true, null, "\/"], "a": 2.50}`, `{a:2.50 b:[true null '/']}`},
	{JSON, `{"a": "// b,]", /* "c": 1, */} // end`, `{a:'// b,]'}`},
	{TOML, "a.b = 1_0\n[[c]]\nd = {e = [1, 'x']}\n[[c]]\n[c.f]\n[a.g]", `{a:{b:10 g:{}} c:[{d:{e:[1 'x']}} {f:{}}]}`},
	{YAML, "[no, On, 2026-01-02, 1_000, 0x1F, 1e3, True, ~, '1', !!str 2, !!js a.b ]",
		`['no' 'On' '2026-01-02' '1_000' 0x1F 1e3 true null '1' '2' js(a.b)]`},
	{YAML, "---\na: &x {b: 1}\n<<: *x\n", `{a:{b:1} <<:{b:1}}`},
	{Dotenv, "# c\r\nexport A = b c # d\r\njunk\nB=\"x\\ny # z\"\nC='$A\n2'\nD=\nA2=`'`", "{A:'b c' B:'x\ny # z' C:'$A\n2' D:'' A2:'''}"},
}

func TestTrees(t *testing.T) {
	for _, c := range trees {
		doc, err := Parse([]byte(c.text), c.syntax, nil)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := render(doc.Root); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestShapeDropsTheRest(t *testing.T) {
	doc, _ := Parse([]byte(`{"a": {"x": {"k": [1], "l": 2}}, "b": 3}`), JSON, Shape{"a": {"*": {"k": nil}}})
	if got := render(doc.Root); got != "{a:{x:{k:[1]}}}" {
		t.Error(got)
	}
}

func TestQuirks(t *testing.T) {
	doc, _ := Parse([]byte("\ufeff{\n/* a, \n*/ \"b\": \"\xe0\"\n,}"), JSON, nil)
	if want := []FoundQuirk{{BOM, 1}, {Comment, 2}, {TrailingComma, 4}, {NotUTF8, 3}}; !reflect.DeepEqual(doc.Quirks, want) {
		t.Errorf("got %v, want %v", doc.Quirks, want)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x]"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf(", a%d: &a%[1]d [*a%d, *a%[2]d]", i, i-1)
	}
	return "{" + text + "}"
}

func TestErrorsGiveALineAndNoValue(t *testing.T) {
	for _, c := range []struct {
		syntax Syntax
		text   string
		line   int
		cause  health.Cause
	}{
		{JSON, "{\n\"a\": \"hunter2\"\n\"b\": 1}", 3, health.CauseSyntax},
		{JSON, "// c\n{\"a\": hunter2}", 2, health.CauseSyntax},
		{JSON, "{\n\"a\": \"C:\\hunter2\"}", 2, health.CauseBackslash},
		{JSON, "{\n\"a\": \"hunter2", 2, health.CauseCutShort},
		{JSON, "{}\n{}", 2, health.CauseSecondDocument},
		{JSON, "{\x00}\x00", 1, health.CauseEncoding},
		{JSON, strings.Repeat("[", 1e6), 1, health.CauseTooDeep},
		{TOML, "a = 1\nb = hunter2", 2, health.CauseSyntax},
		{TOML, "[a]\nb = 'hunter2'\n[a]", 3, health.CauseSyntax},
		{TOML, "a = 1\nb = '\xe0'", 2, health.CauseEncoding},
		{TOML, strings.Repeat("a.", 1e3) + "a = 1", 1, health.CauseTooDeep},
		{YAML, "a: 1\nb: *hunter2\nc: 2", 2, health.CauseSyntax},
		{YAML, "- a:\n    b: 1\n    c: 2\n   d: hunter2\n- e", 4, health.CauseSyntax},
		{YAML, "a: 1\nb: !hunter2 x", 2, health.CauseYAMLTag},
		{YAML, "a: 1\na: hunter2", 2, health.CauseDuplicateKey},
		{YAML, "a: 1\n---\nb: 2", 2, health.CauseSecondDocument},
		{YAML, "a: 1\nb: [x,\n  http://h?hunter2]\nc: 1", 3, health.CauseYAMLQuestion},
		{YAML, "a: 1\nb: \"\\/hunter2\"", 2, health.CauseYAMLSlash},
		{Any, "```json\n{}\n```", 1, health.CauseCodeFence},
		{JSON, "{\n“a”: 1}", 2, health.CauseLookalike},
		{YAML, "a:\u00a01\nb: 2", 1, health.CauseLookalike},
		{YAML, "a:\n\tb: 2", 2, health.CauseYAMLTab},
		{YAML, "&a [*a]", 1, health.CauseTooDeep},
		{YAML, aliasBomb(), 1, health.CauseTooManyValues},
	} {
		_, err := Parse([]byte(c.text), c.syntax, nil)
		if err == nil || err.Line != c.line || err.Reason.Cause != c.cause || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%.40q: got %v, want line %d: %s", c.text, err, c.line, c.cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range trees {
		f.Add([]byte(c.text), uint8(c.syntax))
	}
	f.Fuzz(func(t *testing.T, data []byte, syntax uint8) {
		doc, err := Parse(data, Syntax(syntax)%(Any+1), nil)
		if (doc == nil) == (err == nil) || err != nil && (err.Reason.IsZero() || err.Line > len(data)+1) {
			t.Errorf("got %v and %v", doc, err)
		}
	})
}
