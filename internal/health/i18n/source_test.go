package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
)

// parse reads the source, tests aside, of the packages that match a pattern.
func parse(t *testing.T, pattern string) (*token.FileSet, []*ast.File) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(pattern, "*.go"))
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return positions, files
}

// declared maps the value of every constant of a type, in the packages that match a pattern, to its place.
func declared(t *testing.T, pattern, typeName string) map[string]token.Position {
	values := map[string]token.Position{}
	positions, files := parse(t, pattern)
	for _, file := range files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || spec.Type == nil || types.ExprString(spec.Type) != typeName {
				continue
			}
			for _, value := range spec.Values {
				text, _ := strconv.Unquote(types.ExprString(value))
				if earlier, taken := values[text]; taken {
					t.Errorf("%s: %q is also declared at %s", positions.Position(value.Pos()), text, earlier)
				}
				values[text] = positions.Position(value.Pos())
			}
		}
	}
	if len(values) == 0 {
		t.Fatalf("no %s is declared in %s", typeName, pattern)
	}
	return values
}

// messages reads a language's catalog, by key.
func messages(t *testing.T, l Language) map[string]*goi18n.Message {
	byKey := map[string]*goi18n.Message{}
	file := "catalog/" + string(l) + ".toml"
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := goi18n.ParseMessageFileBytes(content, file, map[string]goi18n.UnmarshalFunc{"toml": toml.Unmarshal})
	if err != nil {
		t.Fatal(file, err)
	}
	for _, message := range parsed.Messages {
		byKey[message.ID] = message
	}
	return byKey
}
