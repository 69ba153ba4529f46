package proc

import (
	"slices"
	"time"

	"mcptray/internal/sys/process"
)

// Running describes the tree's processes as they run now.
func (t *Tree) Running() (running []Spec) {
	for _, pid := range t.ending.Group.members() {
		if args := pid.Args(); len(args) > 0 {
			running = append(running, Spec{Command: args[0], Args: args[1:], Environ: pid.Environ(), Dir: pid.Folder()})
		}
	}
	return running
}

// Detached gives the oldest process that the command has left in a session of its own, unless all such end within the
// patience. Call Stop first. On Windows there is none, as nothing can leave the job.
func (t *Tree) Detached(patience time.Duration) (oldest process.ID, found bool) {
	var left []process.ID
	if await(patience, func() bool {
		left = identify(slices.DeleteFunc(t.newProcesses(), func(pid process.PID) bool {
			id, _ := pid.Identify()
			return pid.Defunct() || !slices.Contains(t.descendants, id) && !hasMark(pid, t.ending.Mark)
		}))
		return len(left) == 0
	}) {
		return process.ID{}, false
	}
	return left[0], true
}

// findDescendants finds, by their parents, the processes that may have been started without the mark.
func (t *Tree) findDescendants() []process.ID {
	if t.ending.Mark == "" {
		return nil
	}
	children := map[process.PID][]process.PID{}
	for _, pid := range t.newProcesses() {
		parent := pid.Parent()
		children[parent] = append(children[parent], pid)
	}
	found := t.ending.Group.members()
	for i := 0; i < len(found); i++ {
		parent := found[i]
		found = append(found, children[parent]...)
		delete(children, parent)
	}
	return identify(found)
}

func (t *Tree) newProcesses() []process.PID {
	return slices.DeleteFunc(process.All(), func(pid process.PID) bool {
		_, earlier := slices.BinarySearch(t.earlier, pid)
		return earlier
	})
}

func hasMark(pid process.PID, mark string) bool {
	return mark != "" && slices.Contains(pid.Environ(), mark)
}

// identify gives those of the processes that are still there, oldest first.
func identify(pids []process.PID) (ids []process.ID) {
	for _, pid := range pids {
		if id, found := pid.Identify(); found {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b process.ID) int { return a.Started().Compare(b.Started()) })
	return ids
}
