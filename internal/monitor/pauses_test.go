package monitor

import (
	"os"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// occupied is a server that says that it has its one client.
func occupied() fake {
	f := failure(health.Skipped, health.CauseInUse)
	f.outcome.Harm = health.Reason{Cause: health.CauseSingleClient}
	return f
}

func leavingHelper(f fake) fake {
	f.outcome.Harm = health.CauseLeavesHelper.With("node", 4100)
	return f
}

func TestAServerForOneClientIsPausedToldOnceAndTriedAgain(t *testing.T) {
	simulate(t, []spec.Entry{remote("a")}, func(w *world) {
		w.set("a", occupied())
		w.start()
		w.pass(2 * interval)
		w.start()
		w.pass(interval)
		w.shows("a single-client")
		w.checked("a", 2)
		w.notified("“a” is no longer checked")

		w.pass(4 * interval)
		w.shows("a single-client")
		w.checked("a", 2)
		w.notified()

		w.set("a", stopped)
		w.pass(6 * interval)
		w.shows("a dead")
		w.notified("“a” is down")
	})
}

func TestRefreshEndsThePauseForOneClientAndATickOverrulesIt(t *testing.T) {
	simulate(t, []spec.Entry{remote("a")}, func(w *world) {
		w.set("a", occupied())
		w.start()
		w.pass(time.Minute)
		w.set("a", working)
		w.Refresh()
		w.pass(time.Minute)
		w.shows("a ok")
		w.start()
		w.shows("a ok")

		w.set("a", occupied())
		w.SetAutomatic(idOf("a"), true)
		w.takeChecks("a")
		w.pass(2*interval + time.Minute)
		w.shows("a in-use")
		w.checked("a", 3)
		w.notified("“a” is no longer checked")
	})
}

func TestAPauseForOneClientThatAnEarlierReleaseStoredEndsToo(t *testing.T) {
	for name, end := range map[string]func(*world){"on Refresh": (*world).Refresh, "later": func(w *world) { w.pass(6 * interval) }} {
		t.Run(name, func(t *testing.T) {
			simulate(t, []spec.Entry{remote("a")}, func(w *world) {
				_ = os.Mkdir(w.path("state"), 0o700)
				w.write("state/choices.json", `{"version":1,"data":{"servers":{"cursor:a":{"singleClient":true}}}}`)
				_ = os.Chtimes(w.path("state/choices.json"), time.Now(), time.Now())
				w.start()
				w.shows("a single-client")
				end(w)
				w.pass(time.Minute)
				w.shows("a ok")
				w.start()
				w.shows("a ok")
			})
		})
	}
}

func TestAHeldPortPausesNothing(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		held := failure(health.Skipped, health.CauseInUse)
		held.outcome.CPU = 5 * time.Second
		w.set("a", held)
		w.start()
		w.pass(time.Minute)
		w.shows("a in-use")
		w.set("a", crashing)
		w.pass(interval)
		w.shows("a dead")
		w.notified("“a” is down")
	})
}

func TestAServerThatLeavesAHelperIsNotStartedAgainUnasked(t *testing.T) {
	for _, f := range []fake{working, crashing} {
		simulate(t, []spec.Entry{command("a")}, func(w *world) {
			w.set("a", leavingHelper(f))
			w.start()
			w.pass(24 * time.Hour)
			w.Refresh()
			w.pass(time.Minute)
			w.start()
			w.pass(time.Hour)
			w.shows("a leaves-helper")
			w.checked("a", 1)

			w.edit(func() { w.entries[0].Args = []string{"--other"} })
			w.shows("a leaves-helper")
			w.checked("a", 1)

			w.set("a", working) // as when it finds its helper there
			w.CheckNow(idOf("a"))
			w.pass(interval + time.Minute)
			w.shows("a ok")
			w.checked("a", 2)
		})
	}
}
