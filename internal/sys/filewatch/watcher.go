package filewatch

import (
	"slices"
	"sync"
	"time"
)

const (
	// distantPerPoll bounds the cost of a poll, however many projects the clients remember.
	distantPerPoll = 16
	// thoroughEvery is for the file systems on which a folder's time says nothing of its content.
	thoroughEvery = 150

	// The rests after a change keep the readings of a file that is rewritten without end at about 0.5% of a core.
	restPerMiB  = 1200 * time.Millisecond
	restPerPath = 2 * time.Millisecond
	// freeChanges spares a person who saves a small file a few times in a row.
	freeChanges = 3
)

// Paths are what one reading depends on.
type Paths struct {
	All []string
	// Distant are groups of them whose change is in no hurry to be seen.
	Distant [][]string
	// Broken are those that could not be read. They may have been caught half-written, so they get no rest.
	Broken []string
}

// A Watcher tells when files need reading again. The zero value watches nothing.
type Watcher struct {
	mu      sync.Mutex
	paths   Paths
	groups  []group // the first is looked at in every poll, and the others in turn
	polls   int
	turn    int
	resting map[string]rest
}

type rest struct {
	until time.Time // for the file's own size
	paid  time.Time // for the reading of all the others, of which freeChanges may be owed
}

// Reading runs read, and from then on watches the paths that it gives. An edit made meanwhile is not missed.
func (w *Watcher) Reading(read func() Paths) {
	const clockSlack = 50 * time.Millisecond
	w.mu.Lock()
	defer w.mu.Unlock()
	began := time.Now()
	for i := range w.groups {
		w.groups[i].catchUp()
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
		g := survey(members)
		for _, path := range members {
			current := g.files[path]
			switch before, isKnown := known[path]; {
			case isKnown && before != current:
				g.files[path] = before
			case !isKnown && current.modified > began.UnixNano():
				g.files[path] = current.doubtful()
			}
		}
		w.groups = append(w.groups, g)
	}
}

// Poll reports whether a reading is due. During one it says no.
func (w *Watcher) Poll(now time.Time) (due bool) {
	if !w.mu.TryLock() {
		return false
	}
	defer w.mu.Unlock()
	if len(w.groups) == 0 {
		return false
	}
	w.polls++
	due = w.poll(&w.groups[0], w.polls%thoroughEvery == 0, now)
	distant := w.groups[1:]
	for range min(distantPerPoll, len(distant)) {
		w.turn++
		due = w.poll(&distant[w.turn%len(distant)], (w.turn/len(distant)+1)%thoroughEvery == 0, now) || due
	}
	return due
}

func (w *Watcher) poll(g *group, thorough bool, now time.Time) (due bool) {
	for path, current := range g.changes(thorough) {
		due = w.admit(path, current.size, now) || due
	}
	return due
}

// admit lets a change through unless its file is resting from the last.
func (w *Watcher) admit(path string, size int64, now time.Time) bool {
	r, price := w.resting[path], time.Duration(len(w.paths.All))*restPerPath
	isResting := now.Before(r.until) || r.paid.Sub(now) > (freeChanges-1)*price
	if isResting && !slices.Contains(w.paths.Broken, path) {
		return false
	}
	if w.resting == nil {
		w.resting = map[string]rest{}
	}
	owed := min(max(r.paid.Sub(now), 0), (freeChanges-1)*price)
	w.resting[path] = rest{until: now.Add(time.Duration(size>>20) * restPerMiB), paid: now.Add(owed + price)}
	return true
}
