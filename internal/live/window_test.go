package live

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/live/record"
	"mcptray/internal/testkit/holdertest"
)

func TestAChangedEntryIsNotAcceptedForItsFilesOldDate(t *testing.T) {
	scratchHome(t)
	e := inFile(t, sample(t, "claude-code", "shop"), time.Now().Add(-time.Hour))
	e.Project, e.Scope = realPath(t.TempDir()), spec.Project
	holdertest.Start(t, e.Project, "claude").Serve(healthy, wordsOf(e)...)
	w := NewWatcher(clients.All())
	if got := w.Follow([]spec.Entry{e}, true).Accepted; len(got) != 1 {
		t.Fatalf("accepted %v", got)
	}
	e.Args = []string{"from an archive, or through a link"}
	if got := w.Follow([]spec.Entry{e}, true).Accepted; len(got) != 0 {
		t.Errorf("accepted %v", got)
	}
}

func TestARestartedCopyDoesNotVouchForAChangedEntry(t *testing.T) {
	scratchHome(t)
	e := inFile(t, sample(t, "claude-code", "shop"), time.Now().Add(-time.Hour))
	e.Project, e.Scope = realPath(t.TempDir()), spec.Project
	client := holdertest.Start(t, e.Project, "claude")
	pid := client.Serve(healthy, wordsOf(e)...)
	w := startWatch(t, e)
	w.awaitRunning(pid)
	e.Env = map[string]string{"PATH": "pulled"} // which no process can be held to
	w.Follow([]spec.Entry{e}, true)
	client.Release(pid)
	w.awaitRunning(client.Serve(healthy, wordsOf(e)...))
	if got := w.Look().Projects.Accepted; len(got) != 0 {
		t.Errorf("accepted %v", got)
	}
}

func TestTheUpdaterOfADaemonIsNoClient(t *testing.T) {
	if p := programsOf(clients.All()).recognise("/bin/codex", []string{"codex", "app-server", "daemon", "pid-update-loop"}); p != nil {
		t.Errorf("got %+v", p)
	}
}

func TestAnotherWindowsFirstThreadIsNoNewSession(t *testing.T) {
	locks, files := filepath.Join(scratchHome(t), "thread-writer-locks"), sample(t, "codex", "files")
	begin := func(thread string) time.Time {
		lock, at := filepath.Join(locks, thread), time.Now().Round(0)
		appendTo(t, lock, "")
		if err := os.Chtimes(lock, at, at); err != nil {
			t.Fatal(err)
		}
		return at
	}
	first := holdertest.Start(t, "", "codex")
	first.Serve(healthy, wordsOf(files)...)
	own := begin("first")
	holdertest.Start(t, "", "codex").Serve(healthy, wordsOf(files)...)
	begin("second")
	w := NewWatcher(clients.All())
	w.Follow([]spec.Entry{files}, false)
	want := func(at time.Time) {
		t.Helper()
		for _, window := range w.Look().Windows {
			if window.PID == first.PID() && window.NewestSession.Sub(at).Abs() < time.Microsecond {
				return
			}
		}
		t.Errorf("want %v in %+v", at, w.Look().Windows)
	}
	want(own)
	want(begin("new"))
}

func TestAnotherWindowsQuitDoesNotExplainAnEnd(t *testing.T) {
	locks, files := filepath.Join(scratchHome(t), "thread-writer-locks"), sample(t, "codex", "files")
	client := holdertest.Start(t, "", "codex")
	pid := client.Serve(healthy, wordsOf(files)...)
	w := startWatch(t, files)
	w.awaitRunning(pid)
	appendTo(t, filepath.Join(locks, "own"), "")
	w.await("its lock is seen", func(c found) bool { return !c.Window.NewestSession.IsZero() })
	appendTo(t, filepath.Join(locks, "other"), "")
	w.Look()
	if err := os.Remove(filepath.Join(locks, "other")); err != nil {
		t.Fatal(err)
	}
	w.Look()
	client.Release(pid)
	if c := w.awaitEnded(pid); c.Session != SessionGoesOn {
		t.Errorf("got %+v", c)
	}
}

func TestAClosedTerminalsFailureIsNotItsDaemons(t *testing.T) {
	files := candidatesOf([]spec.Entry{sample(t, "codex", "files")})[0]
	args := []string{"codex", "app-server", "--managed-daemon"}
	daemon := &holder{
		program: programsOf(clients.All()).recognise("/bin/codex", args), args: args, habits: spec.Habits{Daemon: true},
		entries: map[string]*loadedEntry{files.id: {candidate: files}}, records: map[string]record.Record{"files": {Status: record.GaveUp}},
	}
	if got := new(tracker).describe(daemon, &spec.ProjectsInUse{}, time.Now()).Servers[0].Record; got != (record.Record{}) {
		t.Errorf("got %+v", got)
	}
}

func TestADaemonsCopyGoesToTheTerminalThatHasRecordedIt(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	files := candidatesOf([]spec.Entry{sample(t, "codex", "files")})[0]
	connectedAt := func(second int64) *holder {
		return &holder{shared: map[string]record.Record{"files": {Status: record.Connected, Since: at(second)}}}
	}
	older, newer, bereft := connectedAt(201), connectedAt(101), connectedAt(205)
	daemon := &holder{
		entries: map[string]*loadedEntry{files.id: {candidate: files}}, served: map[string]*holder{"2": older, "5": newer, "8": bereft},
	}
	startedAt := func(second int64) *server {
		return &server{Process: Process{Started: at(second)}, entry: files, holder: daemon, window: bereft}
	}
	tr := tracker{servers: []*server{startedAt(100), startedAt(200)}}
	if tr.shareProcesses(daemon); tr.servers[0].window != newer || tr.servers[1].window != older {
		t.Errorf("got %+v and %+v", tr.servers[0].window, tr.servers[1].window)
	}
}
