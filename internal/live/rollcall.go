package live

import (
	"slices"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/sys/process"
)

// rollCallAfter is how long a new client has to start its servers.
const rollCallAfter = 10 * time.Second

// callRoll gives the ids of the entries that a client has not started in its time. It asks about each client once.
func (c *census) callRoll(now time.Time) (missing []string) {
	for pid, h := range c.holders {
		if h.rollCall.IsZero() || now.Before(h.rollCall) {
			continue
		}
		h.rollCall = time.Time{}
		if h.program.Lazy || h.habits.Daemon || c.isPartOfAnother(pid) || !h.id.Runs() {
			continue
		}
		for _, e := range c.candidates {
			wanted := e.Client == h.program.client.ID && e.Standing == spec.Loaded && h.mayLoad(e) && h.worksOn(e) && e.enabledIn(h.folder)
			if wanted && !c.gotCopy(h, e) && !slices.Contains(missing, e.id) {
				missing = append(missing, e.id)
			}
		}
	}
	return missing
}

// isPartOfAnother reports a process below another of the same client, such as its launcher, which answers for it.
func (c *census) isPartOfAnother(pid process.PID) bool {
	const deepest = 3
	program := c.holders[pid].program
	for range deepest {
		pid = c.table.Parent(pid)
		if above := c.holders[pid]; above != nil && above.program.client == program.client {
			return true
		}
	}
	return false
}

// gotCopy goes by name, since a project's entry takes the place of the user's.
func (c *census) gotCopy(h *holder, e *candidate) bool {
	return slices.ContainsFunc(c.copies, func(t *tracked) bool {
		// A failed start counts as none where it is not going to be a loss, which has its own check.
		failed := t.Ending == process.Failed && t.holder.habits.Lifetime == spec.UnknownLifetime
		shared := t.holder.habits.Daemon && t.Runs()
		return t.Client == e.Client && t.entry.Name == e.Name && !failed && (shared || !t.Seen.Before(h.seen))
	})
}
