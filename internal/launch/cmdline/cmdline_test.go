package cmdline

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		"":                           nil,
		`cd /a && (run -x; b|c)`:     {"cd", "/a", "run", "-x", "b", "c"},
		`-H 'A: b c' -H B:"it's d"`:  {"-H", "A: b c", "-H", "B:it's d"},
		`"C:\My Tools\x.exe" "a&b"`:  {`C:\My Tools\x.exe`, "a&b"},
		`a quote "that never closes`: {"a", "quote", `"that`, "never", "closes"},
	} {
		if got := Split(line); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", line, got, want)
		}
	}
}
