package remedy

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mcptray/internal/sys/pattern"
)

func FuzzTellingLine(f *testing.F) {
	f.Add("Error: boom\n  at x\n\xff")
	f.Fuzz(func(t *testing.T, stderr string) {
		for word := range strings.FieldsSeq(tellingLine(Statements(stderr))) {
			if utf8.ValidString(stderr) && !strings.Contains(plainText(stderr), strings.TrimSuffix(word, "…")) {
				t.Fatalf("made up %q", word)
			}
		}
	})
}

func TestEveryRuleCompilesAndHasASource(t *testing.T) {
	all := slices.Concat(
		npmRules, nodeRules, pythonRules, dockerRules, managerRules, systemRules, serverRules, resourceRules,
		launcherRules, promptRules, silenceRules, httpRules,
	)
	for _, r := range all {
		if r.source == "" || r.advice == "" {
			t.Errorf("%s lacks a source or advice", r.line())
		}
		for _, p := range []pattern.Lazy{r.line, r.unless, r.with} {
			if p != nil && p.In("") {
				t.Errorf("%s matches anything", p())
			}
		}
	}
}
