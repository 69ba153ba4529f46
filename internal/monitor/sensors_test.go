package monitor

import (
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/sys/network"
)

// sleepAnHour moves the wall clock alone, as a closed lid does.
func (w *world) sleepAnHour() {
	w.locked(func() {
		w.slept += time.Hour
		clear(w.states) // the history has a gap here
	})
}

func (w *world) connect(state network.State) { w.locked(func() { w.network = state }) }

func TestWakeMarksResultsOldAndRechecks(t *testing.T) {
	rejected := local("rejected")
	rejected.Standing = spec.Refused
	simulate(t, []spec.Entry{command("a"), rejected, command("sudo")}, func(w *world) {
		w.start()
		w.pass(10 * time.Second)
		w.notified("“rejected” is down")
		w.takeRecords()
		w.sleepAnHour()
		w.pass(tick)
		w.shows("a ok old, rejected dead, sudo may-prompt")
		w.pass(schedule.AfterWake)
		w.shows("a ok, rejected dead, sudo may-prompt")
		w.pass(time.Minute)
		w.checked("a", 2)
		w.checked("sudo", 0)
		w.notified()
		want := []string{"cursor:rejected=dead", "cursor:sudo=skipped", "cursor:a=ok"}
		if records := w.takeRecords(); !slices.Equal(records, want) {
			t.Errorf("recorded %q, want %q", records, want)
		}
	})
}

func TestCheckThatSpannedASleepProvesNothing(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.takeRecords()
		w.set("a", fake{outcome: health.Unchecked(health.Dead, health.CauseTimeout), takes: 200 * time.Millisecond})
		w.CheckNow(idOf("a"))
		w.pass(100 * time.Millisecond)
		w.sleepAnHour()
		w.pass(1500 * time.Millisecond)
		w.set("a", working)
		w.pass(10 * time.Second)
		if records := w.takeRecords(); !slices.Equal(records, []string{"cursor:a=ok"}) {
			t.Errorf("recorded %q", records)
		}
	})
}

func TestGraceAfterLoginAndWake(t *testing.T) {
	for name, begin := range map[string]func(w *world, fail func()){
		"login": func(w *world, fail func()) {
			w.atLogin = true
			fail()
			w.start()
		},
		"wake": func(w *world, fail func()) {
			w.start()
			fail()
			w.sleepAnHour()
			w.pass(tick)
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, []spec.Entry{command("late"), command("x"), command("y"), local("seen")}, func(w *world) {
				begin(w, func() {
					for _, name := range []string{"late", "x", "y"} {
						w.set(name, crashing)
					}
				})
				w.pass(30 * time.Second)
				w.shows("late dead, x dead, y dead, seen ok")
				w.set("late", working)
				w.set("seen", stopped)
				w.pass(schedule.GraceRetry)
				w.shows("late ok, x dead, y dead, seen dead")
				w.notified("“seen” is down")
				w.pass(schedule.Grace - 30*time.Second - schedule.GraceRetry - time.Second)
				w.notified()
				w.pass(3 * time.Second)
				w.notified("2 servers are down: “x”, “y”")
			})
		})
	}
}

func TestEditDuringTheGraceDoesNotEndIt(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.atLogin = true
		w.set("a", crashing)
		w.start()
		w.pass(5 * time.Second)
		w.set("a", fake{takes: 5 * time.Second})
		w.edit(func() { w.entries[0].Args = []string{"--new"} })
		w.pass(schedule.Grace)
		w.shows("a ok")
		w.notified()
	})
}

func TestNetworkChangeRechecksRemoteAndFailingServers(t *testing.T) {
	simulate(t, []spec.Entry{at("far", "https://far.invalid"), local("near"), command("broken")}, func(w *world) {
		w.set("broken", crashing)
		w.start()
		w.connect(network.State{Addresses: "another"})
		w.pass(time.Minute)
		w.checked("far", 2)
		w.checked("near", 1)
		w.checked("broken", 3)
	})
}

func TestOfflineSkipsRemoteServersWithNoStorm(t *testing.T) {
	simulate(t, []spec.Entry{remote("a"), at("b", "https://b.invalid"), local("near")}, func(w *world) {
		w.start()
		w.connect(network.State{Offline: true})
		w.set("a", fake{outcome: health.Unchecked(health.Dead, health.CauseNetwork), closed: true})
		w.set("b", failure(health.Dead, health.CauseDNS))
		w.pass(10 * time.Second)
		w.shows("a offline, b offline, near ok")
		w.set("near", failure(health.Dead, health.CauseTimeout))
		w.pass(2 * interval)
		w.shows("a offline, b offline, near dead")
		w.notified("“near” is down")

		w.connect(network.State{Addresses: "a LAN"})
		w.set("a", working)
		w.pass(11 * time.Second)
		w.shows("a ok, b dead, near dead")
		w.notified("“b” is down")
	})
}

var (
	signedIn  = fake{outcome: health.Outcome{SignedIn: true}}
	anonymous = failure(health.Skipped, health.CauseSignIn)
	signedOut = fake{outcome: health.Outcome{Verdict: health.Verdict{
		State: health.Skipped, Reason: anonymous.outcome.Reason, Mistake: health.Reason{Cause: health.CauseSignedOut},
	}}}
)

func TestLostSignInNotifiesOnce(t *testing.T) {
	simulate(t, []spec.Entry{remote("a")}, func(w *world) {
		then := func(f fake, want ...string) {
			t.Helper()
			w.set("a", f)
			w.pass(2*interval + time.Minute)
			w.notified(want...)
		}
		w.set("a", signedIn)
		w.start()
		then(signedOut, "“a” needs a new sign-in")
		w.connect(network.State{Offline: true})
		then(failure(health.Dead, health.CauseDNS))
		w.connect(network.State{})
		then(signedOut)
		w.start()
		then(signedOut)
		then(signedIn)
		then(signedOut, "“a” needs a new sign-in")
	})
}

func TestSignInMadeElsewhereIsNoticed(t *testing.T) {
	simulate(t, []spec.Entry{remote("a"), remote("open")}, func(w *world) {
		w.set("a", anonymous)
		w.start()
		w.shows("a sign-in, open ok")
		w.set("a", signedIn)
		w.write("signins", "in")
		w.pass(3 * time.Second)
		w.shows("a ok, open ok")
		w.set("a", anonymous)
		w.write("signins", "out")
		w.pass(3 * time.Second)
		w.shows("a sign-in, open ok")
		w.checked("open", 1)
		w.notified()
	})
}
