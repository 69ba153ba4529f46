package runner

import (
	"sync"
	"time"
)

// shortestStall is more than a busy machine delays a timer by.
const shortestStall = 2 * time.Second

// A stallWatch adds up the time in which this process did not run: stopped, frozen or swapped out.
type stallWatch struct {
	shortest time.Duration

	mu       sync.Mutex
	timer    *time.Timer // nil once stopped
	lastBeat time.Time
	total    time.Duration
}

func watchForStalls(shortest time.Duration) *stallWatch {
	const noise = 500 * time.Millisecond
	w := &stallWatch{shortest: max(shortest, noise), lastBeat: time.Now()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(w.period(), func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timer != nil {
			w.beat()
			w.timer.Reset(w.period())
		}
	})
	return w
}

func (w *stallWatch) period() time.Duration { return w.shortest / 4 }

func (w *stallWatch) beat() {
	if late := time.Since(w.lastBeat) - w.period(); late >= w.shortest {
		w.total += late
	}
	w.lastBeat = time.Now()
}

func (w *stallWatch) stop() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
	w.beat() // after a stall, the check's deadline may fire before our timer does
	return w.total
}
