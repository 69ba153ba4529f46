package live

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	holdertest.HoldIfChild()
	ServeIfChild()
	home, _ := os.MkdirTemp("", "home") // or the clients of whoever runs the tests would pass for ours
	defer func() { _ = os.RemoveAll(home) }()
	_ = os.Setenv("HOME", home)
	_ = os.Setenv("USERPROFILE", home)
	if m.Run() == 0 && runtime.GOOS == "linux" {
		fmt.Println("again, as on Windows and macOS, which do not show a process's input")
		inputOf = func(process.PID) process.Input { return "" }
		m.Run()
	}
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

// A found is a server's process in a view, with what surrounds it.
type found struct {
	Process
	Entry  string
	Window Window // the zero value for a leftover
	Record record.Record
}

func processesIn(view View) (all []found) {
	for _, w := range view.Windows {
		for _, s := range w.Servers {
			for _, p := range s.Processes {
				all = append(all, found{p, s.ID, w, s.Record})
			}
		}
	}
	for _, l := range view.Leftovers {
		all = append(all, found{Process: l.Process, Entry: l.ID})
	}
	return all
}

func look(entries ...spec.Entry) View {
	w := NewWatcher(clients.All())
	w.Follow(entries, false)
	return w.Look()
}

// A watch is a running Watcher with its latest view.
type watch struct {
	*Watcher
	t      *testing.T
	latest atomic.Pointer[View]
}

func startWatch(t *testing.T, entries ...spec.Entry) *watch {
	w := &watch{Watcher: NewWatcher(clients.All()), t: t}
	w.Follow(entries, false)
	w.latest.Store(&View{})
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		w.Run(ctx, func() View {
			view := w.Look()
			w.latest.Store(&view)
			return view
		})
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
		if t.Failed() {
			t.Logf("last view: %+v", w.latest.Load())
		}
	})
	return w
}

func (w *watch) processes() []found {
	w.Poll()
	return processesIn(*w.latest.Load())
}

// await gives the first process that fits.
func (w *watch) await(what string, fits func(found) bool) (first found) {
	w.t.Helper()
	Eventually(w.t, what, func() bool {
		all := w.processes()
		at := slices.IndexFunc(all, fits)
		if at >= 0 {
			first = all[at]
		}
		return at >= 0
	})
	return first
}

func (w *watch) awaitRunning(pid int) found {
	w.t.Helper()
	return w.await("the process is found", func(c found) bool { return c.PID == pid && c.Runs() })
}

func (w *watch) awaitEnded(pid int) found {
	w.t.Helper()
	return w.await("the process ends", func(c found) bool { return c.PID == pid && !c.Runs() })
}

func (w *watch) awaitNone() {
	w.t.Helper()
	Eventually(w.t, "no process is left", func() bool { return len(w.processes()) == 0 })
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
