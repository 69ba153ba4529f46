package monitor

import (
	"strconv"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
)

func costing(cpu time.Duration) fake { return fake{outcome: health.Outcome{CPU: cpu}} }

func (w *world) downloaded(want int) {
	w.t.Helper()
	var got int
	if w.locked(func() { got, w.downloads = w.downloads, 0 }); got != want {
		w.t.Fatalf("%d checks were allowed to download, want %d", got, want)
	}
}

func TestADayOfCostlyCommandsStaysWithinTheBudget(t *testing.T) {
	const cost = 1700 * time.Millisecond
	entries := []spec.Entry{remote("web")}
	for i := range 14 {
		entries = append(entries, command(strconv.Itoa(i)))
	}
	simulate(t, entries, func(w *world) {
		for _, e := range entries[1:] {
			w.set(e.Name, costing(cost))
		}
		w.start()
		w.pass(24 * time.Hour)
		var used time.Duration
		for _, e := range entries[1:] {
			checks := w.takeChecks(e.Name)
			used += time.Duration(checks) * cost
			if checks < 5 {
				t.Errorf("%s was checked %d times", e.Name, checks)
			}
		}
		if share := used.Seconds() / (24 * time.Hour).Seconds(); share > 0.002 {
			t.Errorf("the commands took %.2f%% of a core", 100*share)
		}
		w.checked("web", 1+24*12)
	})
}

func TestAnIntervalThatTheUserSetsIsKeptExactly(t *testing.T) {
	for name, c := range map[string]struct {
		set    settings.Settings
		checks int
	}{
		"none":              {settings.Settings{}, 1},
		"for all":           {settings.Settings{Interval: 5 * time.Minute}, 13},
		"for commands":      {settings.Settings{StdioInterval: 10 * time.Minute}, 7},
		"for the one":       {settings.Settings{Servers: map[string]settings.Server{"a": {Interval: 20 * time.Minute}}}, 4},
		"for all, but auto": {settings.Settings{Interval: time.Minute, AutoStdioInterval: true}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, []spec.Entry{command("a")}, func(w *world) {
				w.settings = c.set
				w.set("a", costing(5*time.Second))
				w.start()
				w.pass(time.Hour)
				w.checked("a", c.checks)
			})
		})
	}
}

func TestARestartOrWakeTrustsAFreshResultOfAnUnchangedCommand(t *testing.T) {
	simulate(t, []spec.Entry{command("same"), command("edited"), command("rebuilt"), command("broken"), remote("web")}, func(w *world) {
		w.set("same", costing(5*time.Second))
		w.set("broken", crashing)
		w.start()
		w.pass(time.Minute)
		w.stop()
		clear(w.checks)
		w.entries[1].Args = []string{"--new"}
		w.set("rebuilt", fake{program: 1})
		w.start()
		w.shows("same ok, edited ok, rebuilt ok, broken dead, web ok")
		for name, want := range map[string]int{"same": 0, "edited": 1, "rebuilt": 1, "broken": 1, "web": 1} {
			w.checked(name, want)
		}

		w.locked(func() { w.slept += time.Hour })
		w.pass(10 * time.Second)
		w.checked("same", 0)
		w.checked("edited", 1)

		w.stop()
		w.pass(6 * time.Hour)
		w.start()
		w.checked("same", 1)
	})
}

func TestAChangedProgramIsCheckedWithinHalfAMinute(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.checked("a", 1)
		w.set("a", fake{program: 1})
		w.pass(25 * time.Second)
		w.checked("a", 1)
		w.pass(2 * time.Minute)
		w.checked("a", 0)
	})
}

// costly works, takes hours to fall due, and runs on the packages that a fake named "packages" stands for.
func costly() fake {
	f := costing(5 * time.Second)
	f.outcome.Dependencies = []string{"packages"}
	return f
}

func TestChangedPackagesAreNoticedEvenAcrossARestart(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.set("a", costly())
		w.start()
		w.start()
		w.pass(4 * time.Minute)
		if w.checked("a", 1); w.searches > 3 {
			t.Errorf("its program was searched for %d times", w.searches)
		}

		w.set("a", crashing)
		w.set("packages", fake{program: 1})
		w.pass(30 * time.Second)
		w.shows("a dead")
		w.set("a", costly())
		w.set("packages", fake{program: 2})
		w.pass(30 * time.Second)
		w.shows("a ok")

		w.stop()
		w.set("a", crashing)
		w.set("packages", fake{program: 3})
		w.start()
		w.pass(10 * time.Second)
		w.shows("a dead")
	})
}

func TestPackagesThatKeepChangingCostFewChecks(t *testing.T) {
	for pause, want := range map[time.Duration]int{time.Second: 0, 10 * time.Second: 5} { // an install, and a neighbour's starts
		simulate(t, []spec.Entry{command("a")}, func(w *world) {
			w.set("a", costly())
			w.start()
			w.checked("a", 1)
			w.pass(5 * time.Second)
			for stamp := range uint64(10 * time.Minute / pause) {
				w.set("packages", fake{program: stamp + 1})
				w.pass(pause)
			}
			w.checked("a", want)
		})
	}
}

func TestARequestedRecheckIsARoutineOneAndWaitsForAMonitor(t *testing.T) {
	simulate(t, []spec.Entry{command("a"), command("b")}, func(w *world) {
		request := func() {
			if err := store.Open(w.path("state")).Post(store.Request{Kind: store.Recheck, Name: idOf("a")}); err != nil {
				t.Fatal(err)
			}
		}
		w.set("a", costly())
		w.start()
		request()
		w.pass(time.Minute)
		w.checked("a", 2)
		w.stop()
		w.set("a", crashing)
		request()
		w.start()
		w.shows("a ok old, b ok")
		w.pass(time.Second)
		w.shows("a dead, b ok")
		if w.checked("b", 1); w.downloads != 2 {
			t.Errorf("%d checks were allowed to download", w.downloads)
		}
	})
}

func TestACommandThatBuildsItselfIsNotCheckedForEver(t *testing.T) {
	var memory programMemory
	memory.learn(fileSet{stamp: 1}, fileSet{stamp: 2})
	if memory.stamp != 1 {
		t.Error("an edit during a check would be missed")
	}
	memory.learn(fileSet{stamp: 2}, fileSet{stamp: 3})
	if memory.stamp != 3 {
		t.Error("it would be checked a third time")
	}
}

func TestOnlyAFirstCheckAndOneThatIsAskedForMayDownload(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.downloaded(1)
		w.pass(time.Hour)
		w.stop()
		w.pass(7 * time.Hour)
		w.start()
		w.downloaded(0)
		w.Refresh()
		w.pass(2 * time.Second)
		w.downloaded(1)
		w.CheckNow(idOf("a"))
		w.pass(time.Hour)
		w.downloaded(1)
		w.edit(func() { w.entries[0].Args = []string{"other-package"} })
		w.pass(time.Hour)
		w.downloaded(1)
	})
}

func TestAnEmptyCacheDoesNotHideWhyTheDownloadFailed(t *testing.T) {
	simulate(t, []spec.Entry{command("cleared"), command("misspelt")}, func(w *world) {
		w.set("misspelt", crashing)
		w.start()
		w.pass(time.Minute)
		w.set("cleared", failure(health.Skipped, health.CauseNotCached))
		w.set("misspelt", failure(health.Skipped, health.CauseNotCached))
		w.pass(time.Hour)
		w.shows("cleared not-cached, misspelt dead")
	})
}
