//go:build unix

package live

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

// Between its fork and its exec a server has its client's command line. A script of the client's name draws that moment out.
func TestAServerFirstReadUnderItsClientsNameIsNoClient(t *testing.T) {
	files, script := sample(t, "codex", "files"), filepath.Join(t.TempDir(), "codex")
	appendTo(t, script, "kill -STOP $$\nexec '"+strings.Join(wordsOf(files), "' '")+"'\n")
	client := holdertest.Start(t, "", "codex")
	pid := process.PID(client.Serve(healthy, "/bin/sh", script))
	id, _ := pid.Identify()
	t.Cleanup(func() { _ = id.Signal(syscall.SIGKILL) }) // a stopped one would not notice that its input has ended
	Eventually(t, "the script runs", func() bool { return slices.Contains(pid.Args(), script) })

	c, now := NewWatcher(clients.All()), time.Now()
	c.candidates = candidatesOf([]spec.Entry{files})
	c.update(now)
	c.update(now.Add(startingFor / 2))
	if c.holders[pid] == nil {
		t.Fatal("the script does not pass for a client, so nothing is tested")
	}
	Eventually(t, "it has become the server", func() bool {
		signal(t, int(pid), syscall.SIGCONT)
		return slices.Equal(pid.Args(), wordsOf(files))
	})
	c.update(now.Add(2 * startingFor))
	if c.holders[pid] != nil || c.holders[process.PID(client.PID())] == nil {
		t.Errorf("the clients are %v, want %d and not %d", c.holders, client.PID(), pid)
	}
}

func TestASuspendedServerIsNoticed(t *testing.T) {
	files := sample(t, "claude-code", "files")
	w, client := startWatch(t, files), holdertest.Start(t, "", "claude")
	pid := client.Serve(healthy, wordsOf(files)...)
	w.awaitRunning(pid)
	signal(t, pid, syscall.SIGSTOP)
	w.await("it is suspended alone", func(c found) bool { return !c.Suspended.IsZero() && !c.Window.Suspended })
	signal(t, pid, syscall.SIGCONT)
	w.await("it runs again", func(c found) bool { return c.Suspended.IsZero() })
}

func TestAServerThatWasOrphanedEarlierIsALeftover(t *testing.T) {
	files := sample(t, "claude-code", "files")
	files.Env = map[string]string{BehaviourVariable: "stubborn"}
	client, witness := holdertest.Start(t, "", "claude"), NewWitness(t)
	pid := client.Serve(append([]string{WitnessVariable + "=" + witness.Address}, stubborn...), wordsOf(files)...)
	Eventually(t, "the server has its child", func() bool { return witness.Alive() == 2 })
	client.Kill()
	otherAccount := files
	otherAccount.Name, otherAccount.Env = "other", map[string]string{BehaviourVariable: "other"}
	w := startWatch(t, otherAccount, files)
	leftover := w.awaitRunning(pid)
	if err := w.End(pid, leftover.Started); err != nil || leftover.Entry != files.ID() || leftover.Window.PID != 0 {
		t.Errorf("got %+v, %v", leftover, err)
	}
	w.awaitNone()
}
