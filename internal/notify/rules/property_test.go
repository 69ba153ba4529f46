package rules

import (
	"flag"
	"maps"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcptray/internal/health"
)

func TestMain(m *testing.M) {
	// These are defaults: the command line is parsed later.
	for name, value := range map[string]string{"rapid.seed": "20301", "rapid.checks": "300", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	anyID    = rapid.SampledFrom([]string{"a", "b"})
	anyState = rapid.SampledFrom([]health.State{health.OK, health.OK, health.Dead, health.Dead, health.Warn, health.Skipped, health.Off})
	anyPause = rapid.SampledFrom([]time.Duration{Gather / 3, Gather, 10 * time.Second, 2 * time.Minute, Settle, time.Hour})
)

// unsettled stands for "keeps failing and recovering" in what a reader believes.
const unsettled health.State = "unsettled"

// A reader believes the notifications, and objects to any that is false or needless.
type reader struct {
	*user
	actual, believed map[string]health.State
	held             map[string]bool
}

func newReader() *reader {
	working := map[string]health.State{"a": health.OK, "b": health.OK}
	return &reader{user: newUser("a", "b"), actual: working, believed: maps.Clone(working), held: map[string]bool{}}
}

func (r *reader) read(t *rapid.T) {
	for _, alert := range r.alerts {
		named := map[string]bool{}
		for _, news := range alert {
			says := news.State
			if news.Kind == health.Flapping {
				says = unsettled
			}
			switch {
			case named[news.ID]:
				t.Fatalf("%s is named twice in %q", news.ID, describe(alert))
			case r.held[news.ID]:
				t.Fatalf("%q during a hold", describe(alert))
			case news.State != r.actual[news.ID] || !news.State.Judged():
				t.Fatalf("%q, but %s is %s", describe(alert), news.ID, r.actual[news.ID])
			case says == r.believed[news.ID]: // covers a recovery with no announced failure
				t.Fatalf("%q is known already", describe(alert))
			}
			named[news.ID], r.believed[news.ID] = true, says
		}
	}
	r.alerts = nil
}

func (r *reader) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"": r.read,
		"see": func(t *rapid.T) {
			id := anyID.Draw(t, "id")
			r.actual[id] = anyState.Draw(t, "state")
			r.see(id, r.actual[id])
		},
		"wait": func(t *rapid.T) { r.wait(anyPause.Draw(t, "pause")) },
	}
}

func TestNotificationsAreTrueAndNeededAndLeaveNothingOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newReader()
		t.Repeat(r.actions())
		r.wait(longestSettle + Gather)
		r.read(t)
		for id, state := range r.actual {
			if state.Judged() && r.believed[id] != state {
				t.Fatalf("%s is %s, but believed %s", id, state, r.believed[id])
			}
		}
	})
}

func TestHeldServerIsSilentAndALastingFailureIsToldAfterwards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newReader()
		r.held["a"] = true
		r.Hold("a", true)
		t.Repeat(r.actions())
		r.wait(longestSettle)
		r.read(t)
		r.held["a"] = false
		r.Hold("a", false)
		r.wait(Gather)
		r.read(t)
		want := health.OK
		if r.actual["a"].Failing() {
			want = r.actual["a"]
		}
		if r.believed["a"] != want {
			t.Fatalf("a is %s, but believed %s", r.actual["a"], r.believed["a"])
		}
	})
}

func TestRestlessServerMakesABoundedNumberOfNotifications(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u, states, index := newUser("a"), []health.State{health.OK, health.Warn, health.Dead}, 0
		for range 100 {
			index = (index + rapid.IntRange(1, 2).Draw(t, "step")) % len(states)
			u.see("a", states[index])
			u.wait(time.Duration(rapid.IntRange(0, 180).Draw(t, "seconds")) * time.Second)
		}
		if count := len(u.alerts); count == 0 || count > flapChanges || u.alerts[count-1][0].Kind != health.Flapping {
			t.Fatalf("got %+v", u.alerts)
		}
	})
}
