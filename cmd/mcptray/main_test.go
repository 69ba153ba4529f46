package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/holdertest"
	"mcptray/internal/testkit/mcptest"
)

const mainVariable = "MCPTRAY_TEST_MAIN"

// The test binary is mcptray itself, and its stdio servers too.
func TestMain(m *testing.M) {
	holdertest.HoldIfChild()
	mcptest.ServeIfChild()
	if systemRoot = os.Getenv(mainVariable); systemRoot != "" {
		main()
	}
	testscript.Main(m, map[string]func(){"mcptray": main, "test-server": mcptest.ServeIfChild})
}

func newUser(t *testing.T) *apptest.User {
	t.Parallel()
	user := apptest.NewUser(t, mcptest.Command())
	user.Env = append(user.Env, mainVariable+"="+user.Home)
	user.WriteSettings("language: en\nloginShell: false\n")
	return user
}

func stdio(behaviour string, witness *mcptest.Witness) apptest.Entry {
	env := map[string]string{mcptest.BehaviourVariable: behaviour}
	if witness != nil {
		env[mcptest.WitnessVariable] = witness.Address
	}
	return apptest.Entry{Command: mcptest.Command(), Env: env}
}

func closedURL(t *testing.T) string { return "http://" + mcptest.FreeAddress(t) + "/mcp" }

func brokenListing(t *testing.T) *mcptest.Server {
	return mcptest.NewServer(t, mcptest.On("tools/list", func(e mcptest.Exchange) { e.JSON(e.Refuse(-32603, "no index")) }))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q in:\n%s", part, text)
		}
	}
}

// filesUnder gives the content of each file, by its path from the folder.
func filesUnder(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, item fs.DirEntry, err error) error {
		if err != nil || item.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
