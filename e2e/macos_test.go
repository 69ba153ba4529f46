//go:build e2e && linux

package e2e

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// The macOS tray needs cgo, and so Apple's SDK, to compile. Its Go can be checked without either.
func TestTheMacTrayTypeChecks(t *testing.T) {
	const systray = "fyne.io/systray"
	list := func(args ...string) string {
		return tool(t, "", "env", append([]string{"GOOS=darwin", "CGO_ENABLED=0", "go", "list"}, args...)...)
	}
	files := token.NewFileSet()
	compiled := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(list("-export", "-f", "{{.Export}}", path))
	})
	mac := build.Default
	mac.GOOS, mac.CgoEnabled = "darwin", true
	var config types.Config
	check := func(path string) (*types.Package, error) {
		found, err := mac.ImportDir(list("-f", "{{.Dir}}", path), 0)
		if err != nil {
			return nil, err
		}
		var parsed []*ast.File
		for _, name := range slices.Concat(found.GoFiles, found.CgoFiles) {
			file, err := parser.ParseFile(files, filepath.Join(found.Dir, name), nil, 0)
			if err != nil {
				return nil, err
			}
			parsed = append(parsed, file)
		}
		own := config
		own.IgnoreFuncBodies = path == systray // they use C's types
		return own.Check(path, files, parsed, nil)
	}
	config = types.Config{FakeImportC: true, Importer: importerFunc(func(path string) (*types.Package, error) {
		if path == systray {
			return check(path)
		}
		return compiled.Import(path)
	})}
	tray, err := check("mcptray/internal/tray")
	if err != nil {
		t.Fatal(err)
	}
	if tray.Scope().Lookup("watchHost") == nil {
		t.Error("the build without cgo was checked")
	}
}
