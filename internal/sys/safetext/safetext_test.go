package safetext

import "testing"

func TestTextDropsWhatCouldControlATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"два\tслова\nand 😀":        "два\tслова\nand 😀",
		"\x1b[1;31mred\x1b[0m":     "red",
		"\x1b[2J\x1b[?25lcleared":  "cleared",
		"\x1b]0;title\aafter":      "]0;titleafter",
		"a\x00b\x7fc\u009bd\r\n":   "abcd\n",
		"exe.\u202etxt\u2066":      "exe.txt",
		"one\u2028two\u2029":       "one\ntwo\n",
		"bad \xff byte\uffff here": "bad \ufffd byte here",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLineCountsCharactersNotBytes(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "",
		"\t a\r\n\tb  c\n": "a b c",
		"слово":            "слово",
		"словом":           "слов…",
		"abcdef":           "abcd…",
		"\x1b[31mabcde":    "abcde",
	} {
		if got := Line(text, 5); got != want {
			t.Errorf("Line(%q, 5) = %q, want %q", text, got, want)
		}
	}
}
