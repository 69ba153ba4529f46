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
	// startingFor is how long a process may take to become what it will be: shims, shells and npx each start the next program.
	startingFor = 10 * time.Second
	// measureEvery is how often a server's memory is read after that.
	measureEvery = time.Minute
)

// A tracker knows the clients among the processes, and the servers that they have started.
type tracker struct {
	programs   programs
	table      process.Table
	candidates []*candidate
	holders    map[process.PID]*holder
	// pending are the holders' children that may yet turn out to be servers, with the time to give up on each.
	pending map[process.PID]time.Time
	servers []*server
}

// A server is a Process with what it takes to follow it.
type server struct {
	Process
	id     process.ID
	entry  *candidate // as it was when the process was found
	client *spec.Client
	holder *holder // nil if it had ended before mcptray started
	window *holder // the terminal that a daemon runs it for, if any
	// current says that the entry on disk is still the one that it was started from.
	current bool
	// predatesEdit says that its project's file had been written since it started, when it was found.
	predatesEdit bool
	// abandoned marks what is left when a wrapper has ended, so that the client no longer talks to it.
	abandoned bool

	input    process.Input
	tree     []process.ID // itself, then its descendants
	chain    []process.ID // itself, then from each wrapper to what it waits for, down to the server proper
	measured time.Time
	awaited  bool
}

// owner is the window that has the server. What a daemon still runs for a closed terminal is the daemon's.
func (s *server) owner() *holder {
	if s.window != nil && (s.window.runs() || !s.Runs()) {
		return s.window
	}
	return s.holder
}

// update reads the processes that are new, and matches the holders' children.
func (t *tracker) update(now time.Time) {
	fresh := t.table.Update()
	parents := map[process.PID]bool{}
	for _, pid := range fresh {
		parents[t.table.Parent(pid)] = true
	}
	t.findHolders(fresh, parents, now)
	for _, pid := range fresh {
		if t.holders[t.table.Parent(pid)] != nil {
			t.pending[pid] = now.Add(startingFor)
		}
	}
	t.match(now)
	for _, s := range t.servers {
		grown := slices.ContainsFunc(s.tree, func(member process.ID) bool { return parents[member.PID] })
		if s.Runs() && (grown || s.measured.IsZero() || now.Sub(s.Started) < startingFor || now.Sub(s.measured) >= measureEvery) {
			t.measure(s, now)
		}
	}
}

// findHolders also reads again whatever has a new child: a shell may have become a client since it was first read.
func (t *tracker) findHolders(fresh []process.PID, parents map[process.PID]bool, now time.Time) {
	maps.DeleteFunc(t.holders, func(pid process.PID, h *holder) bool {
		if h.runs() && (!t.table.Has(pid) || slices.Contains(fresh, pid)) {
			h.ended = now
		}
		return !h.runs()
	})
	due := maps.Clone(parents)
	for _, pid := range fresh {
		due[pid] = true
	}
	// Between its fork and its exec a server looks like its client, so such a child is read again while it starts.
	for pid, h := range t.holders {
		if t.holders[t.table.Parent(pid)] != nil && h.reread.Before(h.seen.Add(startingFor)) {
			due[pid], h.reread = true, now
		}
	}
	for pid := range due {
		known := t.holders[pid]
		if known != nil {
			known.moveTo(pid.Folder())
		}
		if known != nil && known.awaited {
			continue
		}
		switch h := t.programs.readHolder(pid, now); {
		case h == nil:
			delete(t.holders, pid)
		case known == nil || known.program != h.program || known.habits != h.habits:
			t.holders[pid] = h
		}
	}
}

// follow replaces the entries, and has every child of a holder matched once more.
func (t *tracker) follow(entries []spec.Entry, now time.Time) {
	t.candidates = candidatesOf(entries)
	for _, s := range t.servers {
		t.review(s)
	}
	for _, h := range t.holders {
		h.chooseEntries(t.candidates, now)
		for _, id := range t.table.Children(h.id) {
			if _, waiting := t.pending[id.PID]; !waiting {
				t.pending[id.PID] = now
			}
		}
	}
}

// review notes whether the client still wants the server. For one that has ended, switching the entry on again changes nothing.
func (t *tracker) review(s *server) {
	if s.holder == nil {
		return
	}
	i := slices.IndexFunc(t.candidates, func(c *candidate) bool { return c.id == s.entry.id && c.enabledIn(s.owner().switchFolder()) })
	s.current = i >= 0 && t.candidates[i].startsLike(s.entry)
	wanted := s.current || i >= 0 && s.holder.program.KeepsEntries
	s.Withdrawn = !wanted || s.Withdrawn && !s.Runs()
}

// match goes by arguments first, so that guesses are left with the entries that nothing else explains.
func (t *tracker) match(now time.Time) {
	var children []*child
	for _, pid := range slices.Sorted(maps.Keys(t.pending)) {
		id, runs := pid.Identify()
		h := t.holders[t.table.Parent(pid)]
		known := slices.ContainsFunc(t.servers, func(s *server) bool { return s.id == id })
		if runs && !known && h != nil && !id.Started().Before(h.id.Started()) {
			children = append(children, readChild(id))
		}
		// One that cannot be identified yet may still be being created, so it is read again.
		if known || h == nil || !now.Before(t.pending[pid]) {
			delete(t.pending, pid)
		}
	}
	for _, method := range []func(matcher, *child) *candidate{matcher.byArguments, matcher.byTraces} {
		children = slices.DeleteFunc(children, func(ch *child) bool {
			h := t.holders[t.table.Parent(ch.id.PID)]
			found := method(t.matcherFor(h), ch)
			if found != nil {
				t.adopt(h, ch, found, now)
			}
			return found != nil
		})
	}
	for _, ch := range children {
		if h := t.holders[t.table.Parent(ch.id.PID)]; !ch.input.IsDevice() && !slices.Contains(h.unmatched, ch.id) {
			h.unmatched = append(h.unmatched, ch.id)
		}
	}
	for _, h := range t.holders {
		h.unmatched = slices.DeleteFunc(h.unmatched, func(id process.ID) bool {
			return !t.table.Has(id.PID) || t.holders[id.PID] != nil || slices.ContainsFunc(t.servers, func(s *server) bool { return s.id == id })
		})
	}
}

// matcherFor offers the entries as they are on disk, and as the holder has loaded them.
func (t *tracker) matcherFor(h *holder) matcher {
	candidates := slices.DeleteFunc(slices.Clone(t.candidates), func(c *candidate) bool { return c.Command == "" || !h.mayLoad(c) })
	for _, e := range h.entries {
		if e.loaded != nil && e.loaded.Command != "" && !e.loaded.startsLike(e.candidate) {
			candidates = slices.Insert(candidates, 0, e.loaded) // it wins a tie: a restart need not read the file
		}
	}
	held := func(c *candidate) bool {
		return slices.ContainsFunc(t.servers, func(s *server) bool { return s.holder == h && s.entry.id == c.id && s.Runs() && !s.abandoned })
	}
	return matcher{holder: h, candidates: candidates, held: held}
}

func (t *tracker) adopt(h *holder, ch *child, c *candidate, now time.Time) {
	s := &server{Process: Process{Seen: now}, entry: c, client: c.Declared(), holder: h, input: ch.input}
	if c.Client == health.UnknownClient {
		s.client = h.program.client
	}
	s.become(ch.id)
	if h.habits.Daemon {
		s.window = t.terminalFor(s, ch.folder())
	}
	t.review(s)
	// The same arguments do not prove the same entry: its variables may have changed since.
	s.predatesEdit = c.Scope == spec.Project && c.written().After(s.Started.Add(slack))
	if e := s.owner().entries[c.id]; e != nil && !s.predatesEdit {
		e.load(c, now)
	}
	delete(t.pending, ch.id.PID)
	t.servers = append(t.servers, s)
}

// become makes a process the top of the server's tree.
func (s *server) become(id process.ID) {
	s.chain = s.chain[max(0, slices.Index(s.chain, id)):]
	s.id, s.PID, s.Started, s.awaited, s.measured = id, int(id.PID), id.Started(), false, time.Time{}
}

// terminalFor guesses the terminal that a daemon has started a server for: the last one opened before it, in its folder if there is one.
func (t *tracker) terminalFor(s *server, folder string) *holder {
	terminals := t.terminalsOf(s.holder, s.Started)
	for _, h := range slices.Backward(terminals) {
		if within(folder, h.folder) && within(h.folder, folder) {
			return h
		}
	}
	if len(terminals) == 0 {
		return nil
	}
	return terminals[len(terminals)-1]
}

// measure leaves the figure alone while it drifts by little, so that an idle server causes no new snapshot.
func (t *tracker) measure(s *server, now time.Time) {
	const drift = 32 // one part in so many
	if !s.id.Runs() {
		return // its chain is still needed, to find what has survived it
	}
	s.tree, s.chain, s.measured = t.table.Tree(s.id), t.chainOf(s), now
	var memory uint64
	for _, member := range s.tree {
		memory += member.PID.Memory()
	}
	if max(memory, s.Memory)-min(memory, s.Memory) > s.Memory/drift {
		s.Memory = memory
	}
}

// chainOf leaves out what a server or its script has started beside it, such as a browser. Where inputs are not shown, it goes by
// the youngest child: a script starts its server last, and Windows adds a console's host to any program.
func (t *tracker) chainOf(s *server) []process.ID {
	chain := []process.ID{s.id}
	for last := s.id; isWrapper(seenAs(last.PID.Args())); chain = append(chain, last) {
		children := slices.DeleteFunc(t.table.Children(last), func(id process.ID) bool {
			args := id.PID.Args()
			return len(args) == 0 || programName(args[0]) == "conhost" || inputOf(id.PID) != s.input || slices.Contains(chain, id)
		})
		if len(children) == 0 {
			break
		}
		last = slices.MaxFunc(children, func(a, b process.ID) int { return score(b.StartedBefore(a)) })
	}
	return chain
}
