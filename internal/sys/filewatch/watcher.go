package filewatch

import (
	"slices"
	"sync"
	"time"
)

const (
	// distantPerPoll bounds the cost of a poll, however many projects the clients remember.
	distantPerPoll = 16
	// fullScanEvery is the polls between scans of every path: on some file systems a folder's time ignores its content.
	fullScanEvery = 150

	// The cooldown after a change limits a file that is rewritten all the time to about 0.5% of a core.
	cooldownPerMiB  = 1200 * time.Millisecond
	cooldownPerPath = 2 * time.Millisecond
	// burst is how many saves of a small file in a row are seen with no delay.
	burst = 3
)

// Paths are what one reading depends on.
type Paths struct {
	All []string
	// Distant are groups of them whose changes may be noticed late.
	Distant [][]string
	// Broken are those that could not be read. They may have been caught half-written, so they have no cooldown.
	Broken []string
}

// A Watcher tells when files need reading again. The zero value watches nothing.
type Watcher struct {
	mu        sync.Mutex
	paths     Paths
	groups    []group // the first is looked at in every poll, and the others in turn
	polls     int
	turn      int
	cooldowns map[string]cooldown
}

// A cooldown limits how often one file may cause a reading.
type cooldown struct {
	until time.Time // grows with the file's size
	paid  time.Time // a token bucket for rereading all the other files, which holds burst readings
}

// Reading runs read, and from then on watches the paths that it gives. An edit made meanwhile is not missed.
func (w *Watcher) Reading(read func() Paths) {
	const clockSlack = 50 * time.Millisecond
	w.mu.Lock()
	defer w.mu.Unlock()
	began := time.Now()
	for i := range w.groups {
		w.groups[i].refresh()
	}
	paths := read()
	if !slices.Equal(paths.All, w.paths.All) || !slices.EqualFunc(paths.Distant, w.paths.Distant, slices.Equal) {
		w.regroup(paths, began.Add(-clockSlack))
	} else {
		paths.All, paths.Distant = w.paths.All, w.paths.Distant // one copy in memory is enough
	}
	w.paths = paths
}

// regroup keeps the stamps from before the reading. A new path that was written after it began is to be read once more.
func (w *Watcher) regroup(paths Paths, began time.Time) {
	known := make(map[string]Stamp, len(w.paths.All))
	for _, g := range w.groups {
		for _, path := range g.paths {
			known[path] = g.files[path]
		}
	}
	distant := map[string]bool{}
	for _, path := range slices.Concat(paths.Distant...) {
		distant[path] = true
	}
	near := slices.Clone(slices.DeleteFunc(slices.Clone(paths.All), func(path string) bool { return distant[path] }))
	w.groups = nil
	for _, members := range append([][]string{near}, paths.Distant...) {
		g := scan(members)
		for _, path := range members {
			current := g.files[path]
			switch before, isKnown := known[path]; {
			case isKnown && before != current:
				g.files[path] = before
			case !isKnown && current.modified > began.UnixNano():
				g.files[path] = current.invalidated()
			}
		}
		w.groups = append(w.groups, g)
	}
}

// Poll reports whether a reading is due. It is false while one runs.
func (w *Watcher) Poll(now time.Time) (due bool) {
	if !w.mu.TryLock() {
		return false
	}
	defer w.mu.Unlock()
	if len(w.groups) == 0 {
		return false
	}
	w.polls++
	due = w.poll(&w.groups[0], w.polls%fullScanEvery == 0, now)
	distant := w.groups[1:]
	for range min(distantPerPoll, len(distant)) {
		w.turn++
		due = w.poll(&distant[w.turn%len(distant)], (w.turn/len(distant)+1)%fullScanEvery == 0, now) || due
	}
	return due
}

func (w *Watcher) poll(g *group, fullScan bool, now time.Time) (due bool) {
	for path, current := range g.changes(fullScan) {
		due = w.allow(path, current.size, now) || due
	}
	return due
}

// allow reports whether a change may cause a reading now, and if so starts a new cooldown.
func (w *Watcher) allow(path string, size int64, now time.Time) bool {
	r, cost := w.cooldowns[path], time.Duration(len(w.paths.All))*cooldownPerPath
	cooling := now.Before(r.until) || r.paid.Sub(now) > (burst-1)*cost
	if cooling && !slices.Contains(w.paths.Broken, path) {
		return false
	}
	if w.cooldowns == nil {
		w.cooldowns = map[string]cooldown{}
	}
	debt := min(max(r.paid.Sub(now), 0), (burst-1)*cost)
	w.cooldowns[path] = cooldown{until: now.Add(time.Duration(size>>20) * cooldownPerMiB), paid: now.Add(debt + cost)}
	return true
}
