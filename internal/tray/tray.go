// Package tray turns snapshots into plain menu data, applies what has changed to the
// system tray, and turns clicks into actions.
package tray

import (
	"context"
	"errors"
	"time"

	"mcptray/internal/health"
)

// A Tray is the icon and its menu.
type Tray struct {
	Snapshot func() (*health.Snapshot, <-chan struct{})
	Actions  health.Actions
	// Redraw asks for a new menu when something other than the snapshot has changed.
	Redraw <-chan struct{}
	// Activated is called, on Windows and macOS, at a click on a notification or a start of the running bundle.
	Activated func()
	// NoHost is called if, after HostWait, nothing shows the icon.
	NoHost   func()
	HostWait time.Duration
	// Shown is called, perhaps many times, once a panel has the icon.
	Shown func()
	// CleanUp ends every check. It may be called more than once: at a logout the
	// process ends inside Run.
	CleanUp func()
	// GiveUp ends the process, when Run is stuck for good.
	GiveUp func(error)
	Demo   bool
}

// ErrUnsupported means that this build has no tray.
var ErrUnsupported = errors.New("this build has no tray: on macOS, build with cgo")

// follow keeps the screen in step with the snapshots until ctx ends.
func (t *Tray) follow(ctx context.Context, screen *screen, state *menuState) {
	// Results that arrive together are drawn together.
	const gather = 100 * time.Millisecond
	var progress redrawThrottle
	for {
		snapshot, outdated := t.Snapshot()
		menu := Build(snapshot, t.Actions, time.Now(), t.Demo)
		screen.showIcon(menu)

		depth, again := state.now()
		due := progress.due(menu)
		switch {
		case time.Now().Before(due):
			again = due
		case depth == closed:
			screen.showRows(menu)
			progress.drawn(menu)
		case depth == inMenu:
			screen.reword(menu)
			progress.drawn(menu)
		}
		var timer <-chan time.Time
		if !again.IsZero() {
			timer = time.After(time.Until(again))
		}

		time.Sleep(gather)
		select {
		case <-outdated:
		case <-t.Redraw:
		case <-state.changed:
		case <-timer:
		case <-ctx.Done():
			return
		}
	}
}

// A redrawThrottle spaces out the redraws of a long round's progress, from 0.5 to 30 s, to spare the desktop.
type redrawThrottle struct {
	began, last       time.Time
	waiting, problems int
}

// due gives the earliest time for a menu. Only one that differs by its progress, and has no new problem on top, has to wait.
func (p *redrawThrottle) due(menu Menu) time.Time {
	const shortest, longest = 500 * time.Millisecond, 30 * time.Second
	if menu.Waiting == 0 || menu.Waiting >= p.waiting || len(menu.Problems) > p.problems {
		return time.Time{}
	}
	return p.last.Add(min(max(p.last.Sub(p.began)/2, shortest), longest))
}

func (p *redrawThrottle) drawn(menu Menu) {
	p.last = time.Now()
	if p.waiting == 0 {
		p.began = p.last
	}
	p.waiting, p.problems = menu.Waiting, len(menu.Problems)
}
