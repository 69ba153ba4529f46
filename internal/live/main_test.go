package live

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	holdertest.HoldIfChild()
	ServeIfChild()
	m.Run()
}

var (
	healthy  = []string{BehaviourVariable + "=healthy"}
	stubborn = []string{BehaviourVariable + "=stubborn"} // has a child; both outlive their input and ignore SIGTERM
)

func command(client health.Client, name string, words ...string) spec.Entry {
	return spec.Entry{
		Client: client, Owner: clients.Find(client), Name: name,
		Launch: spec.Launch{Transport: health.Stdio, Command: words[0], Args: words[1:]},
	}
}

// sample is an entry for the test binary that no other test's process fits.
func sample(t *testing.T, client health.Client, name string) spec.Entry {
	return command(client, name, Command(), t.Name(), name)
}

func wordsOf(e spec.Entry) []string { return append([]string{e.Command}, e.Args...) }

// A watch is a running Watcher with all that it has reported.
type watch struct {
	*Watcher
	t *testing.T

	mu     sync.Mutex
	copies []Copy
}

func startWatch(t *testing.T, entries ...spec.Entry) *watch {
	w := &watch{Watcher: NewWatcher(clients.All()), t: t}
	w.Follow(entries)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		w.Run(ctx, func(view View) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.copies = view.Copies
		})
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
		if t.Failed() {
			t.Logf("last view: %+v", w.copies)
		}
	})
	return w
}

func (w *watch) latest() []Copy {
	w.Poll()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.copies
}

// await gives the first copy that fits.
func (w *watch) await(what string, fits func(Copy) bool) (found Copy) {
	w.t.Helper()
	Eventually(w.t, what, func() bool {
		copies := w.latest()
		at := slices.IndexFunc(copies, fits)
		if at >= 0 {
			found = copies[at]
		}
		return at >= 0
	})
	return found
}

func (w *watch) awaitRunning(pid int) Copy {
	w.t.Helper()
	return w.await("the copy is found", func(c Copy) bool { return c.PID == pid && c.Runs() })
}

func (w *watch) awaitEnded(pid int) Copy {
	w.t.Helper()
	return w.await("the copy ends", func(c Copy) bool { return c.PID == pid && !c.Runs() })
}

func (w *watch) awaitNone() {
	w.t.Helper()
	Eventually(w.t, "no copy is left", func() bool { return len(w.latest()) == 0 })
}

func signal(t *testing.T, pid int, signal os.Signal) {
	t.Helper()
	id, _ := process.PID(pid).Identify()
	if err := id.Signal(signal); err != nil {
		t.Fatal(err)
	}
}

// scratchHome points every system's idea of the user's folders at an empty one.
func scratchHome(t *testing.T) string {
	home := realPath(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CODEX_HOME"} {
		t.Setenv(name, home)
	}
	return home
}
