package monitor

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestLoopbackServerShowsAndNotifiesWithinFiveSeconds(t *testing.T) {
	for phase := time.Duration(0); phase < tick; phase += tick / 4 {
		t.Run(fmt.Sprint(phase), func(t *testing.T) {
			simulate(t, []spec.Entry{local("a")}, func(w *world) {
				w.start()
				w.pass(10*time.Second + phase)
				w.set("a", fake{outcome: stopped.outcome, closed: true, takes: 500 * time.Millisecond})
				w.pass(5 * time.Second)
				w.shows("a dead")
				w.notified("“a” is down")
				w.set("a", fake{takes: 500 * time.Millisecond})
				w.pass(5 * time.Second)
				w.shows("a ok")
				w.notified("“a” works again")
				w.pass(time.Minute)
				w.checked("a", 4)
			})
		})
	}
}

func TestPortsShareOneTick(t *testing.T) {
	twin := at("twin", "http://a.localhost/other")
	entries := []spec.Entry{local("a"), twin, local("b"), remote("far"), at("tls", "https://tls.localhost/mcp")}
	simulate(t, entries, func(w *world) {
		w.start()
		w.pass(time.Minute)
		a, far := w.takeDials("a"), w.takeDials("far")
		if b := w.takeDials("b"); len(a) != 30 || !slices.Equal(a, b) {
			t.Errorf("dialled at %v and %v", a, b)
		}
		if len(far) != 4 || far[1].Sub(far[0]) > 15*time.Second || !slices.Contains(a, far[0]) {
			t.Errorf("dialled the remote one at %v", far)
		}
		if dials := w.takeDials("tls"); len(dials) > 0 {
			t.Errorf("dialled a TLS port at %v", dials)
		}
		w.checked("a", 1)
	})
}

func TestIdleTicksPublishNothing(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.start()
		w.pass(10 * time.Second)
		before := w.snapshot()
		if w.pass(time.Minute); w.snapshot() != before {
			t.Error("there is a new snapshot")
		}
	})
}

func TestRemotePortIsNoticed(t *testing.T) {
	simulate(t, []spec.Entry{remote("a")}, func(w *world) {
		w.start()
		w.set("a", stopped)
		w.pass(17 * time.Second)
		w.notified("“a” is down")
	})
}

func TestServersThatStopOnBothSidesOfATickMakeOneNotification(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), local("b"), local("c")}, func(w *world) {
		w.start()
		w.pass(2*tick - 200*time.Millisecond)
		for _, name := range []string{"a", "b", "c"} {
			w.set(name, stopped)
			w.pass(200 * time.Millisecond)
		}
		w.pass(5 * time.Second)
		w.notified("3 servers are down: “a”, “b”, “c”")
	})
}

func TestClosedPortIsNoVerdict(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.start()
		w.checked("a", 1)
		w.set("a", fake{closed: true})
		w.pass(interval - time.Second)
		w.shows("a ok")
		w.notified()
		if count := w.takeChecks("a"); count < 1 || count > 3 {
			t.Errorf("%d checks for dials that never agree with them", count)
		}
	})
}

func TestOpenPortIsNoVerdict(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.set("a", failure(health.Dead, health.CauseRefused))
		w.start()
		w.pass(interval - time.Second)
		w.shows("a dead")
		if count := w.takeChecks("a"); count > 15 {
			t.Errorf("%d checks for dials that never agree with them", count)
		}
	})
}

func TestServerThatListensBeforeItIsReadyIsRetried(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.set("a", stopped)
		w.start()
		w.pass(10 * time.Second)
		w.set("a", failure(health.Dead, health.CauseHTTP))
		w.pass(4 * time.Second)
		w.shows("a dead")
		w.set("a", working)
		w.pass(5 * time.Second)
		w.shows("a ok")
	})
}

func TestRestartBetweenTwoTicksThatACheckSawIsNoticed(t *testing.T) {
	simulate(t, []spec.Entry{local("a")}, func(w *world) {
		w.start()
		for range 4 {
			w.set("a", stopped)
			w.CheckNow(idOf("a"))
			w.pass(time.Second)
			w.shows("a dead")
			w.set("a", working)
			w.pass(3 * time.Second)
			w.shows("a ok")
		}
	})
}

func TestPortWatchCanBeTurnedOff(t *testing.T) {
	simulate(t, []spec.Entry{local("a"), remote("b")}, func(w *world) {
		w.settings.NoPortWatch = true
		w.start()
		w.set("a", stopped)
		w.pass(time.Minute)
		w.shows("a ok, b ok")
		if dials := slices.Concat(w.takeDials("a"), w.takeDials("b")); len(dials) > 0 {
			t.Errorf("dialled at %v", dials)
		}
		w.edit(func() { w.settings.NoPortWatch = false })
		w.pass(3 * time.Second)
		w.shows("a dead, b ok")
	})
}
