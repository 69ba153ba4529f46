package schedule

import (
	"testing"
	"time"

	"mcptray/internal/health"
)

var (
	works   = Finished{Verdict: health.Verdict{State: health.OK}}
	crashes = Finished{Verdict: health.Verdict{State: health.Dead}}
	worsens = Finished{Verdict: crashes.Verdict, Worsens: true}
)

// A clock feeds one schedule its events.
type clock struct {
	State
	t      *testing.T
	policy Policy
	now    time.Time
}

func begin(t *testing.T, policy Policy) *clock {
	c := &clock{t: t, policy: policy, now: time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)}
	c.on(Begin{})
	return c
}

func (c *clock) on(event Event) { c.State = c.After(event, c.policy, c.now) }

// check expects the next check after a wait, and ends it with an outcome.
func (c *clock) check(wait time.Duration, outcome Finished) {
	c.t.Helper()
	if got := c.Next().Sub(c.now); got != wait {
		c.t.Fatalf("the next check is in %v, want %v", got, wait)
	}
	c.now = c.Next()
	c.on(Started{})
	if !c.Next().IsZero() {
		c.t.Fatal("a second check is planned while one runs")
	}
	c.on(outcome)
}

func TestOnlyACommandBacksOff(t *testing.T) {
	command, url := begin(t, Policy{Interval: 5 * time.Minute, Command: true}), begin(t, Policy{Interval: 5 * time.Minute})
	for _, minutes := range []time.Duration{0, 5, 10, 20, 40, 60, 60} {
		command.check(minutes*time.Minute, crashes)
		url.check(min(minutes, 5)*time.Minute, crashes)
	}
	command.check(time.Hour, works)
	command.check(5*time.Minute, works)
}

func TestAskingEndsTheBackOffAndNeverLengthensIt(t *testing.T) {
	const interval = 15 * time.Second
	for _, ask := range []Event{Refresh{NewRound: true}, Refresh{}, CheckNow{}} {
		c := begin(t, Policy{Interval: interval, Command: true})
		for _, wait := range []time.Duration{0, interval, 2 * interval} {
			c.check(wait, crashes)
		}
		for range 5 {
			c.on(ask)
			c.check(0, crashes)
		}
		c.check(interval, works)
	}
}

func TestHintsLeaveTheBackOffAsItIs(t *testing.T) {
	c := begin(t, Policy{Interval: time.Minute, Command: true})
	c.check(0, crashes)
	c.check(time.Minute, crashes)
	for range 5 {
		c.on(Hint{})
		c.check(0, crashes)
	}
	c.check(2*time.Minute, crashes)
}

func TestAWorseningIsConfirmedOnce(t *testing.T) {
	c := begin(t, Policy{Interval: time.Minute, Command: true})
	c.check(0, worsens)
	if !c.Confirming() {
		t.Fatal("the first failure counts")
	}
	c.check(confirmAfter, worsens)
	if c.Confirming() {
		t.Fatal("the second failure does not count")
	}
	c.check(time.Minute, works)
}

func TestAHaltedServerIsCheckedOnlyWhenAsked(t *testing.T) {
	c := begin(t, Policy{Interval: time.Minute})
	for _, event := range []Event{Halt{}, Hint{}, Woke{}, IntervalChanged{}} {
		c.on(event)
		if !c.Next().IsZero() {
			t.Fatalf("%T has planned a check", event)
		}
	}
	c.on(CheckNow{})
	c.check(0, works)
	if !c.Next().IsZero() {
		t.Error("a second check is planned")
	}
}

func TestWarmUpEndsWithTheFirstSuccess(t *testing.T) {
	c := begin(t, Policy{Interval: time.Hour})
	c.check(0, crashes)
	c.on(Hint{WarmUp: true})
	c.check(0, crashes)
	c.check(time.Second, crashes)
	c.check(2*time.Second, works)
	c.check(time.Hour-3*time.Second, works)
}
