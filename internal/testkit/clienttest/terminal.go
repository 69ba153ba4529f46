//go:build e2e && linux

package clienttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Terminal is a tmux window in which a client runs.
type Terminal struct {
	rig    *Rig
	client Client
	socket string
}

// Open starts the client in a terminal of its own, and waits until it takes input.
// Each call opens another window, in the folder that Project names then.
func (r *Rig) Open(client Client, args ...string) *Terminal {
	r.t.Helper()
	term := r.Launch(client, args...)
	term.Await(client.ready)
	return term
}

// Launch is Open without the wait, for a client that will ask a question first.
func (r *Rig) Launch(client Client, args ...string) *Terminal {
	r.t.Helper()
	folder, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	r.must(err)
	term := &Terminal{rig: r, client: client, socket: filepath.Join(folder, "socket")}
	cmd := r.Command(client, slices.Concat(client.interactive, args)...)
	if r.JobControl {
		cmd.Args = append([]string{"sh", "-mc", `"$@"; while [ $? -gt 128 ] && echo suspended-job && read line; do fg; done`, "sh"}, cmd.Args...)
	}
	// Given one word, tmux would pass it to a shell.
	start := term.tmux(slices.Concat([]string{"new-session", "-d", "-x", "160", "-y", "50", "env"}, cmd.Args)...)
	start.Env, start.Dir = cmd.Env, cmd.Dir
	r.must(start.Run())
	r.t.Cleanup(func() {
		if r.t.Failed() {
			r.t.Logf("screen of %s:\n%s", client.ID, term.Screen())
		}
		term.Close()
		_ = os.RemoveAll(folder)
	})
	return term
}

// PID is the process that the terminal started: the client, or a launcher above it.
func (term *Terminal) PID() int {
	term.rig.t.Helper()
	text, err := term.tmux("display-message", "-p", "#{pane_pid}").Output()
	term.rig.must(err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	term.rig.must(err)
	return pid
}

func (term *Terminal) tmux(args ...string) *exec.Cmd {
	return term.rig.User.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", term.socket}, args...)...)
}

// Screen is the text that the terminal shows; "" once it has closed.
func (term *Terminal) Screen() string {
	text, _ := term.tmux("capture-pane", "-p").Output()
	return strings.TrimSpace(string(text))
}

// Await waits until the screen matches a pattern.
func (term *Terminal) Await(pattern string) {
	term.rig.t.Helper()
	wanted := regexp.MustCompile(pattern)
	term.rig.Eventually("a screen like "+pattern, func() bool { return wanted.MatchString(term.Screen()) })
}

// AwaitGone waits until the screen no longer shows a text.
func (term *Terminal) AwaitGone(text string) {
	term.rig.t.Helper()
	term.rig.Eventually("a screen without "+text, func() bool { return !strings.Contains(term.Screen(), text) })
}

// Type enters a line.
func (term *Terminal) Type(line string) {
	term.rig.t.Helper()
	term.Press("-l", line)
	term.Await(regexp.QuoteMeta(line))
	time.Sleep(time.Second) // or the clients take Enter for part of a paste
	term.Press("Enter")
}

// Press sends keys by their names in tmux, such as Down, Escape or C-c.
func (term *Terminal) Press(keys ...string) {
	term.rig.t.Helper()
	term.rig.must(term.tmux(append([]string{"send-keys"}, keys...)...).Run())
}

// Ask sends a prompt, and gives the tools that the client offered the model.
func (term *Terminal) Ask() (tools []string) {
	term.rig.t.Helper()
	term.rig.Model.TakeTools()
	term.Type("hello")
	term.rig.Eventually("a request with tools", func() bool {
		tools = term.rig.Model.TakeTools()
		return len(tools) > 0
	})
	term.Await(Reply)
	return tools
}

// Quit leaves the client as its user would, and waits for its end.
func (term *Terminal) Quit() {
	term.rig.t.Helper()
	if term.client.quit == "" {
		term.Press("C-c")
	} else {
		term.Type(term.client.quit)
	}
	term.rig.Eventually(term.client.ID+" ends", func() bool { return term.tmux("has-session").Run() != nil })
}

// Close closes the terminal under the client.
func (term *Terminal) Close() {
	_ = term.tmux("kill-server").Run() // fails if the client has ended
}

// Eventually waits for a condition, for as long as a client may take, and fails the test if it never holds.
func (r *Rig) Eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("never happened: %s", what)
		}
	}
}
