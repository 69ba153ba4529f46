package process

import (
	"path/filepath"
	"slices"
)

// A Table knows the parent of each process. It reads a process once, when it first appears.
type Table struct {
	rows  map[PID]row
	round uint32
	stamp string
	// lastPIDs are the last that the system had given out at the two latest updates, where it tells.
	lastPIDs [2]PID //nolint:unused,nolintlint // only Linux does
}

type row struct {
	parent PID
	round  uint32 // the last one that listed it
}

// Update brings the table up to date, and gives the processes that are new in it.
func (t *Table) Update() (fresh []PID) {
	stamp := activityStamp()
	if stamp != "" && stamp == t.stamp {
		return nil
	}
	if t.rows == nil {
		t.rows = map[PID]row{}
	}
	t.round++
	if newest, ok := t.addNewest(stamp); ok {
		t.stamp = stamp
		return newest
	}
	err := list(func(pid, parent PID) {
		known, ok := t.rows[pid]
		// Where the listing names the parent, another one gives away a pid that was used again.
		if !ok || parent != unlisted && parent != known.parent {
			fresh = append(fresh, pid)
			known.parent = parent
			if parent == unlisted {
				known.parent = pid.Parent()
			}
		}
		t.rows[pid] = row{known.parent, t.round}
	})
	if err != nil {
		return fresh
	}
	t.stamp = stamp
	for pid, known := range t.rows {
		if known.round != t.round {
			delete(t.rows, pid)
		}
	}
	return fresh
}

// unlisted stands for the parent in a listing that has none.
const unlisted PID = -1

// Has reports whether the table has the pid, and its process is still there.
func (t *Table) Has(pid PID) bool {
	_, ok := t.rows[pid]
	return ok && pid.exists()
}

// Parent is the parent that the process had when it appeared.
func (t *Table) Parent(pid PID) PID { return t.rows[pid].parent }

// Children are the processes that this one started, oldest pid first.
func (t *Table) Children(parent ID) (children []ID) {
	for pid, known := range t.rows {
		if known.parent != parent.PID || pid == parent.PID {
			continue
		}
		// One that is older belongs to an earlier owner of the parent's pid.
		if child, ok := pid.Identify(); ok && child.started >= parent.started {
			children = append(children, child)
		}
	}
	slices.SortFunc(children, func(a, b ID) int { return int(a.PID - b.PID) })
	return children
}

// Tree is a process followed by its descendants.
func (t *Table) Tree(root ID) []ID {
	tree := []ID{root}
	for i := 0; i < len(tree); i++ {
		for _, child := range t.Children(tree[i]) {
			if !slices.Contains(tree, child) {
				tree = append(tree, child)
			}
		}
	}
	return tree
}

// Orphans are the processes whose parent has ended, or is one that adopts such processes.
func (t *Table) Orphans() (orphans []PID) {
	adopts := map[PID]bool{}
	for pid, known := range t.rows {
		if _, asked := adopts[known.parent]; !asked {
			name := filepath.Base(known.parent.Executable())
			adopts[known.parent] = known.parent == 1 || !t.Has(known.parent) || slices.Contains([]string{"systemd", "init", "tini"}, name)
		}
		if adopts[known.parent] && known.parent != 0 {
			orphans = append(orphans, pid)
		}
	}
	slices.Sort(orphans)
	return orphans
}
