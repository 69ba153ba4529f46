package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/launch/proc"
)

func TestDependenciesAreThePackagesAndNotTheData(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	for name, content := range map[string]string{
		"mono/node_modules/zod/index.js": "", "mono/app/node_modules/@mcp/sdk/index.js": "", "mono/app/node_modules/@types/node/a": "",
		"mono/app/dist/main.js": "", "mono/app/package.json": `{"dependencies": {"@mcp/sdk": "1", "zod": "4"}}`,
		"fresh/package.json": "{", "fresh/main.js": "",
		"_npx/7f/node_modules/srv/package.json": "{}", "_npx/7f/node_modules/srv/cli.js": "",
		"py/.venv/pyvenv.cfg": "", "py/.venv/lib/python3.13/site-packages/mcp/a": "", "py/main.py": "", "py/.venv/bin/python.exe": "",
		"conda/bin/python.exe": "", "conda/lib/python3.12/site-packages/mcp/a": "", "notes/notes.db": "",
	} {
		path := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o700) != nil {
			t.Fatal("cannot write", path)
		}
	}
	const sitePackages = "py/.venv/lib/python3.13/site-packages"
	for line, want := range map[string]string{
		"node --trace-warnings mono/app/dist/main.js notes/notes.db": "mono/app/dist/main.js mono/app/node_modules " +
			"mono/app/node_modules/@mcp mono/node_modules",
		"node fresh/main.js":                     "fresh/main.js fresh/node_modules",
		"node fresh":                             "fresh/node_modules",
		"node _npx/7f/node_modules/srv/cli.js":   "_npx/7f/node_modules _npx/7f/node_modules/srv/cli.js",
		"uv run py/main.py":                      sitePackages + " py/main.py",
		"py/.venv/bin/python.exe -m srv":         sitePackages,
		"conda/bin/python.exe -m srv":            "conda/lib/python3.12/site-packages",
		"server --root mono --db notes/notes.db": "",
	} {
		words := strings.Fields(line)
		var got []string
		for _, path := range Dependencies([]proc.Spec{{Command: words[0], Args: words[1:], Dir: home}}) {
			if inside, found := strings.CutPrefix(path, home); found {
				got = append(got, filepath.ToSlash(inside[1:]))
			}
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
