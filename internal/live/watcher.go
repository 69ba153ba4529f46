package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

const (
	// aftermath is how long after an end or a failure the watcher looks every quickLook, as a verdict may soon be due.
	aftermath = 12 * time.Second
	quickLook = 250 * time.Millisecond
	// suspendedEvery is how often each server is asked whether a signal has stopped it.
	suspendedEvery = 3500 * time.Millisecond
	// keptEnds bounds the ended processes that are remembered for one entry of one holder.
	keptEnds = 16
)

// A Watcher follows the running clients over time. Its methods are safe to call from any goroutine.
type Watcher struct {
	wake chan struct{}

	mu sync.Mutex
	tracker
	off           bool // there is nothing to look for
	suspendedRead time.Time
}

// NewWatcher gives a watcher for these clients. It reads nothing until it is asked to.
func NewWatcher(clients []*spec.Client) *Watcher {
	return &Watcher{wake: make(chan struct{}, 1), off: true, tracker: tracker{
		programs: programsOf(clients), holders: map[process.PID]*holder{}, pending: map[process.PID]time.Time{},
	}}
}

// Folders gives the folders in which clients run.
func (w *Watcher) Folders() []spec.ClientFolder {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.update(time.Now())
	return w.folders()
}

// Follow replaces the entries, and says which projects are in use. Give it all entries, also those that are off or paused.
// With none, and no wish to hear of folders, it stops looking.
func (w *Watcher) Follow(entries []spec.Entry, folders bool) spec.ProjectsInUse {
	w.mu.Lock()
	now, before := time.Now(), w.candidates
	w.follow(entries, now)
	if w.off = len(w.candidates) == 0 && !folders; !w.off && !slices.EqualFunc(before, w.candidates, (*candidate).startsLike) {
		w.update(now)
		w.findOrphans(now)
	}
	w.mu.Unlock()
	return w.Look().Projects
}

// Look gives the view of this moment.
func (w *Watcher) Look() View {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if w.off {
		return View{At: now}
	}
	// The locks are read before the processes, so that a new window is never seen later than its lock.
	for _, h := range w.holders {
		h.sessions.update(h, now)
	}
	w.update(now)
	w.forget()
	w.readSuspended(now)
	for _, h := range w.holders {
		h.sessions.update(h, now) // for a client that has just been found; the others are not read twice
	}
	for _, s := range w.servers {
		if !s.Runs() {
			s.Session = w.sessionOf(s, now)
		}
	}
	return w.view(now)
}

// Poll has Run look again. It does not block. Ends need no polling.
func (w *Watcher) Poll() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Run calls look, which should call Look, whenever there may be news, until ctx ends. Call it once.
func (w *Watcher) Run(ctx context.Context, look func() View) {
	var soon <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
		case <-soon:
		}
		if soon = nil; look().unsettled() {
			soon = time.After(quickLook)
		}
		w.await(ctx)
	}
}

// unsettled reports that something has just ended, failed or stopped.
func (v View) unsettled() bool {
	const afterFailure = 4 * time.Second
	recent := func(p Process) bool { return v.At.Sub(p.Ended) < aftermath || v.At.Sub(p.Suspended) < afterFailure }
	for _, w := range v.Windows {
		for _, s := range w.Servers {
			if s.Record.Status != record.Connected && v.At.Sub(s.Record.Since) < afterFailure || slices.ContainsFunc(s.Processes, recent) {
				return true
			}
		}
	}
	return false
}

// readSuspended asks the server proper, not its wrappers.
func (w *Watcher) readSuspended(now time.Time) {
	due := now.Sub(w.suspendedRead) >= suspendedEvery
	if due {
		w.suspendedRead = now
	}
	for _, s := range w.servers {
		switch {
		case !due && s.Suspended.IsZero():
		case !s.Runs() || len(s.chain) == 0 || !s.chain[len(s.chain)-1].PID.Suspended():
			s.Suspended = time.Time{}
		case s.Suspended.IsZero():
			s.Suspended = now
		}
	}
}

func (w *Watcher) change(apply func(now time.Time)) {
	now := time.Now()
	w.mu.Lock()
	defer w.mu.Unlock()
	apply(now)
	w.Poll()
}

// await has the system report the end of each server and of its client.
func (w *Watcher) await(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.servers {
		if !s.awaited {
			s.awaited = true
			s.id.OnEnd(ctx, func(ending process.Ending) { w.change(func(now time.Time) { w.noteEnd(s, ending, now) }) })
		}
		for _, h := range []*holder{s.holder, s.window} {
			if h != nil && !h.awaited {
				h.awaited = true
				h.id.OnEnd(ctx, func(process.Ending) { w.change(func(now time.Time) { h.ended = now }) })
			}
		}
	}
}

// noteEnd goes on with the server below, if only a wrapper has ended.
func (w *Watcher) noteEnd(s *server, ending process.Ending, now time.Time) {
	below := slices.IndexFunc(s.chain, func(member process.ID) bool { return member != s.id && member.Runs() })
	switch {
	case below < 0:
	case s.abandoned || s.isLeftover() || s.holder.program.HoldsPipes:
		s.become(s.chain[below])
		return
	default:
		remains := *s
		remains.abandoned = true
		remains.become(s.chain[below])
		w.servers = append(w.servers, &remains)
	}
	s.Ended, s.Ending, s.Memory, s.tree = now, ending, 0, nil
}

// forget drops the ended processes that no longer matter.
func (w *Watcher) forget() {
	type slot struct {
		holder *holder
		entry  string
	}
	ends := map[slot]int{}
	for i, s := range slices.Backward(w.servers) {
		if s.Runs() {
			continue
		}
		key := slot{s.holder, s.entry.id}
		if ends[key]++; ends[key] > keptEnds || s.abandoned || s.holder == nil || !s.holder.runs() || !s.owner().runs() {
			w.servers = slices.Delete(w.servers, i, i+1)
		}
	}
}
