package monitor

import (
	"context"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

// fakeClients is the one running client of a world.
type fakeClients struct {
	server *live.WindowServer // nil while no client runs
	wake   chan struct{}
}

type fakeWatcher struct{ *world }

func (f fakeWatcher) End(int, time.Time) error { return nil }

func (f fakeWatcher) Poll() {
	select {
	case f.clients.wake <- struct{}{}:
	default:
	}
}

func (f fakeWatcher) Look() live.View {
	view := live.View{At: time.Now()}
	f.locked(func() {
		if s := f.clients.server; s != nil {
			view.Windows = []live.Window{{
				Window: health.Window{PID: 7}, Habits: spec.Habits{Lifetime: spec.UntilQuit}, Servers: []live.WindowServer{*s},
			}}
			view.Windows[0].Servers[0].Processes = slices.Clone(s.Processes)
		}
	})
	return view
}

func (f fakeWatcher) Run(ctx context.Context, look func() live.View) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.clients.wake:
			look()
		}
	}
}

func (w *world) changeClient(change func()) {
	w.locked(change)
	fakeWatcher{w}.Poll()
	w.pass(time.Millisecond)
}

// openClient starts a client that has the entry.
func (w *world) openClient(e spec.Entry) {
	w.changeClient(func() {
		w.clients.server = &live.WindowServer{Entry: &e, ID: e.ID(), Client: clients.Find(e.Client), Wanted: time.Now()}
	})
}

func (w *world) quitClient() { w.changeClient(func() { w.clients.server = nil }) }

// clientConnects has the client start a process.
func (w *world) clientConnects() {
	w.changeClient(func() {
		s := w.clients.server
		s.Processes = append(s.Processes, live.Process{PID: 100 + len(s.Processes), Started: time.Now(), Seen: time.Now(), Memory: 80 << 20})
	})
}

// kill ends the newest process.
func (w *world) kill() {
	w.changeClient(func() {
		newest := &w.clients.server.Processes[len(w.clients.server.Processes)-1]
		newest.Ended, newest.Ending = time.Now(), process.Killed
	})
}

func (w *world) connectionsAre(want ...health.ConnectionState) {
	w.t.Helper()
	var got []health.ConnectionState
	for _, c := range w.server("files").Live {
		got = append(got, c.State)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the connections are %v, want %v", got, want)
	}
}

// startHeld starts a monitor, lets the first check pass, and then has a client run the server.
func (w *world) startHeld(e spec.Entry) {
	w.set(e.Name, fake{outcome: health.Outcome{ToolCount: new(3)}, takes: w.fakes[e.Name].takes})
	w.start()
	w.pass(5 * time.Second)
	w.openClient(e)
	w.clientConnects()
	w.pass(time.Minute)
	w.takeChecks(e.Name)
}

func TestALossWarnsOnceUntilTheClientReconnects(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.connectionsAre(health.Connected)
		w.takeRecords()

		w.kill()
		w.pass(7 * time.Second)
		w.shows("files warn")
		w.connectionsAre(health.Lost)
		w.notified("“files” is disconnected from Cursor")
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

		w.clientConnects()
		w.pass(10 * time.Second)
		w.shows("files ok")
		w.connectionsAre(health.Connected)
	})
}

func TestALossEndsWithItsClient(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.kill()
		w.pass(7 * time.Second)
		w.shows("files warn")
		w.quitClient()
		w.pass(time.Second)
		w.shows("files ok")
		w.connectionsAre()
	})
}

func TestALossOfABrokenServerIsToldOnceAsDead(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.set("files", crashing)
		w.kill()
		w.pass(7 * time.Second)
		w.shows("files dead")
		w.notified("“files” is down")
		w.checked("files", 1)
	})
}

func TestOnlyAReconnectThatFailsAfterARepairBlamesTheClient(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		failToReconnect := func() {
			w.changeClient(func() {
				w.clients.server.Record = record.Record{Status: record.GaveUp, Since: time.Now(), WasConnected: true}
			})
			w.pass(time.Minute)
		}
		advises := func(want health.Advice) {
			t.Helper()
			if got := w.server("files").Remedy.Advice; got != want {
				t.Fatalf("the advice is %s, want %s", got, want)
			}
		}
		w.startHeld(files)
		w.set("files", crashing)
		w.kill()
		w.pass(time.Minute)
		failToReconnect()
		w.shows("files dead")

		w.set("files", fake{outcome: health.Outcome{ToolCount: new(3)}})
		w.Refresh()
		w.pass(time.Minute)
		advises(health.AdviceToggleInSettings)

		failToReconnect()
		advises(health.AdviceCompareStart)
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
			w.pass(7 * time.Second)
			w.shows("files warn")
			w.notified("“files” is disconnected from Cursor")
			w.clientConnects()
			w.pass(10 * time.Second)
			w.shows("files ok")
			w.notified("“files” works again")
		}
		w.checked("files", 0)
	})
}

func TestAClientThatStartsNoProcessCallsForOneCheckOnceItHasHadItsTime(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files, command("other")}, func(w *world) {
		w.start()
		w.pass(time.Minute)
		w.takeChecks("files")
		w.takeChecks("other")
		w.set("files", crashing)
		w.openClient(files)
		w.pass(59 * time.Second)
		w.checked("files", 0)
		w.pass(5 * time.Second)
		w.shows("files dead, other ok")
		w.checked("files", 1)
		w.checked("other", 0)
	})
}

func TestALossOutlastsARestartAndIsNotToldAgain(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.kill()
		w.pass(time.Minute)
		w.notified("“files” is disconnected from Cursor")
		w.stop()
		w.clients.server.Processes = nil // a new run has never seen it
		w.start()
		w.shows("files warn")
		w.pass(time.Minute)
		w.shows("files warn")
		w.notified()
	})
}

func TestTwoDeathsDuringChecksPauseAServer(t *testing.T) {
	files := command("files")
	collide := func(w *world, after time.Duration) {
		w.CheckNow(files.ID())
		w.pass(after)
		w.kill()
		w.pass(20 * time.Second)
		w.clientConnects()
		w.pass(20 * time.Second)
	}
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.set("files", fake{takes: time.Second})
		w.startHeld(files)
		collide(w, 500*time.Millisecond)
		collide(w, 4*time.Second) // too long after the check to be its doing
		w.shows("files ok")
		collide(w, 2500*time.Millisecond)
		w.shows("files ok")
		w.quitClient()
		w.pass(time.Second)
		w.shows("files collides")

		w.start()
		w.shows("files collides")
		w.SetAutomatic(files.ID(), true)
		w.pass(10 * time.Second)
		w.shows("files ok")
	})
}

func TestNoSecondCopyIsStartedUnasked(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.set("files", fake{outcome: crashing.outcome, program: 1}) // a half-typed save
		w.pass(24 * time.Hour)
		w.start()
		w.pass(time.Hour)
		w.checked("files", 0)
		w.shows("files ok")

		w.Refresh()
		w.pass(time.Minute)
		w.checked("files", 1)
		w.shows("files ok")
		if notes := w.server("files").Notes; len(notes) != 2 || notes[0].Cause != health.CauseFreshStartFails {
			w.t.Fatalf("the notes are %v", notes)
		}

		w.set("files", working)
		w.quitClient()
		w.pass(afterLastHolder - time.Second)
		w.checked("files", 0)
		w.shows("files ok")
		w.pass(2 * time.Second)
		w.checked("files", 1)
		w.notified()
	})
}

func TestAFreshStartThatNeverWorkedDoesNotMakeALossRed(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.startHeld(files)
		w.set("files", crashing)
		w.Refresh()
		w.pass(time.Minute)
		w.kill()
		w.pass(time.Minute)
		w.shows("files warn")
	})
}

func TestAHeldServerIsCountedByOneClick(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.set("files", fake{outcome: health.Outcome{ToolCount: new(3)}})
		w.openClient(files)
		w.clientConnects()
		w.start()
		w.pass(time.Hour)
		w.shows("files not-counted")
		w.checked("files", 0)
		w.CountTools()
		w.pass(time.Minute)
		w.shows("files ok")
		w.checked("files", 1)
		if ids := w.snapshot().Uncounted(); ids != nil {
			w.t.Fatalf("still to count: %v", ids)
		}
	})
}

func TestAnIntervalThatTheUserHasSetStillChecks(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.settings.StdioInterval = 10 * time.Minute
		w.startHeld(files)
		w.pass(time.Hour)
		w.checked("files", 6)
	})
}

func TestACheckGivesWayToAClientThatStarts(t *testing.T) {
	files := command("files")
	simulate(t, []spec.Entry{files}, func(w *world) {
		w.set("files", fake{outcome: crashing.outcome, takes: 5 * time.Second})
		w.start()
		w.openClient(files)
		w.clientConnects()
		w.pass(time.Minute)
		w.shows("files not-counted")
		w.checked("files", 1)
	})
}
