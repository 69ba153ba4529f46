package launch

import (
	"slices"
	"strings"
	"testing"
)

func FuzzPrepare(f *testing.F) {
	for _, line := range []string{ // | parts the words
		"npx|-s|-y|--package=a|-p|github:b/c|d", "bun|x|-p|a@latest|b", "uv|tool|run|--refresh-package|a|b", "node|npm-cli.js|install",
		"docker|-H|h|container|run|--pull|always|--rm|a", "wsl|podman|compose|run|--rm|a",
		`sh|-c|if a; then docker run --rm -i "b c"; fi && bunx d@latest`, "cmd|/c|docker run|--rm|a",
	} {
		f.Add(line)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		words := strings.Split(text, "|")
		line := Line{words[0], slices.Clone(words[1:])}
		for _, fromCache := range []bool{false, true} {
			got, care := Prepare(Launch{Line: line, Dir: dir}, fromCache)
			if got.Command != words[0] || !slices.Equal(line.Args, words[1:]) {
				t.Fatalf("the entry itself was changed: %q", got.Line)
			}
			if mayEdit := len(care.Sweeps) > 0 || fromCache && line.Parse().Downloads(); !mayEdit && !slices.Equal(got.Args, line.Args) {
				t.Fatalf("edited without need: %q", got.Args)
			}
			for _, sweep := range care.Sweeps {
				if strings.Count(strings.Join(got.Args, " "), "--label "+sweep.Label) != 1 {
					t.Fatalf("%q lacks %s", got.Args, sweep.Label)
				}
				if _, removes := sweep.Remove(""); removes || !strings.HasSuffix(strings.Join(sweep.Find().Args, " "), sweep.Label) {
					t.Fatalf("the sweep is not kept to its label: %+v", sweep)
				}
			}
		}
		p := Process{Args: words, Environ: []string{"npm_config_cache=" + dir}}
		p.Work([]Process{p})
		for _, path := range p.NpxPaths(nil) { // these may be deleted
			if !strings.HasPrefix(path, dir) || len(path) != len(dir+"/_npx/0123456789abcdef") {
				t.Fatalf("%s is not a folder of npx's cache", path)
			}
		}
	})
}

// FuzzParse gives one text to each shell, as its script and as every file.
func FuzzParse(f *testing.F) {
	for _, text := range append([]string{
		"f() { f \"$@\" \"$@\"; }; f a; a=$b$b; c=($a); eval \"$0\" $(./a) <(. b); shift; cd; exec ${1:-npm} ci",
		"set \"p=node\"\r\n@call \"%p%\" %~dp0a %* | b", "$a = npx mcp-remote $env:B; & { ssh $args }", `{"scripts": {"start": "npm start"}}`,
		"#!/usr/bin/env -S sh -e\nnpx mcp-remote@1.2.3 http://h --header 'a:${b}'", "execSync('bun x', ['-p'])",
	}, wrappings...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range []Line{
			{"sh", []string{"-c", text}}, {"cmd", []string{"/c", text}}, {"pwsh", []string{"-c", text}}, {"./a", nil}, {"npm", []string{"start"}},
		} {
			p := Launch{Line: line}.ParseWith(func(string) (string, bool) { return text, true })
			if len(p.Commands) == 0 || len(p.Commands) > mostCommands || p.Titles()[0][0] != line.Command {
				t.Fatalf("%d commands, with the titles %q", len(p.Commands), p.Titles())
			}
			for _, c := range p.Commands {
				for _, w := range c.words {
					if w.inScript && (w.commandStart > w.start || w.start >= w.end || w.end > len(line.Args[w.arg])) {
						t.Fatalf("%+v is not in its script", w)
					}
				}
			}
			guards(p)
			p.Container()
			p.Files()
			line.edited(p.offlineEdits())
		}
		if program := Shebang(text); program != "" && !strings.HasPrefix(text, "#!") {
			t.Fatalf("%q from a text with no #!", program)
		}
		for _, program := range BatchPrograms(text) {
			if program == "" || strings.ContainsAny(program, "\n\"%") {
				t.Fatalf("%q is no program", program)
			}
		}
	})
}
