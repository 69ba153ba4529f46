package live

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/process"
)

const (
	// youth is how long a process may take to become what it will be: shims, shells and npx each start the next program.
	youth = 10 * time.Second
	// measureEvery is how often a copy's memory is read after that.
	measureEvery = 30 * time.Second
)

// A census knows the clients among the processes, and their copies.
type census struct {
	programs   programs
	table      process.Table
	taken      bool // at least once
	candidates []*candidate
	holders    map[process.PID]*holder
	// unmatched are the holders' children that may yet turn out to be copies, with the time to give up on each.
	unmatched map[process.PID]time.Time
	copies    []*tracked
}

// tracked is a copy with what it takes to follow it.
type tracked struct {
	Copy
	id       process.ID
	entry    *candidate // as it was when the copy was found
	client   *spec.Client
	holder   *holder
	window   *holder
	folder   string
	input    process.Input
	wrapper  bool         // it only waits for the real server, below it
	tree     []process.ID // itself, then its descendants
	measured time.Time
	awaited  bool
	logs     logMarks
}

func newCensus(clients []*spec.Client) census {
	return census{programs: programsOf(clients), holders: map[process.PID]*holder{}, unmatched: map[process.PID]time.Time{}}
}

// take reads the processes that are new, and matches the holders' children.
func (c *census) take(now time.Time) {
	if len(c.candidates) == 0 && !c.taken {
		return
	}
	fresh := c.table.Update()
	parents := map[process.PID]bool{}
	for _, pid := range fresh {
		parents[c.table.Parent(pid)] = true
	}
	c.findHolders(fresh, parents, now)
	for _, pid := range fresh {
		if c.holders[c.table.Parent(pid)] != nil {
			c.unmatched[pid] = now.Add(youth)
		}
	}
	c.match(now)
	for _, t := range c.copies {
		grown := slices.ContainsFunc(t.tree, func(member process.ID) bool { return parents[member.PID] })
		if t.Runs() && (grown || now.Sub(t.Seen) < youth || now.Sub(t.measured) >= measureEvery) {
			c.measure(t, now)
		}
	}
	c.taken = true
}

// findHolders also reads again whatever has a new child: a shell may have become a client since it was first read.
func (c *census) findHolders(fresh []process.PID, parents map[process.PID]bool, now time.Time) {
	maps.DeleteFunc(c.holders, func(pid process.PID, h *holder) bool {
		return !h.runs() || !c.table.Has(pid) || slices.Contains(fresh, pid)
	})
	due := maps.Clone(parents)
	for _, pid := range fresh {
		due[pid] = true
	}
	// Between its fork and its exec a server looks like its client, so such a child is read until it is past its youth.
	for pid, h := range c.holders {
		if c.holders[c.table.Parent(pid)] != nil && h.reread.Before(h.seen.Add(youth)) {
			due[pid], h.reread = true, now
		}
	}
	for pid := range due {
		known := c.holders[pid]
		if known != nil && known.awaited {
			continue
		}
		switch h := c.programs.readHolder(pid, now); {
		case h == nil:
			delete(c.holders, pid)
		case known == nil || known.program != h.program || known.habits != h.habits:
			if c.holders[pid] = h; c.taken {
				h.rollCall = now.Add(rollCallAfter)
			}
		}
	}
}

// reconsider has every child of a holder matched once more, since the entries have changed.
func (c *census) reconsider(now time.Time) {
	for _, h := range c.holders {
		for _, id := range c.table.Children(h.id) {
			if _, waiting := c.unmatched[id.PID]; !waiting {
				c.unmatched[id.PID] = now
			}
		}
	}
}

// match goes by arguments first, so that guesses are left with the entries that nothing else explains.
func (c *census) match(now time.Time) {
	var children []*child
	for _, pid := range slices.Sorted(maps.Keys(c.unmatched)) {
		id, runs := pid.Identify()
		h := c.holders[c.table.Parent(pid)]
		known := slices.ContainsFunc(c.copies, func(t *tracked) bool { return t.id == id })
		if runs && !known && h != nil && !id.Started().Before(h.id.Started()) {
			children = append(children, readChild(id))
		}
		// One that cannot be identified yet may still be being created, so it is read again.
		if known || h == nil || !now.Before(c.unmatched[pid]) {
			delete(c.unmatched, pid)
		}
	}
	for _, method := range []func(matcher, *child) *candidate{matcher.byArguments, matcher.byTraces} {
		children = slices.DeleteFunc(children, func(ch *child) bool {
			h := c.holders[c.table.Parent(ch.id.PID)]
			found := method(c.matcherFor(h), ch)
			if found != nil {
				c.adopt(h, ch, found, now)
			}
			return found != nil
		})
	}
}

func (c *census) matcherFor(h *holder) matcher {
	return matcher{
		holder:     h,
		candidates: slices.DeleteFunc(slices.Clone(c.candidates), func(e *candidate) bool { return !h.mayLoad(e) }),
		held: func(e *candidate) bool {
			return slices.ContainsFunc(c.copies, func(t *tracked) bool { return t.holder == h && t.Entry == e.id && t.Runs() && !t.Abandoned })
		},
	}
}

func (c *census) adopt(h *holder, ch *child, e *candidate, now time.Time) {
	t := &tracked{Copy: Copy{Entry: e.id, Seen: now}, entry: e, client: e.Declared(), holder: h, folder: ch.folder(), input: ch.input}
	if e.Client == health.UnknownClient {
		t.client = h.program.client
	}
	t.Client, t.Reconnect = t.client.ID, t.client.Reconnect
	t.become(ch.id)
	if h.habits.Daemon {
		t.window = c.windowOf(t)
	}
	delete(c.unmatched, ch.id.PID)
	c.copies = append(c.copies, t)
}

// become makes a process the top of the copy.
func (t *tracked) become(id process.ID) {
	t.id, t.PID, t.Started, t.awaited, t.measured = id, int(id.PID), id.Started(), false, time.Time{}
}

// windowOf guesses the terminal that a daemon has started a copy for: the last one opened before it, in its folder if there is one.
func (c *census) windowOf(t *tracked) (window *holder) {
	inFolder := func(h *holder) int { return score(within(t.folder, h.folder) && within(h.folder, t.folder)) }
	for _, h := range c.holders {
		if h.program != t.holder.program || h.habits.Daemon || !h.id.StartedBefore(t.id) {
			continue
		}
		if window == nil || inFolder(h) > inFolder(window) || inFolder(h) == inFolder(window) && window.id.StartedBefore(h.id) {
			window = h
		}
	}
	return window
}

// measure leaves the figure alone while it drifts by little, so that an idle server causes no new view.
func (c *census) measure(t *tracked, now time.Time) {
	const drift = 32 // one part in so many
	if !t.id.Runs() {
		return // its tree is still needed, to find what has survived it
	}
	t.tree, t.measured, t.wrapper = c.table.Tree(t.id), now, isWrapper(seenAs(t.id.PID.Args()))
	var memory uint64
	for _, member := range t.tree {
		memory += member.PID.Memory()
	}
	if max(memory, t.Memory)-min(memory, t.Memory) > t.Memory/drift {
		t.Memory = memory
	}
}

// view gives the copies as they stand.
func (c *census) view() []Copy {
	copies := make([]Copy, len(c.copies))
	for i, t := range c.copies {
		copies[i] = t.Copy
		copies[i].Holder = Holder{PID: int(t.holder.id.PID), Ended: t.holder.ended, Habits: t.holder.habits}
		if t.window != nil {
			copies[i].Window, copies[i].WindowClosed = int(t.window.id.PID), !t.window.runs()
		}
	}
	return copies
}
