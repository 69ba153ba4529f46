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

	c, now := newCensus(clients.All()), time.Now()
	c.candidates = candidatesOf([]spec.Entry{files})
	c.take(now)
	c.take(now.Add(youth / 2))
	if c.holders[pid] == nil {
		t.Fatal("the script does not pass for a client, so nothing is tested")
	}
	Eventually(t, "it has become the server", func() bool {
		signal(t, int(pid), syscall.SIGCONT)
		return slices.Equal(pid.Args(), wordsOf(files))
	})
	c.take(now.Add(2 * youth))
	if c.holders[pid] != nil || c.holders[process.PID(client.PID())] == nil {
		t.Errorf("the clients are %v, want %d and not %d", c.holders, client.PID(), pid)
	}
}
