package clients

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mcptray/internal/health"
)

func TestEveryClientHasATitleAndAFileOfItsOwn(t *testing.T) {
	for _, c := range All() {
		if c.Title == "" || c.ID.Title() != c.Title || Find(c.ID) != c {
			t.Errorf("%s has no title, or shares its id", c.ID)
		}
		if _, err := os.Stat(fileStem(c.ID) + ".go"); err != nil && c.ID != health.UnknownClient {
			t.Error(err)
		}
	}
}

func fileStem(id health.Client) string { return strings.ReplaceAll(string(id), "-", "_") }

// What is particular to a client belongs in its declaration, so no other code has a use for its id.
func TestAClientsIDIsWrittenOnlyInItsOwnFiles(t *testing.T) {
	project, checked := os.DirFS("../.."), 0
	for _, top := range []string{"cmd", "internal"} {
		err := fs.WalkDir(project, top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "internal/testkit/") {
				return err
			}
			source, err := fs.ReadFile(project, path)
			for _, text := range stringLiterals(source) {
				id := health.Client(text)
				if Find(id) != nil && id != health.UnknownClient && !strings.HasPrefix(path, "internal/clients/"+fileStem(id)) {
					t.Errorf("%s names the client %q: declare the fact in internal/clients/%s.go", path, id, fileStem(id))
				}
			}
			checked++
			return err
		})
		if err != nil || checked == 0 {
			t.Fatalf("read %d files in %s: %v", checked, top, err)
		}
	}
}

func stringLiterals(source []byte) (texts []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

func TestANamedFileKeepsTheKeysThatItsClientDeclares(t *testing.T) {
	m := newMachine(t)
	m.Only = []string{m.write("amp/settings.json", `{"amp.mcpServers": {"a": {"command": "run"}}}`)}
	m.expect("amp:a run")
}
