package monitor

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/sys/process"
)

// fakeClients are the running clients of a world.
type fakeClients struct {
	copies   []live.Copy
	followed []spec.Entry
	changed  func(live.View) // nil while no watcher runs
}

type fakeWatcher struct{ *world }

func (f fakeWatcher) Follow(entries []spec.Entry) { f.locked(func() { f.clients.followed = entries }) }
func (f fakeWatcher) Poll()                       {}
func (f fakeWatcher) End(int, time.Time) error    { return nil }

func (f fakeWatcher) Run(ctx context.Context, changed func(live.View)) {
	f.locked(func() { f.clients.changed = changed })
	<-ctx.Done()
	f.locked(func() { f.clients.changed = nil })
}

func (w *world) watched() (watched bool) {
	w.locked(func() { watched = w.clients.changed != nil })
	return watched
}

func (w *world) report(missing ...string) {
	var changed func(live.View)
	w.locked(func() { changed = w.clients.changed })
	changed(live.View{Copies: slices.Clone(w.clients.copies), Missing: missing})
	w.pass(time.Millisecond)
}

// startCopy has the entry's client start a copy.
func (w *world) startCopy(e spec.Entry) {
	w.clients.copies = append(w.clients.copies, live.Copy{
		Entry: e.ID(), Client: e.Client, Reconnect: clients.Find(e.Client).Reconnect,
		PID: 100 + len(w.clients.copies), Started: time.Now(), Seen: time.Now(), Memory: 80 << 20,
		Holder: live.Holder{PID: 7, Habits: spec.Habits{Lifetime: spec.UntilQuit}},
	})
	w.report()
}

// kill ends the newest copy.
func (w *world) kill() {
	newest := &w.clients.copies[len(w.clients.copies)-1]
	newest.Ended, newest.Ending = time.Now(), process.Killed
	w.report()
}

func (w *world) copiesOfFilesAre(want ...health.CopyState) {
	w.t.Helper()
	var got []health.CopyState
	for _, c := range w.server("files").Live {
		got = append(got, c.State)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the copies are %v, want %v", got, want)
	}
}

// startHeld starts a monitor beside a client that holds a copy, and lets the first check pass.
func (w *world) startHeld(e spec.Entry) {
	w.start()
	w.startCopy(e)
	w.pass(time.Minute)
	w.takeChecks(e.Name)
}

func TestALostCopyWarnsOnceUntilItIsReplaced(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.copiesOfFilesAre(health.Connected)
		w.takeRecords()

		w.kill()
		w.pass(5 * time.Second)
		w.shows("files warn")
		w.copiesOfFilesAre(health.Lost)
		w.notified("Cursor has lost its link to files")
		if got := w.server("files").Reason.Cause; got != health.CauseClientLost {
			w.t.Fatalf("the cause is %s", got)
		}
		if got := w.takeRecords(); !slices.Contains(got, files.ID()+"=warn") {
			w.t.Fatalf("the history has %v", got)
		}
		w.pass(3 * time.Minute)
		w.checked("files", 1)

		w.Refresh()
		w.pass(time.Minute)
		w.shows("files warn")
		w.notified()

		w.startCopy(files)
		w.pass(10 * time.Second)
		w.shows("files ok")
		w.copiesOfFilesAre(health.Connected)
	})
}

func TestALossEndsWithItsClient(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.kill()
		w.pass(5 * time.Second)
		w.shows("files warn")
		w.clients.copies = nil
		w.report()
		w.shows("files ok")
		w.copiesOfFilesAre()
	})
}

func TestALostCopyOfABrokenServerIsToldOnceAsDead(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.set("files", crashing)
		w.kill()
		w.pass(5 * time.Second)
		w.shows("files dead")
		w.notified("files is down")
		w.checked("files", 1)
	})
}

func TestALossStartsOnlyTheLaunchOfItsClient(t *testing.T) {
	mine, theirs := command("files"), command("files")
	theirs.Client = "claude-code"
	theirs.Inherited = []string{"ROOT=elsewhere"}
	simulate(t, []spec.Entry{mine, theirs}, func(w *world) {
		w.startHeld(mine)
		var before, after int
		w.locked(func() { before = w.launches })
		w.kill()
		w.pass(10 * time.Second)
		w.locked(func() { after = w.launches })
		if before != 2 || after != 3 {
			w.t.Fatalf("%d launches at first and %d after the loss, want 2 and 3", before, after)
		}
		if got := w.server("files").Affects; !slices.Equal(got, []health.Client{mine.Client}) {
			w.t.Fatalf("the loss affects %v", got)
		}
	})
}

func TestEachLossOfAPausedServerIsToldWithoutACheck(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.SetAutomatic(files.ID(), false)
		for range 2 {
			w.pass(time.Hour)
			w.kill()
			w.pass(5 * time.Second)
			w.shows("files warn")
			w.notified("Cursor has lost its link to files")
			w.startCopy(files)
			w.pass(10 * time.Second)
			w.shows("files paused")
		}
		w.checked("files", 0)
	})
}

func TestAClientThatGetsNoCopyCallsForOneCheck(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files, command("other")}, func(w *world) {
		w.start()
		w.pass(time.Minute)
		w.takeChecks("files")
		w.takeChecks("other")
		w.set("files", crashing)
		w.report(files.ID())
		w.pass(5 * time.Second)
		w.shows("files dead, other ok")
		w.checked("files", 1)
		w.checked("other", 0)
	})
}

func TestALossIsNotStoredAsTheServersResult(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.kill()
		w.pass(time.Minute)
		w.shows("files warn")
		w.start()
		w.pass(10 * time.Second)
		w.shows("files ok")
	})
}

func TestTwoDeathsDuringChecksPauseAServer(t *testing.T) {
	files := command("files")
	collide := func(w *world, after time.Duration) {
		w.CheckNow(files.ID())
		w.pass(after)
		w.kill()
		w.pass(20 * time.Second)
		w.startCopy(files)
		w.pass(20 * time.Second)
	}
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.set("files", fake{takes: time.Second})
		w.startHeld(files)
		collide(w, 500*time.Millisecond)
		collide(w, 4*time.Second) // too long after the check to be its doing
		w.shows("files ok")
		collide(w, 2500*time.Millisecond)
		w.shows("files collides")

		w.start()
		w.shows("files collides")
		w.SetAutomatic(files.ID(), true)
		w.pass(10 * time.Second)
		w.shows("files ok")
	})
}

func TestWatchClientsOffStopsTheLiveView(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.kill()
		w.pass(5 * time.Second)
		w.edit(func() { w.settings.NoClientWatch = true })
		w.shows("files ok")
		w.copiesOfFilesAre()
		if w.watched() {
			w.t.Fatal("the watcher still runs")
		}
		if err := w.EndLeftover(100, time.Now()); !errors.Is(err, live.ErrNotLeftover) {
			w.t.Fatalf("ending a process gave %v", err)
		}
	})
}

func TestNoProcessIsWatchedWithoutACommand(t *testing.T) {
	simulate(t, []spec.Entry{local("web")}, func(w *world) {
		w.start()
		if w.watched() {
			w.t.Fatal("a watcher runs")
		}
	})
}
