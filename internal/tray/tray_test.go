package tray

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mcptray/assets"
	"mcptray/internal/health"
)

// A running is a tray that follows the snapshots that a test gives it.
type running struct {
	*fakePanel
	state   *menuState
	actions *recorder
	redraw  chan struct{}

	mu       sync.Mutex
	latest   *health.Snapshot
	outdated chan struct{}
}

func withTray(t *testing.T, test func(*testing.T, *running)) {
	withPanel(t, func(t *testing.T, p *fakePanel) {
		r := &running{
			fakePanel: p, state: newMenuState(), actions: &recorder{}, redraw: make(chan struct{}, 1),
			latest: &health.Snapshot{Language: "en"}, outdated: make(chan struct{}),
		}
		tray := Tray{Actions: r.actions, Redraw: r.redraw, Snapshot: func() (*health.Snapshot, <-chan struct{}) {
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.latest, r.outdated
		}}
		ctx, stop := context.WithCancel(t.Context())
		var following sync.WaitGroup
		following.Go(func() { tray.follow(ctx, newScreen(p), r.state) })
		defer following.Wait()
		defer stop()
		after(time.Second)
		test(t, r)
	})
}

func (r *running) publish(servers ...health.Server) {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.outdated)
	r.latest, r.outdated = snapshotOf(slices.Clone(servers)...), make(chan struct{})
}

func after(pause time.Duration) {
	time.Sleep(pause)
	synctest.Wait()
}

// serverRows gives the top level's rows between the two separators.
func (r *running) serverRows() (rows []string) {
	r.mu.Lock() // orders this read before a drawing that only a timer starts
	defer r.mu.Unlock()
	for _, row := range r.visible() {
		if strings.Contains(row.label, " — ") {
			rows = append(rows, row.label)
		}
	}
	return rows
}

func TestTrayFollowsSnapshotsAndRedraws(t *testing.T) {
	withTray(t, func(t *testing.T, r *running) {
		r.publish(refused("a"))
		if after(time.Second); !bytes.Equal(r.icon, assets.Tray(health.Dead)) {
			t.Error("the icon is not red")
		}
		r.actions.atLogin = true
		r.redraw <- struct{}{}
		if after(time.Second); !r.find(t, "Options > Start at login").ticked {
			t.Error("the tick has not been redrawn")
		}
	})
}

func TestNoRowMovesWhileTheMenuIsOpen(t *testing.T) {
	const healthyA, healthyB, deadB = "● a — 1 tool", "● b — 1 tool", "✖ b — connection refused"
	endings := map[string]func(*menuState){
		"closed":     func(state *menuState) { state.closed(0) },
		"never told": func(*menuState) { after(longestOpen) },
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			withTray(t, func(t *testing.T, r *running) {
				r.publish(working("a", 1), working("b", 1))
				after(time.Second)
				r.state.opened(0, longestOpen)
				r.state.opened(7, longestOpen)
				r.publish(working("a", 1), refused("b"))
				after(time.Second)
				expectLabels(t, r.serverRows(), healthyA, healthyB)
				if !bytes.Equal(r.icon, assets.Tray(health.Dead)) {
					t.Error("the icon waits for the menu")
				}
				r.state.closed(7)
				after(time.Second)
				expectLabels(t, r.serverRows(), healthyA, deadB)
				end(r.state)
				after(time.Second)
				expectLabels(t, r.serverRows(), deadB, healthyA)
			})
		})
	}
}

func TestAStartWith200ServersTakesAtMost600Signals(t *testing.T) {
	const count, atOnce = 200, 8
	for _, failing := range []int{0, 3, 50, count} {
		for _, round := range []time.Duration{time.Second, 20 * time.Second, 3 * time.Minute} {
			withTray(t, func(t *testing.T, r *running) {
				random := rand.New(rand.NewPCG(1, 2))
				servers, fails := crowd(count, 0).Servers[1:], random.Perm(count)[:failing]
				for i := range servers {
					servers[i] = server(servers[i].Name, health.Skipped, health.CausePending)
				}
				r.signals = 0
				r.publish(servers...)
				for batch := 0; batch < count; batch += atOnce {
					for _, offset := range random.Perm(atOnce) {
						after(round / count)
						i := batch + offset
						if servers[i] = working(servers[i].Name, 3); slices.Contains(fails, i) {
							servers[i] = refused(servers[i].Name)
						}
						r.publish(servers...)
					}
				}
				after(time.Second)
				r.find(t, "of 200 answering")
				t.Logf("%d failing in %v: %d signals", failing, round, r.signals)
				if r.signals > 600 {
					t.Fail()
				}
			})
		}
	}
}
