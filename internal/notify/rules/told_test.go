package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"mcptray/internal/health"
)

// A desk has one server, whose events go to the user at it and to a remote destination.
type desk struct {
	t            *testing.T
	here, remote *user
	check        health.State // Skipped if it is paused, and "" if its project is not in use
	live         []health.Connection
	retrying     bool
}

func newDesk(t *testing.T, check health.State) *desk {
	d := &desk{t: t, here: newUser(), remote: newUser()}
	d.remote.remote = true
	d.checks(check)
	return d
}

func (d *desk) event() health.Event {
	event := checked("a", d.check)
	row := &event.Server
	switch d.check {
	case "":
		row.Outcome = health.Unchecked(health.Skipped, health.CauseUnwatched)
	case health.Skipped:
		row.Outcome = health.Unchecked(health.Skipped, health.CausePaused)
	}
	row.Live, event.Retrying = slices.Clone(d.live), d.retrying
	causes := map[health.ConnectionState]health.Cause{
		health.Lost: health.CauseClientLost, health.Missing: health.CauseClientMissing, health.Failing: health.CauseCallsFailing,
	}
	for _, c := range d.live {
		event.Windows = append(event.Windows, c.Window)
		if c.Lacks() && !d.check.Failing() {
			row.Verdict = health.Verdict{State: health.Warn, Reason: health.Reason{Cause: causes[c.State]}}
		}
		if c.Lacks() {
			event.Lacks = append(event.Lacks, health.Lack{Connection: c, Verdict: row.Verdict})
		}
	}
	return event
}

func (d *desk) emit() {
	for _, u := range []*user{d.here, d.remote} {
		u.Observe(u.now, d.event())
		u.wait(20 * time.Second)
	}
}

func (d *desk) checks(state health.State) {
	d.check = state
	d.emit()
}

// window sets the state of the server in a window; "" closes the window.
func (d *desk) window(pid int, state health.ConnectionState) {
	d.live = slices.DeleteFunc(d.live, func(c health.Connection) bool { return c.Window.PID == pid })
	if state != "" {
		d.live = append(d.live, health.Connection{Entry: "a", Window: health.Window{PID: pid}, State: state, Since: d.here.now, Proven: true})
	}
	d.emit()
}

// restart carries over only what can be stored.
func (d *desk) restart() {
	for _, u := range []*user{d.here, d.remote} {
		var told []health.Failure
		stored, _ := json.Marshal(u.Told("a"))
		if err := json.Unmarshal(stored, &told); err != nil {
			d.t.Fatal(err)
		}
		u.Rules = Rules{remote: u.remote}
		u.Restore("a", told)
	}
	d.emit()
}

func (d *desk) got(u *user, want ...string) {
	d.t.Helper()
	var got []string
	for _, alert := range u.alerts {
		c := alert[0]
		text := describe(alert)[len("a "):]
		if c.Ending != "" {
			text += " " + string(c.Ending)
		}
		for _, w := range c.Windows {
			if w.PID != 0 {
				text += fmt.Sprint(" ", w.PID)
			}
		}
		got = append(got, text)
	}
	if u.alerts = nil; !slices.Equal(got, want) {
		d.t.Fatalf("remote %v: told %q, want %q", u.remote, got, want)
	}
}

func (d *desk) bothGot(want ...string) {
	d.t.Helper()
	d.got(d.here, want...)
	d.got(d.remote, want...)
}

func TestEachWindowsLossIsToldAndTheRecoveryWaitsForTheLast(t *testing.T) {
	d := newDesk(t, health.OK)
	d.window(1, health.Lost)
	d.window(2, health.Lost)
	d.bothGot("warn 1", "warn 2")
	d.restart()
	d.window(1, health.Connected)
	d.bothGot()
	d.window(2, health.Connected)
	d.bothGot("ok reconnected 2")
}

func TestEveryKillIsToldWhetherOrNotTheServerIsChecked(t *testing.T) {
	for _, check := range []health.State{health.OK, health.Skipped} {
		d := newDesk(t, check)
		for range 5 {
			d.window(1, health.Lost)
			d.window(1, health.Connected)
			d.bothGot("warn 1", string(check)+" reconnected 1")
		}
		d.checks(health.OK) // an old recovery is not found anew
		d.bothGot()
	}
}

func TestAQuitIsToldOnlyElsewhere(t *testing.T) {
	d := newDesk(t, health.OK)
	d.window(1, health.Lost)
	d.window(1, "")
	d.window(2, health.Connected)
	d.got(d.here, "warn 1")
	d.got(d.remote, "warn 1", "ok client-quit 1")
}

func TestNewWindowsThatCannotConnectAreNoNewsUntilOneHas(t *testing.T) {
	d := newDesk(t, health.OK)
	d.window(100, health.Connected) // since before it broke
	for pid := 1; pid < 9; pid++ {
		d.window(pid, health.Missing)
		d.window(pid, "")
		d.restart()
	}
	d.got(d.here, "warn 1")
	d.got(d.remote, "warn 1", "ok client-quit 1")
	d.window(9, health.Missing)
	d.window(9, health.Connected)
	d.bothGot("ok reconnected 9")
	d.window(10, health.Missing)
	d.window(10, "")
	d.window(11, health.Connected)
	d.window(12, health.Missing)
	d.got(d.here, "warn 10", "warn 12")
}

func TestAMendedServerIsNotBackWhileAWindowLacksIt(t *testing.T) {
	d := newDesk(t, health.OK)
	d.window(1, health.Lost)
	d.checks(health.Dead)
	d.window(2, health.Missing)
	d.bothGot("warn 1", "dead 1")
	d.checks(health.OK)
	d.bothGot("warn 1 2")
	d.checks(health.Warn)
	d.checks(health.OK)
	d.bothGot("warn 1 2", "warn 1 2")
}

func TestARecoveryWaitsForAClientThatMayYetGiveUp(t *testing.T) {
	d := newDesk(t, health.Dead)
	d.retrying = true
	d.checks(health.OK)
	d.bothGot("dead")
	d.retrying = false
	d.window(1, health.Connected)
	d.bothGot("ok recovered")
}

func TestAProjectsBrokenServerIsToldOnceForAllItsWindows(t *testing.T) {
	d := newDesk(t, "")
	for pid := 1; pid < 5; pid++ {
		if d.check = health.Dead; pid > 1 {
			d.check = health.Skipped // the window is quicker than the check
		}
		d.window(pid, health.Missing)
		d.checks(health.Dead)
		d.window(pid, "")
		d.checks("")
		d.restart()
	}
	d.got(d.here, "dead 1")
	d.got(d.remote, "dead 1", "skipped unwatched")
	d.checks(health.OK) // it is ticked, long after it was mended
	d.bothGot()
	d.checks(health.Dead)
	d.bothGot("dead")
}

func TestLeavingASoundProjectIsNoNews(t *testing.T) {
	d := newDesk(t, health.OK)
	d.checks("")
	d.bothGot()
}

func TestFlappingHidesNoLoss(t *testing.T) {
	d := newDesk(t, health.OK)
	flap := func() {
		for range 4 {
			d.checks(health.Dead)
			d.checks(health.OK)
		}
	}
	flap()
	d.bothGot("dead", "ok recovered", "dead", "ok recovered", "flapping")
	d.window(1, health.Lost)
	flap()
	d.bothGot("warn 1", "dead 1")
	d.window(1, health.Connected)
	flap()
	d.bothGot("ok reconnected 1")
}

func TestCallsThatFailOnAndOffAreFlapping(t *testing.T) {
	d := newDesk(t, health.OK)
	for range 9 {
		d.window(1, health.Failing)
		d.window(1, health.Connected)
	}
	d.bothGot("warn 1", "ok reconnected 1", "warn 1", "ok reconnected 1", "flapping")
}

func TestALossThatIsStoredOnlyAsAStateIsNotToldAgain(t *testing.T) {
	d := &desk{t: t, here: newUser(), remote: newUser(), check: health.OK}
	d.remote.remote = true
	d.here.Restore("a", failuresOf(health.Warn))
	d.remote.Restore("a", failuresOf(health.Warn))
	d.window(1, health.Lost)
	d.bothGot()
}
