//go:build e2e && linux

// Package launchers tries checks with the real npx, pnpm, bunx and uvx, against a registry on loopback.
package launchers

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
	"mvdan.cc/sh/v3/shell"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
	"mcptray/internal/testkit/registrytest"
)

func TestMain(m *testing.M) {
	mcptest.ServeIfChild()
	m.Run()
}

// isolated runs a test where the only processes are its own.
func isolated(t *testing.T, test func(binary string)) {
	if clienttest.Isolated(t) {
		apptest.WithBinary(test)
	}
}

// A world is a user with empty caches, and one server.
type world struct {
	*apptest.User
	t        *testing.T
	registry *registrytest.Registry
	words    []string
	stderr   string // of the last launch that failed
}

func newWorld(t *testing.T, binary, line string) *world {
	words, err := shell.Fields(line, nil)
	if err != nil {
		t.Fatal(err)
	}
	w := &world{apptest.NewUser(t, binary), t, registrytest.New(), words, ""}
	t.Cleanup(w.registry.Close)
	w.Env = append(w.Env, w.registry.Env()...)
	env := map[string]string{}
	for _, pair := range w.registry.Env() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	w.Env = append(w.Env, "TMPDIR="+w.Home) // where bunx installs
	env["TMPDIR"] = w.Home
	w.WriteServers(".cursor/mcp.json", apptest.Servers{"demo": {Command: w.words[0], Args: w.words[1:], Env: env}})
	return w
}

// launch starts the server, and gives its version or else the verdict. Unless fromCache, that is what a client would get.
func (w *world) launch(fromCache bool) string {
	result := check.Run(w.t.Context(), check.Target{
		Transport: health.Stdio, Command: w.words[0], Args: w.words[1:], Environ: w.Env, Dir: w.Home,
		Timeout: 2 * time.Minute, FromCache: fromCache,
	})
	verdict := diagnose.Entry(spec.Entry{}, diagnose.Facts{Check: &diagnose.Check{Result: result}})
	if verdict.State == health.OK {
		return result.ServerVersion
	}
	w.stderr = result.Stderr
	return string(verdict.State) + " " + string(verdict.Reason.Cause)
}

func (w *world) expect(what, got, want string) {
	w.t.Helper()
	if got != want {
		w.t.Fatalf("%s: got %q, want %q\n%s", what, got, want, w.stderr)
	}
}

// others are the running processes of the namespace, but for its first and the test.
func others() []*psutil.Process {
	all, _ := psutil.Processes()
	return slices.DeleteFunc(all, func(p *psutil.Process) bool {
		line, _ := p.Cmdline()
		return line == "" || p.Pid == 1 || int(p.Pid) == os.Getpid()
	})
}

func awaitNoProcess(t *testing.T) {
	t.Helper()
	defer func() {
		for _, p := range others() {
			t.Log(p.Cmdline())
		}
	}()
	mcptest.Eventually(t, "no process is left", func() bool { return len(others()) == 0 })
}
