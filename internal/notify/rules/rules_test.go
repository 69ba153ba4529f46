package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
)

// A user asks the rules only when the monitor would: after an event, and at the time that they name.
type user struct {
	Rules
	now    time.Time
	alerts []health.Alert
}

func newUser(working ...string) *user {
	u := &user{now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)}
	for _, id := range working {
		u.see(id, health.OK)
	}
	return u
}

func (u *user) see(id string, state health.State) {
	event := checked(id, state)
	event.Held = u.track(id).Held
	u.Observe(u.now, event)
	u.wait(0)
}

func (u *user) wait(d time.Duration) {
	end := u.now.Add(d)
	for {
		due, again := u.Next(u.now)
		if len(due) > 0 {
			u.alerts = append(u.alerts, due)
			u.Delivered(due)
		}
		if again.IsZero() || again.After(end) {
			u.now = end
			return
		}
		u.now = again
	}
}

func describe(alert health.Alert) string {
	kinds := map[health.ChangeKind]string{health.Flapping: "flapping", health.ToolsChanged: "tools"}
	var parts []string
	for _, change := range alert {
		what, special := kinds[change.Kind]
		if !special {
			what = string(change.State)
		}
		parts = append(parts, change.ID+" "+what)
	}
	return strings.Join(parts, ", ")
}

// expect waits, and compares the notifications since the last call.
func (u *user) expect(t *testing.T, d time.Duration, want ...string) {
	t.Helper()
	u.wait(d)
	var got []string
	for _, alert := range u.alerts {
		got = append(got, describe(alert))
	}
	if u.alerts = nil; !slices.Equal(got, want) {
		t.Fatalf("notified %q, want %q", got, want)
	}
}

func TestEachOfTheSixChangesNotifiesOnce(t *testing.T) {
	u := newUser("a")
	for _, state := range []health.State{health.Warn, health.Dead, health.OK, health.Dead, health.Warn, health.OK} {
		u.see("a", state)
		u.expect(t, Gather, "a "+string(state))
		u.see("a", state)
		u.expect(t, 5*time.Second)
	}
	u.expect(t, time.Hour)
}

func TestNewsCarriesTheLatestReason(t *testing.T) {
	u := newUser("a")
	for _, cause := range []health.Cause{health.CauseClosed, health.CauseRefused} {
		event := checked("a", health.Dead)
		event.Server.Reason.Cause = cause
		u.Observe(u.now, event)
	}
	if u.wait(Gather); len(u.alerts) != 1 || u.alerts[0][0].Reason.Cause != health.CauseRefused || u.alerts[0][0].From != health.OK {
		t.Errorf("got %+v", u.alerts)
	}
}

func TestFailureThatEndsBeforeItIsAnnouncedIsNoNews(t *testing.T) {
	u := newUser("a")
	u.see("a", health.Dead)
	u.wait(Gather / 2)
	u.see("a", health.OK)
	u.expect(t, time.Hour)
}

func TestStatesThatJudgeNothingAreNoNews(t *testing.T) {
	u := newUser("a")
	u.see("a", health.Dead)
	u.expect(t, Gather, "a dead")
	for _, state := range []health.State{health.Skipped, health.Off, health.Dead, health.Skipped} {
		u.see("a", state)
		u.expect(t, time.Minute)
	}
	u.see("a", health.OK)
	u.expect(t, Gather, "a ok")
}

func TestChangesCloseTogetherMakeOneNotification(t *testing.T) {
	u := newUser("a", "b", "c", "d")
	for _, id := range []string{"c", "a", "b"} {
		u.see(id, health.Dead)
		u.wait(Gather / 4)
	}
	u.Add(health.Change{ID: "d", Kind: health.ToolsChanged})
	u.expect(t, Gather, "a dead, b dead, c dead, d tools")
	u.see("d", health.Dead)
	u.expect(t, Gather, "d dead")
}

func TestFlappingIsAnnouncedOnceUntilItSettles(t *testing.T) {
	for _, pace := range []time.Duration{5 * time.Second, time.Minute, 5*time.Minute + time.Second} {
		for _, last := range []health.State{health.OK, health.Dead} {
			t.Run(fmt.Sprint(pace, " ", last), func(t *testing.T) {
				u := newUser("a")
				for range 30 {
					u.see("a", health.Dead)
					u.wait(pace)
					u.see("a", health.OK)
					u.wait(pace)
				}
				u.see("a", last)
				u.expect(t, 0, "a dead", "a ok", "a dead", "a ok", "a flapping")
				u.expect(t, longestSettle, "a "+string(last))
				u.expect(t, time.Hour)
			})
		}
	}
}

func TestFlappingBetweenTwoFailuresIsCaught(t *testing.T) {
	u := newUser("a")
	for range 20 {
		u.see("a", health.Dead)
		u.wait(time.Minute)
		u.see("a", health.Warn)
		u.wait(time.Minute)
	}
	u.expect(t, 0, "a dead", "a warn", "a dead", "a warn", "a dead", "a warn", "a flapping")
}

func TestFlappingIsCaughtThroughSpellsOffline(t *testing.T) {
	u := newUser("a")
	for range 10 {
		for _, state := range []health.State{health.Skipped, health.Dead, health.Skipped, health.OK} {
			u.see("a", state)
			u.wait(10 * time.Second)
		}
	}
	u.expect(t, 0, "a dead", "a ok", "a dead", "a ok", "a flapping")
}

func TestRareFailuresAreNotFlapping(t *testing.T) {
	u := newUser("a")
	for range 5 {
		u.see("a", health.Dead)
		u.expect(t, time.Minute, "a dead")
		u.see("a", health.OK)
		u.expect(t, flapWindow/2, "a ok")
	}
}

func TestAtStartOnlyWhatIsNewlyWrongIsNews(t *testing.T) {
	u := newUser()
	for id, states := range map[string][2]health.State{
		"fine": {"", health.OK}, "new": {"", health.Dead}, "worse": {health.Warn, health.Dead},
		"known": {health.Dead, health.Dead}, "better": {health.Dead, health.Warn}, "mended": {health.Dead, health.OK},
	} {
		u.Restore(id, failuresOf(states[0]))
		u.see(id, states[1])
	}
	u.expect(t, time.Hour, "new dead, worse dead")
	u.see("known", health.OK)
	u.see("mended", health.Dead)
	u.expect(t, Gather, "known ok, mended dead")
}

func TestHoldKeepsOnlyTheFailuresThatOutlastIt(t *testing.T) {
	ids := []string{"blip", "lasting", "mended"}
	u := newUser(ids...)
	u.see("mended", health.Dead)
	u.expect(t, Gather, "mended dead")
	for _, id := range ids {
		u.Hold(id, true)
	}
	u.see("blip", health.Dead)
	u.see("lasting", health.Dead)
	u.wait(time.Minute)
	u.see("blip", health.OK)
	u.see("mended", health.OK)
	u.expect(t, time.Hour)
	for _, id := range ids {
		u.Hold(id, false)
	}
	u.expect(t, time.Hour, "lasting dead")
}

func TestForgottenServerLeavesNothing(t *testing.T) {
	u := newUser("a")
	u.see("a", health.Dead)
	u.Forget("a")
	u.expect(t, time.Hour)
	if told := u.Told("a"); told != nil || len(u.servers) != 0 {
		t.Errorf("told %v, with %d tracks", told, len(u.servers))
	}
}
