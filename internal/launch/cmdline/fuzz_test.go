package cmdline

import (
	"slices"
	"strings"
	"testing"
)

func FuzzWords(f *testing.F) {
	for _, text := range []string{`a "b c"'d' && e`, "#!/usr/bin/env -S node --x\r\n", "set \"p=node\"\r\n@call \"%p%\" a | b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, word := range Words(text) {
			if word.Start < end || !slices.Equal(Split(text[word.Start:word.End]), []string{word.Text}) {
				t.Fatalf("%+v is not at its place", word)
			}
			end = word.End
		}
		if program, _ := Interpreter(text); program != "" && !strings.HasPrefix(text, "#!") {
			t.Fatalf("%q from a text with no #!", program)
		}
		for _, program := range BatchPrograms(text) {
			if program == "" || strings.ContainsAny(program, "\n\"%") {
				t.Fatalf("%q is no program", program)
			}
		}
	})
}
