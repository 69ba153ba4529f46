package monitor

import (
	"errors"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
)

func TestRoundAtStartAndAtEachInterval(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), command("b"), local("often")}, func(w *world) {
		w.settings.Servers = map[string]settings.Server{"often": {Interval: time.Minute}}
		w.settings.StdioInterval = 2 * interval
		w.start()
		w.shows("a ok, b ok, often ok")
		first := w.snapshot()
		w.pass(interval - time.Second)
		w.checked("a", 1)
		w.checked("often", 5)
		w.pass(time.Second)
		w.checked("a", 1)
		w.checked("b", 1)
		w.pass(interval)
		w.checked("b", 1)
		if took := w.snapshot().RoundEnded.Sub(first.RoundEnded); took != 2*interval || first.Refreshing {
			t.Errorf("the rounds ended %v apart; refreshing: %v", took, first.Refreshing)
		}
		w.notified()
	})
}

func TestRoundEndsWithNothingToCheck(t *testing.T) {
	off := local("off")
	off.Standing = spec.SwitchedOff
	simulate(t, []spec.Entry{off, local("ignored")}, func(w *world) {
		w.settings.Servers = map[string]settings.Server{"ignored": {Ignore: true}}
		w.start()
		if s := w.snapshot(); s.Refreshing || s.RoundEnded.IsZero() || s.Overall() != health.Skipped {
			t.Errorf("got %+v", s)
		}
		for _, name := range []string{"off", "ignored"} {
			w.CheckNow(idOf(name))
			w.Refresh()
			w.pass(interval)
			if w.checked(name, 0); len(w.takeDials(name)) > 0 {
				t.Errorf("%s was dialled", name)
			}
		}
	})
}

func TestEachRowUpdatesWhenItsOwnResultArrives(t *testing.T) {
	simulate(t, []spec.Entry{command("slow"), local("quick")}, func(w *world) {
		w.set("slow", fake{takes: 20 * time.Second})
		w.start()
		w.shows("slow checking, quick ok")
		during, outdated := w.Snapshot()
		if !during.Refreshing || during.Done != 1 || during.Total != 2 || !during.RoundEnded.IsZero() {
			t.Errorf("during the round: %+v", during)
		}
		<-outdated
		w.shows("slow ok, quick ok")
		if after := w.snapshot(); after.Refreshing || after.RoundTook != 20*time.Second || during.Servers[0].State != health.Skipped {
			t.Errorf("after the round: %+v; the earlier snapshot: %+v", after, during)
		}
	})
}

func TestRefreshesCoalesce(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.set("a", fake{takes: 2 * time.Second})
		w.start()
		w.pass(time.Minute)
		w.checked("a", 1)
		for range 100 {
			w.Refresh()
			w.pass(10 * time.Millisecond)
		}
		if !w.snapshot().Refreshing {
			t.Error("no round is running")
		}
		w.pass(interval - 2*time.Second) // the schedule starts over from the refresh
		w.checked("a", 1)
	})
}

func TestFloodOfRefreshesLetsRoundsEndAndServersRest(t *testing.T) {
	simulate(t, []spec.Entry{local("quick"), local("slow")}, func(w *world) {
		w.set("slow", fake{takes: 9 * time.Second})
		w.start()
		for range 600 {
			w.Refresh()
			w.pass(100 * time.Millisecond)
		}
		if count := w.takeChecks("quick"); count > 25 {
			t.Errorf("%d checks in a minute", count)
		}
		if ago := time.Since(w.snapshot().RoundEnded); ago > 11*time.Second {
			t.Errorf("the last round ended %v ago", ago)
		}
	})
}

func TestSlowServersTakingTurnsCannotHoldARoundOpen(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), local("b"), command("broken")}, func(w *world) {
		w.settings.Servers = map[string]settings.Server{"a": {Interval: 15 * time.Second}, "b": {Interval: 20 * time.Second}}
		w.set("a", fake{takes: 14900 * time.Millisecond})
		w.set("b", fake{takes: 19700 * time.Millisecond})
		w.set("broken", crashing)
		w.start()
		w.pass(25 * time.Second)
		w.notified("“broken” is down")
	})
}

func TestWorseningIsConfirmedByOneRecheck(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.checked("a", 1)
		w.takeRecords()

		w.set("a", crashing)
		w.pass(interval)
		w.shows("a ok")
		w.set("a", working)
		w.pass(time.Minute)
		w.checked("a", 2)
		w.notified()
		if records := w.takeRecords(); !slices.Equal(records, []string{"cursor:a=ok"}) {
			t.Errorf("recorded %q", records)
		}

		w.set("a", crashing)
		w.pass(interval)
		w.checked("a", 2)
		w.shows("a dead")
		w.notified("“a” is down")
		since := w.server("a").Since
		w.pass(interval)
		w.checked("a", 1)
		if w.notified(); !w.server("a").Since.Equal(since) {
			t.Errorf("since moved from %v to %v", since, w.server("a").Since)
		}
	})
}

func TestStartMakesOneSummary(t *testing.T) {
	rejected := local("rejected")
	rejected.Standing = spec.Refused
	simulate(t, []spec.Entry{local("a"), command("b"), local("fine"), rejected}, func(w *world) {
		w.set("a", stopped)
		w.set("b", fake{outcome: crashing.outcome, takes: 4 * time.Second})
		w.start()
		w.pass(time.Minute)
		w.notified("3 servers are down: “a”, “b”, “rejected”")
	})
}

func TestFailingCommandBacksOffUntilItWorks(t *testing.T) {
	simulate(t, []spec.Entry{command("a"), remote("b")}, func(w *world) {
		w.set("a", crashing)
		w.set("b", stopped)
		w.start()
		w.pass(time.Second)
		w.checked("a", 2)
		for _, minutes := range []time.Duration{5, 10, 20, 40, 60, 60} {
			w.pass(minutes*time.Minute - time.Second)
			w.checked("a", 0)
			w.pass(time.Second)
			w.checked("a", 1)
		}
		w.checked("b", 2+195/5) // a request costs too little to back off

		w.set("a", working)
		w.CheckNow(idOf("a"))
		w.pass(time.Second)
		w.checked("a", 1)
		w.pass(interval)
		w.checked("a", 1)
	})
}

func limited(wait time.Duration) fake {
	reason := health.Reason{Cause: health.CauseRateLimited, Wait: wait}
	return fake{outcome: health.Outcome{Verdict: health.Verdict{State: health.Warn, Reason: reason}}}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.set("a", limited(20*time.Minute))
		w.start()
		w.shows("a warn")
		w.set("a", working)
		w.Refresh()
		w.pass(20*time.Minute - time.Second)
		if w.checked("a", 1); w.snapshot().Refreshing {
			t.Error("the round waits for it")
		}
		w.pass(time.Second)
		w.shows("a ok")
	})
}

func TestCheckNowEndsARetryAfter(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.set("a", limited(time.Hour))
		w.start()
		w.set("a", working)
		w.CheckNow(idOf("a"))
		w.pass(time.Second)
		w.checked("a", 2)
		w.pass(interval)
		w.checked("a", 1)
	})
}

func TestShortRetryAfterIsWaitedOutBeforeAnyAlarm(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.start()
		w.set("a", limited(3*time.Second))
		w.CheckNow(idOf("a"))
		w.pass(2900 * time.Millisecond)
		w.checked("a", 2)
		w.set("a", working)
		w.pass(time.Minute)
		w.checked("a", 1)
		w.notified()
	})
}

var shop = edt.Project{Name: "shop", URL: "http://shop.localhost/mcp"}

func TestAnEDTProjectIsNoticedByItsPortAndRaisesNoAlarm(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.plan.Projects = []edt.Project{shop}
		w.set("shop", stopped)
		w.start()
		for _, step := range []struct {
			ide  fake
			open int
		}{{stopped, 0}, {working, 1}, {stopped, 0}} {
			w.set("shop", step.ide)
			w.pass(tick + time.Second)
			if s := w.snapshot(); s.EDT.Open() != step.open || s.Overall() != health.OK || len(s.Servers) != 1 {
				t.Errorf("the icon is %s with %+v", s.Overall(), s.EDT)
			}
		}
		w.notified()
		if records := w.takeRecords(); !slices.Equal(records, []string{"cursor:a=ok"}) {
			t.Errorf("recorded %q", records)
		}
	})
}

func TestEDTFollowsRefreshesAndEdits(t *testing.T) {
	simulate(t, nil, func(w *world) {
		w.plan.Projects = []edt.Project{shop}
		w.start()
		w.Refresh()
		w.pass(2 * time.Second)
		w.checked("shop", 2)
		w.edit(func() { w.plan.Projects[0].Headers = map[string]string{"X": "1"} })
		w.checked("shop", 1)
		w.edit(func() { w.settings.Interval = 15 * time.Second })
		w.checked("shop", 0)
		w.pass(15 * time.Second)
		w.checked("shop", 1)
		w.edit(func() { w.plan = edt.Plan{} })
		if !w.snapshot().EDT.IsEmpty() {
			t.Errorf("still shows %+v", w.snapshot().EDT)
		}
	})
}

func TestAHungDownloadDoesNotHoldBackTheFirstAlert(t *testing.T) {
	simulate(t, []spec.Entry{command("npx"), local("a")}, func(w *world) {
		w.set("npx", fake{outcome: health.Unchecked(health.Dead, health.CauseTimeout), takes: 2 * time.Minute})
		w.set("a", stopped)
		w.start()
		w.pass(44 * time.Second)
		w.notified("“a” is down")
		w.pass(4 * time.Minute)
		w.notified("“npx” is down")
	})
}

func TestAnAlertWaitsForItsDestinationEvenAcrossARestart(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), local("blip"), command("single")}, func(w *world) {
		w.deliveryError = errors.New("no daemon")
		w.set("a", stopped)
		w.set("blip", stopped)
		w.set("single", occupied())
		w.start()
		w.pass(time.Minute)
		w.set("blip", working)
		w.start()
		w.pass(time.Hour)
		w.notified()
		w.locked(func() { w.deliveryError = nil })
		w.pass(time.Minute)
		w.notified("1 server is down: “a”")
		w.start()
		w.pass(time.Hour)
		w.notified()
	})
}

func TestTheEnvironmentIsReadAgainOnRefreshAndAfterNotFound(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		reread := func(want int) {
			t.Helper()
			w.pass(time.Hour)
			w.locked(func() {
				if w.rereads != want {
					t.Errorf("read again %d times, want %d", w.rereads, want)
				}
			})
		}
		w.start()
		reread(0)
		w.set("a", failure(health.Dead, health.CauseNotFound))
		reread(1)
		w.Refresh()
		reread(2)
	})
}

func TestACheapEnvironmentIsReadAfterEachNotFound(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.cheapEnvironment = true
		w.set("a", failure(health.Dead, health.CauseNotFound))
		w.start()
		w.pass(time.Hour)
		w.locked(func() {
			// The first failure is confirmed by a check of its own.
			if want := w.checks["a"] - 1; w.rereads != want || want < 3 {
				t.Errorf("read again %d times, after %d failures", w.rereads, want)
			}
		})
	})
}

func TestStoppingWaitsForChecksAndReleasesCallers(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.set("a", fake{takes: time.Hour, cleanUp: time.Second})
		w.start()
		if server := w.Server(idOf("a")); server == nil || w.Server("unknown") != nil {
			t.Errorf("found %+v", server)
		}
		began := time.Now()
		if w.stop(); time.Since(began) != time.Second {
			t.Errorf("stopped after %v", time.Since(began))
		}
		if w.Refresh(); w.Server(idOf("a")) != nil {
			t.Error("a stopped monitor has found a server")
		}
	})
}
