package live

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/process"
)

// findOrphans looks among all processes for servers whose client ended before mcptray started.
func (t *tracker) findOrphans(now time.Time) {
	for _, pid := range t.table.Orphans() {
		id, runs := pid.Identify()
		if !runs || !pid.Ours() || slices.ContainsFunc(t.servers, func(s *server) bool { return s.id == id }) {
			continue
		}
		ch := readChild(id)
		if i := slices.IndexFunc(t.candidates, func(c *candidate) bool { return t.isOrphanOf(c, ch) }); i >= 0 {
			s := &server{Process: Process{Seen: now}, entry: t.candidates[i], client: t.candidates[i].Declared(), input: ch.input}
			s.become(id)
			t.measure(s, now)
			t.servers = append(t.servers, s)
		}
	}
}

// isOrphanOf wants certainty. A service that runs the same command has no pipe for its input, and where the system
// does not show that, only the entry's own variables tell.
func (t *tracker) isOrphanOf(c *candidate, ch *child) bool {
	if c.Command == "" || ch.input.IsPath() || len(ch.tokens) == 0 {
		return false
	}
	if !slices.ContainsFunc(c.forms(), func(f form) bool { return f.compare(ch.tokens) == identical }) {
		return false
	}
	agreeing, differing := c.compareEnvironment(ch.environ())
	inPlace := c.startsIn(ch.folder()) && (c.Project == "" || within(ch.folder(), c.project()))
	return differing == 0 && (ch.input != "" || agreeing > 0) && inPlace && isInOurHome(ch.environ()) && !t.mayStillUse(c, ch.id)
}

// mayStillUse allows for a wrapper that has put the server in the background, under a client that still talks to it.
func (t *tracker) mayStillUse(c *candidate, id process.ID) bool {
	for _, h := range t.holders {
		hasItsOwn := slices.ContainsFunc(t.servers, func(s *server) bool { return s.holder == h && s.entry.id == c.id })
		if h.mayLoad(c) && isInOurHome(h.environ) && h.id.StartedBefore(id) && !hasItsOwn && c.Standing != spec.SwitchedOff {
			return true
		}
	}
	return false
}

func (s *server) isLeftover() bool { return s.Runs() && (s.holder == nil || !s.holder.runs()) }

func (t *tracker) leftovers() (list []Leftover) {
	for _, s := range t.servers {
		if !s.isLeftover() {
			continue
		}
		leftover := Leftover{Process: s.Process, ID: s.entry.id, Client: s.client.ID}
		if s.holder != nil {
			leftover.Since = s.holder.ended
		}
		list = append(list, leftover)
	}
	return list
}

// ErrNotLeftover says that no such process outlives its client, or no longer.
var ErrNotLeftover = errors.New("not a leftover")

// endGrace is how long a leftover has to end by itself.
const endGrace = 2 * time.Second

// End ends a process that has outlived its client, with its descendants. It returns once they are asked, and if need be, killed.
func (w *Watcher) End(pid int, started time.Time) error {
	tree := w.leftoverTree(pid, started)
	if tree == nil {
		return ErrNotLeftover
	}
	if signalAll(tree, syscall.SIGTERM) == nil { // Windows cannot ask
		for deadline := time.Now().Add(endGrace); slices.ContainsFunc(tree, process.ID.Runs) && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
	}
	return signalAll(tree, os.Kill)
}

func (w *Watcher) leftoverTree(pid int, started time.Time) []process.ID {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.update(time.Now())
	for _, s := range w.servers {
		if s.PID == pid && s.Started.UnixMilli() == started.UnixMilli() && s.id.Runs() && (s.holder == nil || !s.holder.id.Runs()) {
			return w.table.Tree(s.id)
		}
	}
	return nil
}

func signalAll(tree []process.ID, signal os.Signal) (failure error) {
	for _, member := range tree {
		if err := member.Signal(signal); err != nil && member.Runs() {
			failure = err
		}
	}
	return failure
}
