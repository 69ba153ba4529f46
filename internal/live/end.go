package live

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"mcptray/internal/sys/process"
)

// ErrNotLeftover says that no such process outlives its client, or no longer.
var ErrNotLeftover = errors.New("not a leftover")

// endGrace is how long a leftover has to end by itself.
const endGrace = 2 * time.Second

// End ends a copy that has outlived its client, with its descendants. It returns once they are asked, and if need be, killed.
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
	for _, t := range w.copies {
		if t.PID == pid && t.Started.UnixMilli() == started.UnixMilli() && t.id.Runs() && !t.holder.id.Runs() {
			w.take(time.Now())
			return w.table.Tree(t.id)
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
