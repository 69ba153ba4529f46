package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/process"
)

const (
	// aftermath is how long after a copy's end the watcher looks every quickLook, for a new copy and in the client's log.
	aftermath = 12 * time.Second
	quickLook = 400 * time.Millisecond
	// keptEnds bounds the ended copies that are remembered for one entry of one holder.
	keptEnds = 16
)

// Look gives the copies that run at this moment.
func Look(clients []*spec.Client, entries []spec.Entry) View {
	c := newCensus(clients)
	c.candidates = candidatesOf(entries)
	c.take(time.Now())
	return View{Copies: c.view()}
}

// A Watcher follows the clients' copies over time. Its methods are safe to call from any goroutine.
type Watcher struct {
	wake chan struct{}

	mu sync.Mutex
	census
}

// NewWatcher gives a watcher of those clients, which knows no entries yet.
func NewWatcher(clients []*spec.Client) *Watcher {
	return &Watcher{wake: make(chan struct{}, 1), census: newCensus(clients)}
}

// Follow replaces the entries that processes are matched to. Give it all of them, also those that are off or paused.
func (w *Watcher) Follow(entries []spec.Entry) {
	w.change(func(now time.Time) {
		w.candidates = candidatesOf(entries)
		for _, t := range w.copies {
			w.review(t)
		}
		w.reconsider(now)
	})
}

// Poll has Run look for new processes. It does not block. Ends need no polling.
func (w *Watcher) Poll() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Run watches until ctx ends, and calls changed with each view that differs from the last. Call it once.
func (w *Watcher) Run(ctx context.Context, changed func(View)) {
	var last []Copy
	var soon <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
		case <-soon:
		}
		view, unsettled := w.look(ctx)
		if soon = nil; unsettled {
			soon = time.After(quickLook)
		}
		if len(view.Missing) > 0 || !slices.Equal(view.Copies, last) {
			last = view.Copies
			changed(view)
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

func (w *Watcher) look(ctx context.Context) (view View, unsettled bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	// The locks are read before the processes, so that a new window is never seen later than its lock.
	for _, t := range w.copies {
		t.holder.sessions.update(t.holder, now)
	}
	w.take(now)
	w.forget()
	for _, t := range w.copies {
		w.await(ctx, t)
		t.holder.sessions.update(t.holder, now) // for a client that take has just found; the others are not read twice
		if t.Runs() {
			continue
		}
		t.Superseded = t.Superseded || w.movedOn(t, now)
		if now.Sub(t.Ended) < aftermath {
			t.Testimony, unsettled = t.testimony(), true
		}
	}
	return View{Copies: w.view(), Missing: w.callRoll(now)}, unsettled
}

// await has the system report the end of a copy and of its client.
func (w *Watcher) await(ctx context.Context, t *tracked) {
	if !t.awaited {
		t.awaited, t.logs = true, markLogs(t.client.StopLog, t.entry.Name)
		w.review(t)
		t.id.OnEnd(ctx, func(ending process.Ending) { w.change(func(now time.Time) { w.noteEnd(t, ending, now) }) })
	}
	for _, h := range []*holder{t.holder, t.window} {
		if h != nil && !h.awaited {
			h.awaited = true
			h.id.OnEnd(ctx, func(process.Ending) { w.change(func(now time.Time) { h.ended = now }) })
		}
	}
}

// review notes whether the client still wants the copy. For one that has ended, switching the entry on again changes nothing.
func (w *Watcher) review(t *tracked) {
	wanted := slices.ContainsFunc(w.candidates, func(e *candidate) bool {
		return e.id == t.Entry && e.startsLike(t.entry) && e.enabledIn(t.holder.folder)
	})
	t.Withdrawn = !wanted || t.Withdrawn && !t.Runs()
}

// noteEnd passes the copy on to the server below it, if only a wrapper has ended.
func (w *Watcher) noteEnd(t *tracked, ending process.Ending, now time.Time) {
	heir := slices.IndexFunc(t.tree, func(member process.ID) bool { return t.wrapper && member.Runs() && member.PID.Input() == t.input })
	switch {
	case heir < 0:
	case t.Abandoned || t.holder.program.HoldsPipes || !t.holder.runs():
		t.become(t.tree[heir])
		return
	default:
		remains := *t
		remains.Abandoned = true
		remains.become(t.tree[heir])
		w.copies = append(w.copies, &remains)
	}
	t.Ended, t.Ending, t.Memory, t.tree = now, ending, 0, nil
}

// forget drops the ended copies that no longer matter.
func (w *Watcher) forget() {
	type slot struct {
		holder *holder
		entry  string
	}
	ends := map[slot]int{}
	for i, t := range slices.Backward(w.copies) {
		if t.Runs() {
			continue
		}
		key := slot{t.holder, t.Entry}
		if ends[key]++; ends[key] > keptEnds || t.Abandoned || !t.holder.runs() {
			w.copies = slices.Delete(w.copies, i, i+1)
		}
	}
}
