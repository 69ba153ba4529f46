package monitor

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestPausedServerIsLeftAlone(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.start()
		w.SetAutomatic(idOf("a"), false)
		w.set("a", stopped)
		w.Refresh()
		w.sleepAnHour()
		w.pass(2 * interval)
		w.shows("a paused")
		if w.checked("a", 1); len(w.takeDials("a")) > 0 || !w.server("a").Paused {
			t.Errorf("dialled, or not marked: %+v", w.server("a"))
		}

		w.set("a", working)
		w.CheckNow(idOf("a"))
		w.pass(time.Second)
		w.shows("a ok")
		w.pass(interval)
		w.shows("a paused")
		w.checked("a", 1)

		w.SetAutomatic(idOf("a"), true)
		w.pass(time.Second)
		w.shows("a ok")
		w.notified()
	})
}

func TestClickWhileACancelledCheckCleansUpIsNotLost(t *testing.T) {
	for name, click := range map[string]func(*world){
		"resume":    func(w *world) { w.SetAutomatic(idOf("a"), true) },
		"check now": func(w *world) { w.CheckNow(idOf("a")) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, []spec.Entry{command("a"), command("slow")}, func(w *world) {
				w.set("a", fake{takes: time.Hour, cleanUp: time.Second})
				w.set("slow", fake{takes: time.Minute})
				w.start()
				w.SetAutomatic(idOf("a"), false)
				w.set("a", working)
				w.pass(100 * time.Millisecond)
				click(w)
				w.pass(2 * time.Second)
				w.shows("a ok, slow checking")
			})
		})
	}
}

func TestEDTScanSparesAServerOnceItIsPaused(t *testing.T) {
	simulate(t, []spec.Entry{at("a", "http://localhost:8770/mcp")}, func(w *world) {
		w.plan.Scan = []int{8770, 8771}
		w.start()
		w.pass(10 * time.Second)
		w.SetAutomatic(idOf("a"), false)
		w.pass(interval)
		w.checked("8770", 1)
		w.checked("8771", 2)
	})
}

func TestMutedServerShowsButDoesNotNotify(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), local("b")}, func(w *world) {
		w.start()
		w.SetMuted(idOf("a"), true)
		w.set("a", stopped)
		w.set("b", stopped)
		w.pass(time.Minute)
		w.shows("a dead, b dead")
		w.notified("“b” is down")
		w.SetMuted(idOf("a"), false)
		w.pass(2 * time.Second)
		w.notified("“a” is down")
	})
}

func TestSnoozeEndsByItselfOrWhenResumed(t *testing.T) {
	simulate(t, []spec.Entry{local("lasting"), local("blip")}, func(w *world) {
		w.start()
		w.Snooze(time.Now().Add(time.Hour))
		w.set("lasting", stopped)
		w.set("blip", stopped)
		w.pass(time.Minute)
		w.set("blip", working)
		w.pass(59 * time.Minute)
		w.notified()
		w.pass(2 * time.Second)
		if w.notified("“lasting” is down"); !w.snapshot().SnoozedUntil.IsZero() {
			t.Error("still shown as snoozed")
		}

		w.Snooze(time.Now().Add(time.Hour))
		w.set("blip", stopped)
		w.pass(time.Minute)
		w.Snooze(time.Time{})
		w.pass(2 * time.Second)
		w.notified("“blip” is down")
	})
}

// listing is a server with one tool for each letter.
func listing(names string) fake {
	outcome := health.Outcome{ToolCount: new(len(names)), Tools: []health.Tool{}}
	for _, name := range names {
		outcome.Tools = append(outcome.Tools, health.Tool{Name: string(name)})
	}
	return fake{outcome: outcome}
}

func TestToolChangesNotifyOnADropToNoneOrIfAsked(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), command("1c-edt")}, func(w *world) {
		change := func(name string, to fake, want ...string) {
			t.Helper()
			w.set(name, to)
			w.CheckNow(idOf(name))
			w.pass(2 * time.Second)
			w.notified(want...)
		}
		w.start()
		change("a", listing("wxyz"))
		change("a", listing("xyz"))
		change("a", listing(""), "“a”: 3 → 0 tools")
		change("1c-edt", listing("xyz"))
		change("1c-edt", listing(""))
		w.edit(func() { w.settings.NotifyToolChanges = true })
		change("a", listing("xy"), "“a”: 0 → 2 tools")
		change("a", listing("yx"))
		w.set("a", listing("xz"))
		w.start()
		w.pass(2 * time.Second)
		w.notified("“a”: its tools have changed")
		w.SetMuted(idOf("a"), true)
		change("a", listing(""))
	})
}

func TestProjectIsCheckedOnlyWhileWatched(t *testing.T) {
	inProject := func(name string) spec.Entry {
		e := command(name)
		e.Scope, e.Project = spec.Project, filepath.Join("src", name)
		return e
	}
	a, b := inProject("a"), inProject("b")
	simulate(t, []spec.Entry{a, b}, func(w *world) {
		then := func(want string) {
			t.Helper()
			w.pass(time.Second)
			w.shows(want)
		}
		w.start()
		w.CheckNow(a.ID())
		then("a project-not-watched, b project-not-watched")
		w.checked("a", 0)
		w.WatchProject(a.Project, true)
		then("a ok, b project-not-watched")
		w.WatchAllProjects(true)
		then("a ok, b ok")
		w.WatchProject(a.Project, false)
		then("a project-not-watched, b ok")
		w.start()
		then("a project-not-watched, b ok")
		w.pass(interval)
		w.checked("a", 1)
	})
}

func TestChoicesAndLastResultsSurviveARestart(t *testing.T) {
	simulate(t, []spec.Entry{local("muted"), local("paused"), local("down")}, func(w *world) {
		w.set("down", stopped)
		w.start()
		w.pass(5 * time.Second)
		w.notified("“down” is down")
		until, since := time.Now().Add(time.Hour), w.server("down").Since
		w.SetMuted(idOf("muted"), true)
		w.SetAutomatic(idOf("paused"), false)
		w.Snooze(until)
		w.pass(time.Second)
		if stored := w.store.Choices(); !stored.Servers[idOf("muted")].Muted || !stored.SnoozedUntil.Equal(until) {
			t.Errorf("a kill now would leave %+v", stored)
		}

		w.set("muted", fake{takes: time.Second})
		w.create()
		w.shows("muted ok old, paused paused, down dead old")
		if icon := w.snapshot().Overall(); icon != health.Skipped {
			t.Errorf("old results have made the icon %s", icon)
		}
		w.run()
		w.shows("muted ok old, paused paused, down dead")
		w.pass(time.Second)
		w.shows("muted ok, paused paused, down dead")
		if !w.server("muted").Muted || !w.snapshot().SnoozedUntil.Equal(until) || !w.server("down").Since.Equal(since) {
			t.Errorf("got %+v", w.snapshot())
		}
		w.Snooze(time.Time{})
		w.pass(time.Minute)
		w.notified()
		w.set("down", working)
		w.pass(5 * time.Second)
		w.notified("“down” works again")
	})
}

func TestMonitoringGoesOnWithABadStore(t *testing.T) {
	for cause, spoil := range map[health.Cause]func(*world){
		health.CauseStoreFailed: func(w *world) { w.write("state", "a file where the folder should be") },
		health.CauseStoreCorrupt: func(w *world) {
			_ = os.Mkdir(w.path("state"), 0o700) // the write reports a failure
			w.write("state/results.json", "{")
		},
	} {
		t.Run(string(cause), func(t *testing.T) {
			simulate(t, []spec.Entry{local("a"), local("b")}, func(w *world) {
				spoil(w)
				w.start()
				w.SetAutomatic(idOf("b"), false)
				w.set("a", stopped)
				w.pass(5 * time.Second)
				w.shows("a dead, b paused")
				w.notified("“a” is down")
				if !slices.ContainsFunc(w.store.Problems(), func(p health.Problem) bool { return p.Reason.Cause == cause }) {
					t.Errorf("problems: %+v", w.store.Problems())
				}
			})
		})
	}
}
