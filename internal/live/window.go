package live

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

// slack allows for a start time that is early.
const slack = time.Second

// A loadedEntry is an entry of a window: as it is on disk, and what is known of the window's own version.
type loadedEntry struct {
	*candidate
	loaded *candidate // as the window last loaded it; nil if that is not known
	wanted time.Time  // when it did
	// addedLater is set if the entry appeared while the window was watched.
	addedLater bool
}

func (e *loadedEntry) load(version *candidate, at time.Time) {
	if e.loaded == nil {
		e.wanted = at
	}
	e.loaded, e.addedLater = version, false
}

// chooseEntries works out which of the entries on disk are this holder's. A project's entry takes the place of the user's.
func (h *holder) chooseEntries(candidates []*candidate, now time.Time) {
	const starting = 4 * time.Second // a client takes a moment to read its files
	byName := map[string]*candidate{}
	for _, c := range candidates {
		applies := !h.ownFiles && c.Client == h.program.client.ID && h.mayLoad(c) && h.worksOn(c)
		if other := byName[c.Name]; applies && (other == nil || len(c.Project) > len(other.Project)) {
			byName[c.Name] = c
		}
	}
	before := h.entries
	h.entries, h.moved = map[string]*loadedEntry{}, false
	for _, c := range byName {
		if !c.enabledIn(h.switchFolder()) {
			continue
		}
		e := before[c.id]
		if e == nil {
			e = &loadedEntry{addedLater: before != nil && h.program.KeepsEntries}
		}
		e.candidate, h.entries[c.id] = c, e
		switch {
		case c.written().Before(h.id.Started().Add(slack)) && before == nil:
			e.load(c, h.id.Started())
		case c.written().Before(h.id.Started().Add(slack)) && e.loaded == nil, // it has been approved or switched on since
			c.Scope != spec.Project && (now.Sub(h.id.Started()) < starting || !h.program.KeepsEntries):
			e.load(c, now)
		}
	}
}

func (h *holder) readRecords() {
	if len(h.entries) == 0 {
		h.records, h.unreadable = nil, false
		return
	}
	if h.reader == nil {
		h.reader = record.NewReader(h.program.client.Log, record.Process{
			PID: int(h.id.PID), Started: h.id.Started(), Folder: h.folder, Environ: func() []string { return h.environ },
			ServerAt: h.serverAt,
		})
	}
	names := make([]string, 0, len(h.entries))
	for _, e := range h.entries {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	h.records, h.unreadable = h.reader.Read(names)
}

func (h *holder) serverAt(url string) (name string) {
	for _, e := range h.entries {
		if strings.TrimSuffix(e.URL, "/") == strings.TrimSuffix(url, "/") {
			name = max(name, e.Name) // of several, always the same
		}
	}
	return name
}

// shareRecords hands what a daemon has recorded to its terminals. It knows them by numbers: a new one is that of the newest
// terminal without any.
func (t *tracker) shareRecords(daemon *holder) {
	if daemon.reader == nil {
		return
	}
	for _, logged := range daemon.reader.Terminals() {
		terminal, known := daemon.served[logged.ID]
		if !known {
			for _, h := range t.terminalsOf(daemon, logged.First) {
				if !slices.Contains(slices.Collect(maps.Values(daemon.served)), h) {
					terminal = h
				}
			}
			daemon.served[logged.ID] = terminal
		}
		if terminal != nil {
			terminal.shared = logged.Records
		}
	}
	t.shareProcesses(daemon)
}

// shareProcesses corrects the guesses of terminalFor: a terminal's copy is the last one started before its recorded connection.
func (t *tracker) shareProcesses(daemon *holder) {
	const longestStart = 30 * time.Second
	for _, e := range daemon.entries {
		terminals := slices.DeleteFunc(slices.Collect(maps.Values(daemon.served)), func(h *holder) bool {
			return h == nil || !h.runs() || h.shared[e.Name].Status != record.Connected
		})
		slices.SortFunc(terminals, func(a, b *holder) int { return a.shared[e.Name].Since.Compare(b.shared[e.Name].Since) })
		free := slices.DeleteFunc(slices.Clone(t.servers), func(s *server) bool { return s.holder != daemon || s.entry.id != e.id })
		slices.SortFunc(free, func(a, b *server) int { return cmp.Or(b.Started.Compare(a.Started), b.PID-a.PID) })
		for _, h := range terminals {
			since := h.shared[e.Name].Since
			i := slices.IndexFunc(free, func(s *server) bool { return !s.Started.After(since) })
			if i >= 0 && since.Sub(free[i].Started) < longestStart {
				free[i].window = h
				free = slices.Delete(free, i, i+1)
			}
		}
	}
}

// terminalsOf gives the terminals that a daemon may have served at some moment, the oldest first.
func (t *tracker) terminalsOf(daemon *holder, at time.Time) []*holder {
	return slices.DeleteFunc(t.byAge(), func(h *holder) bool {
		return h.program != daemon.program || h.habits.Daemon || h.id.Started().After(at) || len(h.records) > 0 || !t.isWindow(h)
	})
}

func (t *tracker) byAge() []*holder {
	return slices.SortedFunc(maps.Values(t.holders), func(a, b *holder) int { return score(b.id.StartedBefore(a.id))*2 - 1 })
}

// isWindow is false of a client's launchers and helpers, and of a daemon that only works for its terminals.
func (t *tracker) isWindow(h *holder) bool {
	switch {
	case !h.runs():
		return false
	case slices.ContainsFunc(t.servers, func(s *server) bool { return s.owner() == h }):
		return true
	case h.ownFiles:
		return false
	case h.habits.Daemon:
		return !h.hasArgument(h.program.DetachedArgument)
	case h.hasArgument(h.program.WindowArguments...):
		return len(h.records) > 0
	case t.isLauncher(h):
		return false
	}
	const deepest = 3
	pid := h.id.PID
	for range deepest {
		pid = t.table.Parent(pid)
		if above := t.holders[pid]; above != nil && above.program.client == h.program.client && !t.isLauncher(above) {
			return false
		}
	}
	return true
}

// isLauncher reports a script whose only job is to start the client proper.
func (t *tracker) isLauncher(h *holder) bool {
	if !h.scripted || slices.ContainsFunc(t.servers, func(s *server) bool { return s.holder == h }) {
		return false
	}
	for pid, child := range t.holders {
		if t.table.Parent(pid) == h.id.PID && child.program == h.program && !child.habits.Daemon {
			return true
		}
	}
	return false
}

// view reads the records, and describes everything as it stands.
func (t *tracker) view(now time.Time) View {
	view := View{At: now, Leftovers: t.leftovers()}
	holders := t.byAge()
	for _, h := range holders {
		if h.moved || h.entries == nil {
			h.chooseEntries(t.candidates, now)
		}
		if h.habits.Daemon || h.hasArgument(h.program.WindowArguments...) || t.isWindow(h) {
			h.readRecords()
			if h.habits.Daemon {
				t.shareRecords(h)
			}
		}
	}
	for _, h := range holders {
		if t.isWindow(h) {
			view.Windows = append(view.Windows, t.describe(h, &view.Projects, now))
		}
	}
	slices.Sort(view.Projects.Accepted)
	view.Projects.Folders, view.Projects.Accepted = t.folders(), slices.Compact(view.Projects.Accepted)
	return view
}

// folders gives each window's folder, and the top of its checkout.
func (t *tracker) folders() (folders []spec.ClientFolder) {
	for _, h := range t.byAge() {
		for _, folder := range []string{h.root, h.folder} {
			at := spec.ClientFolder{Client: h.program.client.ID, Folder: folder}
			if h.hasFolder() && !h.ownFiles && !slices.Contains(folders, at) && t.isWindow(h) {
				folders = append(folders, at)
			}
		}
	}
	return folders
}

func (t *tracker) describe(h *holder, projects *spec.ProjectsInUse, now time.Time) Window {
	w := Window{
		Window: health.Window{Client: h.program.client.ID, PID: int(h.id.PID), Started: h.id.Started(), RecordsUnreadable: h.unreadable},
		Seen:   h.seen, Habits: h.habits, Lazy: h.isLazy(), NewestSession: t.newestSession(h),
	}
	if h.hasFolder() {
		w.Folder = h.folder
	}
	for _, child := range h.unmatched {
		w.Unmatched = append(w.Unmatched, child.Started())
	}
	for _, id := range slices.Sorted(maps.Keys(h.entries)) {
		e := h.entries[id]
		r, own := h.records[e.Name]
		if !own || h.hasArgument(h.program.DetachedArgument) { // its records are its terminals', also those that have closed
			r = h.shared[e.Name]
		}
		if r.Status != record.Unknown && (e.loaded == nil && e.Scope != spec.Project || r.Loaded.After(e.written())) {
			e.load(e.candidate, r.Since)
		}
		w.Servers = append(w.Servers, WindowServer{
			Entry: &e.Entry, ID: id, Client: e.Declared(), Wanted: e.wanted, Record: r,
			AddedLater: r == record.Record{} && (e.addedLater || h.hasPassedOver(e, now)),
		})
		trusted := e.Declared().GatesProjects && !e.Untrusted || r != record.Record{}
		if e.Project != "" && e.loaded != nil && e.loaded.startsLike(e.candidate) && trusted {
			projects.Accepted = append(projects.Accepted, id)
		}
	}
	for _, s := range t.servers {
		if s.owner() == h && !s.abandoned {
			t.addProcess(&w, s, projects)
		}
	}
	return w
}

func (h *holder) isLazy() bool { return h.program.Lazy || h.habits.Daemon || h.shared != nil }

// hasPassedOver reports an entry whose file is newer than the window, and which would have left a trace by now had it been loaded.
func (h *holder) hasPassedOver(e *loadedEntry, now time.Time) bool {
	const startUp = 30 * time.Second
	leavesTrace := e.Command != "" && !h.isLazy() || slices.ContainsFunc(slices.Collect(maps.Values(h.records)), func(r record.Record) bool {
		return !r.Loaded.IsZero()
	})
	return e.loaded == nil && h.program.KeepsEntries && leavesTrace && len(h.unmatched) == 0 && now.Sub(h.id.Started()) > startUp
}

// addProcess adds the entry too, if only its process shows that the window has it.
func (t *tracker) addProcess(w *Window, s *server, projects *spec.ProjectsInUse) {
	i := slices.IndexFunc(w.Servers, func(known WindowServer) bool { return known.ID == s.entry.id })
	if i < 0 {
		i, w.Servers = len(w.Servers), append(w.Servers, WindowServer{Entry: &s.entry.Entry, ID: s.entry.id, Client: s.client})
	}
	if s.window != nil {
		w.Habits, w.Lazy = s.holder.habits, true
	}
	w.Servers[i].Processes = append(w.Servers[i].Processes, s.Process)
	w.Suspended = w.Suspended || !s.Suspended.IsZero() && process.PID(w.PID).Suspended()
	if s.entry.Project != "" && s.current && !s.predatesEdit {
		projects.Accepted = append(projects.Accepted, s.entry.id)
	}
}
