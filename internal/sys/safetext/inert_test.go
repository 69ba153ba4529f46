package safetext

import (
	"regexp"
	"testing"
)

func TestInertLeavesPlainWordsAlone(t *testing.T) {
	for _, text := range []string{"db is down: connection refused", "no answer in 2.5 s (14:02). Try again.", "сервер my_db-2 не отвечает"} {
		if got := Inert(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzInertFormsNoMentionOrLink(f *testing.F) {
	for _, seed := range []string{
		"@everyone <!channel> <@U123> @**all** #general ~town-square", "[x](https://evil.example/a) <https://evil.example|x>",
		"www.evil.example a.b.c.d 10.0.0.1/x пример.рф evil。example", "mailto:a tel:+1 a:b:c", "$(id) `id`", "evil.\x00example h\x01ttp:\x02//x",
	} {
		f.Add(seed)
	}
	active := regexp.MustCompile("[@#<>\\[\\]`$]|://|[.。]\\pL|\\d\\.\\d+\\.\\d|[a-z]:[a-z+]|~[a-z]")
	f.Fuzz(func(t *testing.T, text string) {
		if found := active.FindString(Inert(text)); found != "" {
			t.Errorf("%q is left in %q", found, Inert(text))
		}
	})
}
