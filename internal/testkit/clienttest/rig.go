//go:build e2e && linux

package clienttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
)

// FolderVariable names the folder that e2e/clients/install filled, if that is not .cache/clients.
const FolderVariable = "MCPTRAY_TEST_CLIENTS"

// patience only ends a broken test: on a busy machine a client takes half a minute to start.
const patience = 2 * time.Minute

// A Rig is a user's machine with the clients installed.
type Rig struct {
	User    *apptest.User
	Model   *Model
	Project string // the folder that the clients start in; a test may change it
	// Env is what the clients' shell has, and mcptray lacks.
	Env []string
	// JobControl puts a shell above the clients, so that Ctrl-Z suspends one. Enter then continues it.
	JobControl bool

	t         testing.TB
	installed string
}

// New puts the clients and their Node on the user's PATH. It works only where Isolated is true.
func New(t testing.TB, user *apptest.User) *Rig {
	t.Helper()
	if !inside() {
		t.Fatal("real clients call their vendors: begin the test with clienttest.Isolated")
	}
	r := &Rig{User: user, Model: NewModel(t), Project: filepath.Join(user.Home, "project"), t: t, installed: Installed(t)}
	r.must(os.MkdirAll(r.Project, 0o700))
	path := []string{filepath.Join(r.installed, "node", "bin"), filepath.Join(r.installed, "node_modules", ".bin"), "/usr/bin", "/bin"}
	user.Env = append(user.Env, "PATH="+strings.Join(path, ":"), "npm_config_update_notifier=false")
	t.Cleanup(r.endStragglers)
	return r
}

// Installed is the folder that e2e/clients/install filled. Its node/bin has Node.
func Installed(t testing.TB) string {
	t.Helper()
	root, _ := os.Getwd()
	for root != filepath.Dir(root) && !exists(filepath.Join(root, "go.mod")) {
		root = filepath.Dir(root)
	}
	folder := cmp.Or(os.Getenv(FolderVariable), filepath.Join(root, ".cache", "clients"))
	if !exists(filepath.Join(folder, "installed-lock.json")) {
		t.Fatalf("no clients in %s: run e2e/clients/install", folder)
	}
	return folder
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Configure saves commands and URLs as the client's user-wide servers, allows calls to them, and marks Project as trusted.
func (r *Rig) Configure(client Client, servers apptest.Servers) { client.configure(r, servers) }

// ConfigureProject saves servers in Project's own file, and approves them where the client would ask.
func (r *Rig) ConfigureProject(client Client, servers apptest.Servers) {
	name, content, err := client.project(servers)
	r.must(err)
	folder, err := filepath.Rel(r.User.Home, r.Project)
	r.must(err)
	r.User.Write(filepath.Join(folder, name), string(content))
	if client.ID == ClaudeCode.ID {
		r.writeJSON(filepath.Join(folder, ".claude/settings.local.json"), object{"enabledMcpjsonServers": slices.Sorted(maps.Keys(servers))})
	}
}

// Command prepares the client to run in Project with the model as its provider.
func (r *Rig) Command(client Client, args ...string) *exec.Cmd {
	if client.flags != nil {
		args = slices.Concat(client.flags(r.Model.URL), args)
	}
	cmd := r.User.Command(filepath.Join(r.installed, "node_modules", ".bin", client.program), args...)
	cmd.Dir, cmd.Env = r.Project, append(cmd.Env, r.Env...)
	if client.env != nil {
		cmd.Env = append(cmd.Env, client.env(r.Model.URL)...)
	}
	return cmd
}

// Run runs the client to its end, with no terminal.
func (r *Rig) Run(client Client, args ...string) apptest.Ending {
	r.t.Helper()
	cmd := r.Command(client, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	r.must(cmd.Start())
	limit := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	defer limit.Stop()
	_ = cmd.Wait() // the outcome is in ProcessState
	return apptest.Ending{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Headless sends one prompt with no terminal, and gives the tools that the client offered the model.
func (r *Rig) Headless(client Client, flags ...string) (tools []string, ending apptest.Ending) {
	r.t.Helper()
	r.Model.TakeTools()
	ending = r.Run(client, slices.Concat(flags, client.headless)...)
	return r.Model.TakeTools(), ending
}

// endStragglers ends the daemons that have the user's home, and would write to it while it is removed.
func (r *Rig) endStragglers() {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environ, _ := os.ReadFile(file)
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if err == nil && bytes.Contains(environ, []byte("HOME="+r.User.Home+"\x00")) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	time.Sleep(200 * time.Millisecond)
}

func (r *Rig) writeJSON(name string, content object) {
	text, err := json.MarshalIndent(content, "", "  ")
	r.must(err)
	r.User.Write(name, string(text))
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
