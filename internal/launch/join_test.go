package launch

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestJoin(t *testing.T) {
	for _, c := range []struct {
		shell Quoting
		words []string
		want  string
	}{
		{Unix, []string{"npm", "view", "@scope/pkg@1.2"}, "npm view @scope/pkg@1.2"},
		{Unix, []string{"A=b", "my file", "~", ""}, `'A=b' 'my file' '~' ''`},
		{Unix, []string{"echo", "two\nlines"}, ""},
		{Unix, []string{"echo", "back\u202eward"}, ""},
		{Windows, []string{"npm", "view", "@scope/pkg"}, `npm view "@scope/pkg"`},
		{Windows, []string{`C:\Program Files\a.exe`, `C:\Users\Анна`, `C:\x`}, `& "C:\Program Files\a.exe" "C:\Users\Анна" C:\x`},
		{Windows, []string{"echo", "%PATH%"}, ""},
		{Windows, []string{"echo", "$(date)"}, ""},
		{Windows, []string{"echo", "a”;b"}, ""},
		{Windows, []string{"npm", "a&b"}, ""},
	} {
		if got := c.shell.Join(c.words...); got != c.want {
			t.Errorf("%q: got %s, want %s", c.words, got, c.want)
		}
	}
}

func FuzzAShellReadsBackWhatWasJoined(f *testing.F) {
	if runtime.GOOS == "windows" {
		f.Skip("needs sh")
	}
	for _, word := range []string{`it's`, `a\'b\`, "$(echo x) `echo y` $HOME", "*; echo z", "#x", "{a,b}", "!!", "=ls", "файл", `"`} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		line := Unix.Join("printf", "[%s]", word)
		if line == "" {
			if !strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' }) {
				t.Fatalf("%q was refused", word)
			}
			return
		}
		if got, err := exec.Command("sh", "-c", line).Output(); err != nil || string(got) != "["+word+"]" {
			t.Errorf("%s printed %s, %v", line, got, err)
		}
	})
}
