package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/store"
)

// A chat is a remote destination with a running dispatcher, on synctest's clock.
type chat struct {
	dispatcher *Dispatcher

	mu       sync.Mutex
	down     bool
	failure  error // of each attempt, if it is not down
	attempts []time.Time
	got      []string
	failed   []string
	rechecks int
}

func withChat(t *testing.T, after time.Duration, use func(t *testing.T, c *chat)) {
	state := store.Open(t.TempDir())
	if err := state.Lock(); err != nil {
		t.Fatal(err)
	}
	defer state.Close()
	synctest.Test(t, func(t *testing.T) {
		c := &chat{}
		recheck := func(string) { c.locked(func() { c.rechecks++ }) }
		c.dispatcher = NewRemoteDispatcher("chat", c, state, Remote{After: after, Recheck: recheck, Report: func(error) {}})
		go c.dispatcher.Run(t.Context())
		use(t, c)
	})
}

func (c *chat) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

func (c *chat) Deliver(_ context.Context, alert health.Alert) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.attempts = append(c.attempts, time.Now())
	if c.down {
		return errors.New("down")
	}
	if c.failure != nil {
		c.failed = append(c.failed, alert[0].ID)
		return c.failure
	}
	for _, change := range alert {
		c.got = append(c.got, change.ID+" "+string(change.State))
	}
	return nil
}

func checked(id string, state health.State) health.Event {
	row := health.Server{Identity: health.Identity{ID: id, Uses: []health.Use{{ID: id}}}, Since: time.Now()}
	row.State, row.At = state, time.Now()
	return health.Event{Kind: health.Checked, Server: row}
}

// see reports a check, and lets time pass.
func (c *chat) see(id string, state health.State, then time.Duration) {
	c.dispatcher.Consume(checked(id, state))
	time.Sleep(then)
	synctest.Wait()
}

func (c *chat) expect(t *testing.T, want ...string) {
	t.Helper()
	c.locked(func() {
		if !slices.Equal(c.got, want) {
			t.Errorf("got %q, want %q", c.got, want)
		}
	})
}

func TestRetriesBeginSoonAndThinOut(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		c.locked(func() { c.down = true })
		c.see("db", health.Dead, 17*time.Minute)
		var pauses []int
		c.locked(func() {
			for i, at := range c.attempts[1:] {
				pauses = append(pauses, int(at.Sub(c.attempts[i]).Seconds()))
			}
			c.down = false
		})
		if want := []int{5, 10, 20, 40, 80, 160, 300, 300}; !slices.Equal(pauses, want) {
			t.Errorf("pauses of %v s, want %v", pauses, want)
		}
		c.see("db", health.OK, time.Minute)
		c.expect(t, "db dead", "db ok")
	})
}

func TestAFullOutboxLosesNoFailureThatStillStands(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		c.locked(func() { c.down = true })
		var want []string
		for i := range 2 * outboxSize {
			id := fmt.Sprintf("s%02d", i)
			c.see(id, health.Dead, time.Minute)
			want = append(want, id+" dead")
		}
		if stored := len(c.dispatcher.store.Ledger("chat").Outbox); stored != outboxSize {
			t.Errorf("%d alerts are stored", stored)
		}
		c.locked(func() { c.down = false })
		time.Sleep(2 * longestRemoteRetry)
		c.expect(t, want...)
	})
}

func TestAfterADayOnlyThePresentStateIsSent(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		c.locked(func() { c.down = true })
		c.see("mended", health.Dead, time.Hour)
		c.see("mended", health.OK, time.Hour)
		c.see("broken", health.Dead, outboxAge)
		c.locked(func() { c.down = false })
		time.Sleep(2 * longestRemoteRetry)
		c.expect(t, "broken dead")
	})
}

func TestAfterSendsOnlyAFailureThatAFreshCheckStillFinds(t *testing.T) {
	const after = 2 * time.Minute
	withChat(t, after, func(t *testing.T, c *chat) {
		c.see("db", health.OK, time.Minute)
		for range 5 { // a gateway's restarts, too many for the rule on flapping
			c.see("db", health.Dead, 3*time.Second)
			c.see("db", health.OK, after)
		}
		c.see("db", health.Dead, after)
		c.see("db", health.OK, time.Hour) // it was over, unseen
		c.expect(t)

		c.see("db", health.Dead, after)
		c.expect(t)
		c.see("db", health.Dead, 2*Gather)
		c.expect(t, "db dead")
		c.see("db", health.OK, 2*Gather)
		c.expect(t, "db dead", "db ok")
		c.locked(func() {
			if c.rechecks != 2 {
				t.Errorf("%d rechecks", c.rechecks)
			}
		})
	})
}

func TestAMutedServerSendsNothing(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		muted := checked("db", health.Dead)
		muted.Held = true
		c.dispatcher.Consume(muted)
		c.see("notes", health.Dead, time.Hour)
		c.expect(t, "notes dead")
	})
}

func TestRetryAfterHoldsEvenForNewNews(t *testing.T) {
	for asked, want := range map[time.Duration]time.Duration{
		2 * time.Second: 2 * time.Second, 10 * time.Minute: 10 * time.Minute, 1000 * time.Hour: longestRetryAfter,
	} {
		withChat(t, 0, func(t *testing.T, c *chat) {
			c.locked(func() { c.failure = DeliveryError{Err: errors.New("429"), RetryAfter: asked} })
			c.see("db", health.Dead, Gather)
			c.locked(func() { c.failure = nil })
			c.see("notes", health.Dead, 2*time.Hour)
			c.expect(t, "db dead", "notes dead")
			c.locked(func() {
				if waited := c.attempts[1].Sub(c.attempts[0]); waited != want {
					t.Errorf("asked for %v, it waited %v", asked, waited)
				}
			})
		})
	}
}

func TestAReceiverThatNeverAnswersGetsEachAlertTwice(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		c.locked(func() { c.failure = DeliveryError{Err: errors.New("timed out"), Unanswered: true} })
		c.see("db", health.Dead, 2*Gather)
		c.see("notes", health.Dead, time.Hour)
		c.locked(func() {
			if want := []string{"db", "db", "notes", "notes"}; !slices.Equal(c.failed, want) {
				t.Errorf("it was sent %q", c.failed)
			}
		})
	})
}

func TestTenRestartsInARowGiveAtMostFourAlerts(t *testing.T) {
	withChat(t, 0, func(t *testing.T, c *chat) {
		for i := range 10 {
			c.see(fmt.Sprint("s", i), health.OK, time.Minute)
		}
		for i := range 10 { // each stays down for two steps
			c.see(fmt.Sprint("s", i), health.Dead, 2*time.Second)
			if i > 0 {
				c.see(fmt.Sprint("s", i-1), health.OK, 0)
			}
		}
		time.Sleep(time.Hour)
		c.locked(func() {
			if len(c.attempts) > 4 || !slices.Contains(c.got, "s9 dead") {
				t.Errorf("%d alerts: %q", len(c.attempts), c.got)
			}
		})
	})
}
