// Package apptest runs the whole program as a user would, in a scratch home.
package apptest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A User has a home folder and an environment, and knows nothing of the real ones.
type User struct {
	Home    string
	Env     []string
	Program string
	t       testing.TB
}

// NewUser gives a user who runs program as mcptray, with no desktop and no configs.
func NewUser(t testing.TB, program string) *User { return NewUserAt(t, program, t.TempDir()) }

// NewUserAt is NewUser with a given home folder.
func NewUserAt(t testing.TB, program, home string) *User {
	home, err := filepath.EvalSymlinks(home)
	if err != nil {
		t.Fatal(err)
	}
	u := &User{Home: home, Program: program, t: t, Env: []string{
		"HOME=" + home, "USERPROFILE=" + home, "SHELL=/bin/sh", "LANG=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "no-bus"), // or the real user's would be found
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
	}}
	u.Env = append(u.Env, "GOCOVERDIR="+t.TempDir()) // without it, a program built for coverage warns on stderr
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP", "TMP", "TMPDIR", "GORACE"} {
		if value, ok := os.LookupEnv(name); ok {
			u.Env = append(u.Env, name+"="+value)
		}
	}
	return u
}

// Write saves a file under the home folder, and gives its path.
func (u *User) Write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// WriteSettings saves mcptray's settings where it looks for them.
func (u *User) WriteSettings(content string) string {
	folder := map[string]string{"windows": "AppData/Roaming", "darwin": "Library/Application Support"}[runtime.GOOS]
	if folder == "" {
		folder = ".config"
	}
	return u.Write(folder+"/mcptray/config.yaml", content)
}

// Opened is the file, in the home folder, that RecordOpening adds a line to.
const Opened = "opened"

// RecordOpening stands in for the browser and the editor on Linux.
func (u *User) RecordOpening() {
	opener := u.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >> ~/"+Opened+"\n")
	u.Env = append(u.Env, "PATH="+filepath.Dir(opener)+":"+os.Getenv("PATH"))
}

// An Entry is one server of an mcpServers file.
type Entry struct {
	Type     string            `json:"type,omitempty"`
	URL      string            `json:"url,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
	Disabled bool              `json:"disabled,omitempty"`
}

// Servers are entries by name.
type Servers map[string]Entry

// WriteServers saves an mcpServers file, and gives its path.
func (u *User) WriteServers(name string, servers Servers) string {
	content, _ := json.MarshalIndent(map[string]Servers{"mcpServers": servers}, "", "  ")
	return u.Write(name, string(content))
}

// Command prepares any program to run as this user.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = slices.Clone(u.Env), u.Home
	return cmd
}

// Start runs mcptray in the background.
func (u *User) Start(args ...string) *Process {
	u.t.Helper()
	return Start(u.t, u.Command(u.Program, args...))
}

// An Ending is what a finished run leaves.
type Ending struct {
	Stdout, Stderr string
	Code           int
}

// Run runs mcptray to its end.
func (u *User) Run(args ...string) Ending {
	u.t.Helper()
	cmd := u.Command(u.Program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	return Ending{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// A Report is the object of check --json, as a script would read it.
type Report struct {
	Ending
	Config       string
	Servers      []Row
	CommentedOut []string
	EDT          []Row
	OrphanPorts  []int
	Problems     []struct{ File, Detail, Cause string }
}

// A Row is a server or an EDT project of a Report.
type Row struct {
	ID, Name, Project, Transport, Endpoint string
	State, Cause, Detail, Hint, Stderr     string
	Protocol                               string `json:"protocolVersion"`
	Tools, MS                              *int
	Clients                                []string
}

// Check runs check --json.
func (u *User) Check(args ...string) Report {
	u.t.Helper()
	report := Report{Ending: u.Run(append([]string{"check", "--json"}, args...)...)}
	if err := json.Unmarshal([]byte(report.Stdout), &report); err != nil {
		u.t.Fatalf("%v in %+v", err, report.Ending)
	}
	return report
}

// Verdicts gives each server by name as "ok 3" or "dead refused".
func (r Report) Verdicts() map[string]string {
	verdicts := map[string]string{}
	for _, row := range r.Servers {
		verdicts[row.Name] = row.Verdict()
	}
	return verdicts
}

// Verdict is the state with the tool count, or else with the cause.
func (r Row) Verdict() string {
	if r.State != "ok" {
		return r.State + " " + r.Cause
	}
	tools, _ := json.Marshal(r.Tools)
	return "ok " + string(tools)
}

// LinkIn gives the address to which a file that was opened for Details sends the browser; "" if there is no such file.
func LinkIn(path string) string {
	content, _ := os.ReadFile(strings.TrimSpace(path))
	_, rest, _ := strings.Cut(string(content), "; url=")
	address, _, _ := strings.Cut(rest, `"`)
	return address
}
