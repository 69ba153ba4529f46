package live

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

func entriesByPID(view View) map[int]string {
	found := map[int]string{}
	for _, c := range processesIn(view) {
		found[c.PID] = c.Entry
	}
	return found
}

func TestLookFindsEachWindowsCopyAndNoOther(t *testing.T) {
	inClaude, inCodex := sample(t, "claude-code", "files"), sample(t, "codex", "files")
	serve := func(args ...string) int { return holdertest.Start(t, "", args...).Serve(healthy, wordsOf(inClaude)...) }
	want := map[int]string{serve("claude"): inClaude.ID(), serve("claude", "--resume"): inClaude.ID(), serve("codex"): inCodex.ID()}
	serve("claude", "mcp", "list")
	serve("mcptray", "check")
	serve("gemini") // has no such entry

	view := look(inClaude, inCodex)
	if got := entriesByPID(view); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, c := range processesIn(view) {
		if c.Memory == 0 || !c.Runs() || time.Since(c.Started).Abs() > time.Hour {
			t.Errorf("got %+v", c)
		}
	}
}

func TestEntriesWithOneCommandLineAreToldApart(t *testing.T) {
	here, elsewhere := realPath(t.TempDir()), t.TempDir()
	account := func(name, token string) spec.Entry {
		e := sample(t, "claude-code", "same")
		e.Name, e.Env = name, map[string]string{"TOKEN": token}
		return e
	}
	inProject := func(folder string) spec.Entry {
		e := sample(t, "claude-code", "local")
		e.Project = folder
		return e
	}
	entries := []spec.Entry{
		account("work", "a"), account("home", "b"), inProject(elsewhere), inProject(""), inProject(here), sample(t, "config", "named"),
	}
	client := holdertest.Start(t, here, "claude")
	want := map[int]string{
		client.Serve(append([]string{"TOKEN=b"}, healthy...), wordsOf(entries[0])...): "claude-code:home",
		client.Serve(healthy, wordsOf(entries[2])...):                                 entries[4].ID(),
		client.Serve(healthy, wordsOf(entries[5])...):                                 "config:named",
	}
	if got := entriesByPID(look(entries...)); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADSHProfileHoldsItsOwnEntries(t *testing.T) {
	web, headless := sample(t, "dsh", "files"), sample(t, "dsh", "files")
	web.Profile, headless.Profile = "web", "headless"
	want := map[int]string{
		holdertest.Start(t, "", "node", "/usr/bin/dsh", "web").Serve(healthy, wordsOf(web)...):                   web.ID(),
		holdertest.Start(t, "", "node", "/usr/bin/dsh", "--profile", "headless").Serve(healthy, wordsOf(web)...): headless.ID(),
	}
	if got := entriesByPID(look(web, headless)); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEndIsReportedUntilTheClientEnds(t *testing.T) {
	files := sample(t, "claude-code", "files")
	w, client := startWatch(t, files), holdertest.Start(t, "", "claude")
	pid := client.Serve(healthy, wordsOf(files)...)
	w.awaitRunning(pid)
	client.Release(pid)
	ended := w.awaitEnded(pid)
	if ended.Ending != process.Clean && ended.Ending != process.Untold || ended.Memory != 0 || ended.Window.PID != client.PID() {
		t.Errorf("got %+v", ended)
	}
	client.Kill()
	w.awaitNone()
}

func TestACopyIsFoundOnceItsEntryIsKnown(t *testing.T) {
	files, other := sample(t, "claude-code", "files"), sample(t, "claude-code", "other")
	client := holdertest.Start(t, "", "claude")
	first, second := client.Serve(healthy, wordsOf(files)...), client.Serve(healthy, wordsOf(other)...)
	w := startWatch(t, other)
	w.awaitRunning(second)
	w.change(func(time.Time) { clear(w.pending) }) // as if the first had grown old
	w.Follow([]spec.Entry{files, other}, false)
	w.awaitRunning(first)
}

func TestAChangedEntryWithdrawsItsCopy(t *testing.T) {
	project := realPath(t.TempDir())
	for name, change := range map[string]func(*spec.Entry){
		"off":          func(e *spec.Entry) { e.Standing = spec.SwitchedOff },
		"off-here":     func(e *spec.Entry) { e.OffIn = []string{project} },
		"edited":       func(e *spec.Entry) { e.Env = map[string]string{"MODE": "new"} },
		"other-client": func(e *spec.Entry) { e.Client = "zed" },
	} {
		t.Run(name, func(t *testing.T) {
			files := sample(t, "copilot", "files")
			files.OffIn = []string{t.TempDir()}
			w, client := startWatch(t, files), holdertest.Start(t, project, "copilot")
			pid := client.Serve(healthy, wordsOf(files)...)
			if w.awaitRunning(pid).Withdrawn {
				t.Fatal("withdrawn by another project's switch")
			}
			client.Release(pid)
			w.awaitEnded(pid)
			changed := files
			change(&changed)
			w.Follow([]spec.Entry{changed}, false)
			w.Follow([]spec.Entry{files}, false)
			w.await("the copy stays withdrawn", func(c found) bool { return c.Withdrawn })
		})
	}
}

func TestOnlyALeftoverIsEnded(t *testing.T) {
	files, witness := sample(t, "claude-code", "files"), NewWitness(t)
	client := holdertest.Start(t, "", "claude")
	pid := client.Serve(append([]string{WitnessVariable + "=" + witness.Address}, stubborn...), wordsOf(files)...)
	Eventually(t, "the server has its child", func() bool { return witness.Alive() == 2 })
	w := startWatch(t, files)
	held := w.awaitRunning(pid)
	if err := w.End(pid, held.Started); !errors.Is(err, ErrNotLeftover) {
		t.Errorf("under a running client: %v", err)
	}
	client.Kill()
	w.await("the client's end is seen", func(c found) bool { return c.Runs() && c.Window.PID == 0 })
	for _, err := range []error{w.End(pid, held.Started.Add(time.Second)), w.End(os.Getpid(), held.Started)} {
		if !errors.Is(err, ErrNotLeftover) || witness.Alive() != 2 {
			t.Errorf("another process: %v, with %d alive", err, witness.Alive())
		}
	}
	if err := w.End(pid, held.Started); err != nil {
		t.Error(err)
	}
	Eventually(t, "both have ended", func() bool { return witness.Alive() == 0 })
	w.awaitNone()
}

// inFile gives the entry a file that was last written at some time.
func inFile(t *testing.T, e spec.Entry, written time.Time) spec.Entry {
	e.Source = filepath.Join(t.TempDir(), "config")
	appendTo(t, e.Source, "")
	if err := os.Chtimes(e.Source, written, written); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAProjectsEntryIsAcceptedOnlyAsItsClientHasLoadedIt(t *testing.T) {
	scratchHome(t)
	project, before, after := realPath(t.TempDir()), time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	entry := func(client health.Client, name string, written time.Time, change func(*spec.Entry)) spec.Entry {
		e := inFile(t, sample(t, client, name), written)
		e.Project, e.Scope = project, spec.Project
		change(&e)
		return e
	}
	same := func(*spec.Entry) {}
	approved, started := entry("claude-code", "approved", before, same), entry("crush", "started", before, same)
	entries := []spec.Entry{
		approved, started,
		entry("claude-code", "pulled", after, same),
		entry("claude-code", "pending", before, func(e *spec.Entry) { e.Standing = spec.SwitchedOff }),
		entry("claude-code", "untrusted", before, func(e *spec.Entry) { e.Untrusted = true }),
		entry("claude-code", "elsewhere", before, func(e *spec.Entry) { e.Project = t.TempDir() }),
		entry("claude-code", "above", before, func(e *spec.Entry) { e.Project = filepath.Dir(project) }),
		entry("crush", "no-gate", before, same),
		entry("gemini", "choosy", before, same),
		entry("codex", "errand", before, same),
	}
	claude := holdertest.Start(t, project, "claude")
	claude.Serve(healthy, Command(), "unrelated") // so that it has surely started
	holdertest.Start(t, project, "gemini", "--allowed-mcp-server-names", "other")
	holdertest.Start(t, project, "codex", "mcp", "list")
	holdertest.Start(t, project, "crush").Serve(healthy, wordsOf(started)...)
	w := NewWatcher(clients.All())
	accepts := func(want ...string) {
		t.Helper()
		if got := w.Follow(entries, true).Accepted; !slices.Equal(got, want) {
			t.Errorf("accepted %v, want %v", got, want)
		}
	}
	accepts(approved.ID(), started.ID())

	entries[0] = entry("claude-code", "approved", after, func(e *spec.Entry) { e.Args = []string{"changed"} })
	entries[1] = entry("crush", "started", after, func(e *spec.Entry) { e.Env = map[string]string{"NODE_OPTIONS": "changed"} })
	accepts()
}

func TestAnEntryThatChangesOnDiskStaysTheWindows(t *testing.T) {
	files := sample(t, "claude-code", "files")
	w, client := startWatch(t, files), holdertest.Start(t, "", "claude")
	pid := client.Serve(healthy, wordsOf(files)...)
	w.awaitRunning(pid)
	files.Args = []string{"from", "another", "branch"}
	w.Follow([]spec.Entry{files}, false)
	client.Release(pid)
	if ended := w.awaitEnded(pid); ended.Withdrawn || ended.Entry != files.ID() {
		t.Errorf("got %+v", ended)
	}
}

func TestADaemonsCopyBelongsToAWindowAndASession(t *testing.T) {
	home, project := scratchHome(t), realPath(t.TempDir())
	lock := filepath.Join(home, "thread-writer-locks", "thread.lock")
	appendTo(t, lock, "")
	files := sample(t, "codex", "files")
	window := holdertest.Start(t, project, "codex")
	holdertest.Start(t, home, "codex")
	daemon := holdertest.Start(t, project, "codex", "app-server", "--managed-daemon")
	w := startWatch(t, files)
	pid := daemon.Serve(healthy, wordsOf(files)...)
	if c := w.awaitRunning(pid); c.Window.PID != window.PID() || !c.Window.Habits.Daemon {
		t.Errorf("got %+v, want the window %d", c, window.PID())
	}
	daemon.Release(pid)
	w.await("the session goes on", func(c found) bool { return c.Session == SessionGoesOn })
	if err := os.Remove(lock); err != nil {
		t.Fatal(err)
	}
	w.await("the end was meant", func(c found) bool { return c.Session == SessionOver })
	window.Kill()
	w.awaitNone()
}

func TestOnlyANewThreadOfItsOwnWindowSupersedesACopy(t *testing.T) {
	locks := filepath.Join(scratchHome(t), "thread-writer-locks")
	appendTo(t, filepath.Join(locks, "first.lock"), "")
	files := sample(t, "codex", "files")
	w, client := startWatch(t, files), holdertest.Start(t, "", "codex")
	pid := client.Serve(healthy, wordsOf(files)...)
	w.awaitRunning(pid)
	client.Release(pid)
	w.awaitEnded(pid)

	other := holdertest.Start(t, "", "codex")
	others := other.Serve(healthy, wordsOf(files)...) // only now has it surely loaded, as a client has by the time it makes a lock
	appendTo(t, filepath.Join(locks, "other.lock"), "")
	w.awaitRunning(others)
	w.awaitRunning(other.Serve(healthy, wordsOf(files)...)) // found by a look that began after the lock was made
	if c := w.awaitEnded(pid); c.Session == SessionOver {
		t.Fatal("superseded by another window's thread")
	}
	other.Kill()
	Eventually(t, "the other window is gone", func() bool { return len(w.processes()) == 1 })
	appendTo(t, filepath.Join(locks, "new.lock"), "")
	w.await("it is superseded", func(c found) bool { return c.PID == pid && c.Session == SessionOver })
}

func TestOnlyWhatALogSaysOfThisCopyCounts(t *testing.T) {
	scratchHome(t)
	apps, _ := os.UserConfigDir()
	log := filepath.Join(apps, "Claude", "logs", "mcp-server-my files.log")
	appendTo(t, log, "2020-01-01T00:00:00.000Z [my files] [info] Shutting down server...\n")
	files := sample(t, "claude-desktop", "my files")
	w, client := startWatch(t, files), holdertest.Start(t, "", "claude-desktop")
	pid := client.Serve(healthy, wordsOf(files)...)
	w.awaitRunning(pid)
	signal(t, pid, os.Kill)
	if c := w.awaitEnded(pid); !c.Record.Stopped.IsZero() || !c.Record.Dropped.IsZero() {
		t.Errorf("got %+v", c)
	}
	appendTo(t, log, time.Now().UTC().Format(time.RFC3339Nano)+" [my files] [info] Server transport closed unexpectedly\r\n")
	w.await("the line is read", func(c found) bool { return !c.Record.Dropped.IsZero() })
}

func appendTo(t *testing.T, name, text string) {
	t.Helper()
	errFolder := os.MkdirAll(filepath.Dir(name), 0o700)
	file, errOpen := os.OpenFile(name, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o700)
	_, errWrite := file.WriteString(text)
	if err := errors.Join(errFolder, errOpen, errWrite, file.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestACheckRunFromAClientsShellIsNoCopy(t *testing.T) {
	files := sample(t, "claude-code", "files")
	holdertest.Start(t, "", "claude").Serve(healthy, Command(), "check", "--json")
	own := exec.Command(files.Command, files.Args...)
	own.Env = append(os.Environ(), healthy...)
	input, _ := own.StdinPipe()
	if err := own.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(input.Close(), own.Wait()) }()
	if view := look(files); len(processesIn(view)) > 0 {
		t.Errorf("got %+v", view)
	}
}

func TestAClientInAnotherHomeCountsOnlyByItsCommandLines(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Setenv("HOME", "") // as is usual there
	}
	client := holdertest.Start(t, "", "claude")
	scratchHome(t)
	files, notes := sample(t, "claude-code", "files"), sample(t, "claude-code", "notes")
	notes.Env = map[string]string{BehaviourVariable: "healthy"} // in our own home, this alone would match the first process
	client.Serve(healthy, Command(), t.Name(), "other")
	pid := client.Serve(healthy, wordsOf(files)...)
	w := startWatch(t, files, notes)
	w.awaitRunning(pid)
	if all := w.processes(); len(all) != 1 {
		t.Errorf("got %+v", all)
	}
}
