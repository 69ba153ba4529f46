//go:build unix

package roster

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
)

// atLogin gives the user a shell that knows more than the session, and counts its runs.
func atLogin(t *testing.T) (_ *user, runs func() int) {
	u := newUser(t)
	u.LacksShell = true
	t.Setenv("SHELL", u.write("shell", `#!/bin/sh
echo >> "$HOME/runs"
SHOP_TOKEN=opensesame PATH="$HOME/bin:$PATH" exec /bin/sh -c "$4"`))
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Setenv("SHOP_TOKEN", "")
	equal(t, os.Unsetenv("SHOP_TOKEN"), nil)
	return u, func() int {
		log, _ := os.ReadFile(u.path("runs"))
		return strings.Count(string(log), "\n")
	}
}

func TestTheLoginShellIsAskedOnce(t *testing.T) {
	u, runs := atLogin(t)
	tool := u.write("bin/tool", "#!/bin/sh")
	u.servers(cursorFile, `"a": {"command": "tool", "env": {"T": "${env:SHOP_TOKEN}"}}, "b": {"command": "sh"}`)
	for range 2 {
		r := u.load()
		equal(t, r.Servers[0].Entries[0].Env["T"], "opensesame")
		equal(t, r.Servers[0].ShellPath, tool)
		equal(t, r.Servers[1].ShellPath, "")
	}
	equal(t, runs(), 1)
}

func TestALoginShellThatFailedIsAskedAgain(t *testing.T) {
	u, _ := atLogin(t)
	tool := u.write("bin/tool", "#!/bin/sh")
	u.servers(cursorFile, `"a": {"command": "tool"}`)
	shell := os.Getenv("SHELL")
	t.Setenv("SHELL", u.write("failing", "#!/bin/sh\nexit 1"))
	equal(t, only(t, u.load()).ShellPath, "")

	t.Setenv("SHELL", shell)
	u.RereadEnvironment()
	equal(t, only(t, u.load()).ShellPath, tool)
}

func TestPipesAreRefusedWithoutATerminalToo(t *testing.T) {
	u, runs := atLogin(t)
	u.File.Path = u.path("pipe")
	equal(t, syscall.Mkfifo(u.File.Path, 0o600), nil)
	u.Flags = func(set *settings.Settings) { set.Only = []string{u.File.Path} }
	problems := u.load().Base.Problems
	equal(t, len(problems), 2)
	equal(t, problems[0].Reason.Quote, "a pipe, not a file")
	equal(t, problems[1].Reason.Cause, health.CauseNotAFile)
	equal(t, runs(), 0)
}

func TestWhenTheLoginShellIsSpared(t *testing.T) {
	u, runs := atLogin(t)
	u.servers(cursorFile, `"a": {"command": "tool"}`)
	u.LacksShell = false
	u.load()
	equal(t, runs(), 0)

	u.LacksShell = true
	u.write("config.yaml", "loginShell: false")
	u.load()
	equal(t, runs(), 0)

	u.write("config.yaml", "")
	named := u.servers("named.json", `"a": {"url": "http://127.0.0.1:1/mcp"}`)
	u.Flags = func(set *settings.Settings) { set.Only = []string{named} }
	u.load()
	equal(t, runs(), 0)

	u.servers("named.json", `"a": {"url": "http://127.0.0.1:1/mcp", "headers": {"A": "${SHOP_TOKEN}"}}`)
	equal(t, only(t, u.load()).Target.Headers["A"], "opensesame")
}
