package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCmdsComplaintIsKnownInAnyLanguage(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"shim.cmd": "SET \"_prog=node\"\r\nset KEY=\r\n\"%_prog%\" a.js\r\n", "here.exe": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	const (
		english = "'\"node\"' is not recognized as an internal or external command,\r\noperable program or batch file.\r\n"
		german  = "Der Befehl \"node\" ist entweder falsch geschrieben oder\r\nkonnte nicht gefunden werden.\r\n"
		cp866   = "\"node\" \xad\xa5 \xef\xa2\xab\xef\xa5\xe2\xe1\xef\r\n\xaa\xae\xac\xa0\xad\xa4\xae\xa9.\r\n"
	)
	for _, c := range []struct{ line, stderr, want string }{ // | parts the words
		{"cmd|/c|npx|-y|a", "\xff", "npx"},
		{"CMD.EXE|/d|/C|npx -y a", "", "npx"},
		{"cmd|/c|/no such/npx.cmd|a", "", "/no such/npx.cmd"},
		{"shim.cmd", english, "node"},
		{"shim.cmd", german, "node"},
		{"cmd|/c|shim.cmd", cp866, "node"},
		{"cmd|/c|cd a && node b.js", cp866, "node"},
		{"cmd|/c|cd a && node b.js", "TypeError: x", ""},
		{"shim.cmd", "KeyError: 'KEY'", ""},
		{"shim.cmd", english + "going on\nTypeError: x", ""},
		{"cmd|/c|here.exe", "'here.exe' failed", ""},
		{"cmd|/c|%TOOL%|a", "", ""},
		{"here.exe|/c|node", english, ""},
	} {
		words := strings.Split(c.line, "|")
		if got := MissedByCmd(Spec{Command: words[0], Args: words[1:], Environ: []string{"PATH=" + dir}}, c.stderr); got != c.want {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
