// Package health is the vocabulary that all other packages share: states, causes, remedies, verdicts,
// snapshots and events. It is plain data with no secrets and no prose, and imports nothing of mcptray's.
package health

import (
	"cmp"
	"slices"
	"time"
)

// A Project is a folder that has servers of its own.
type Project struct {
	Dir     string
	Watched bool
	Pinned  bool // watched by a flag or setting, which the menu cannot undo
}

// EDT is the 1C:EDT block.
type EDT struct {
	Projects    []EDTProject
	OrphanPorts []int
}

// An EDTProject is one folder under an EDT root.
type EDTProject struct {
	Name string
	URL  string
	Outcome
}

// Look is the state to show. It is never Dead: a closed IDE is normal.
func (p EDTProject) Look() State {
	if p.State == Dead {
		return Skipped
	}
	return p.State
}

// Open counts the projects whose IDE answers.
func (e EDT) Open() (count int) {
	for _, project := range e.Projects {
		if project.State == OK {
			count++
		}
	}
	return count
}

// IsEmpty reports that there is nothing to show.
func (e EDT) IsEmpty() bool { return len(e.Projects) == 0 && len(e.OrphanPorts) == 0 }

// Searched is a place where a config was looked for.
type Searched struct {
	Client Client // "" for a file that the user has named
	File   string
}

// A Snapshot is everything that any surface shows.
type Snapshot struct {
	Servers      []Server // in config order
	Windows      []Window // the running clients
	EDT          EDT
	Config       string // the first file read
	Searched     []Searched
	CommentedOut []CommentedOut
	Problems     []Problem
	Projects     []Project
	AllProjects  bool

	Loaded       bool      // the configs have been read
	RoundEnded   time.Time // zero before the first round ends
	RoundTook    time.Duration
	Refreshing   bool
	Done, Total  int // progress of the running round
	SnoozedUntil time.Time

	Language      string // as set by the user; "" for the system's
	Listen        string
	MetricsListen string
}

// Unreadable reports whether a config file in use cannot be read.
func (s *Snapshot) Unreadable() bool {
	return slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.Unreadable })
}

// FoundNothing reports that there is no server and no EDT project, and that no unreadable file explains it.
func (s *Snapshot) FoundNothing() bool {
	return s.Loaded && len(s.Servers) == 0 && s.EDT.IsEmpty() && !s.Unreadable()
}

// Overall is the icon's state: the worst fresh verdict, or Skipped if there is none.
func (s *Snapshot) Overall() State {
	overall := Skipped
	if s.Unreadable() {
		overall = Warn
	}
	for _, server := range s.Servers {
		if server.State.Judged() && !server.Old && (!overall.Judged() || server.State.WorseThan(overall)) {
			overall = server.State
		}
	}
	return overall
}

// Uncounted lists the ids of the servers that a client runs, and whose tools only a check that the user asks for would count.
func (s *Snapshot) Uncounted() (ids []string) {
	for _, server := range s.Servers {
		leftToClient := server.State == OK || server.Reason.Cause == CauseNotCounted
		if leftToClient && server.ToolCount == nil && server.Checkable && !server.Paused && !server.Checked() {
			ids = append(ids, server.ID)
		}
	}
	return ids
}

// A Tally counts servers for the summary line.
type Tally struct{ Answering, Judged, Waiting, Unchecked, Offline int }

// Tally counts the servers. Old results count as waiting, never as answering.
func (s *Snapshot) Tally() (t Tally) {
	for _, server := range s.Servers {
		switch {
		case server.Waiting():
			t.Waiting++
		case server.State.Judged():
			t.Judged++
			if server.State == OK {
				t.Answering++
			}
		default:
			t.Unchecked++
			if server.Reason.Cause == CauseOffline {
				t.Offline++
			}
		}
	}
	return t
}

// ProblemsFirst orders the servers for people: dead, warn, ok, then the rest, and
// otherwise as configured.
func (s *Snapshot) ProblemsFirst() []Server {
	rank := map[State]int{Dead: -4, Warn: -3, OK: -2, Skipped: -1}
	return slices.SortedStableFunc(slices.Values(s.Servers), func(a, b Server) int {
		return cmp.Compare(rank[a.State], rank[b.State])
	})
}

// Find returns the server with an id.
func (s *Snapshot) Find(id string) (Server, bool) {
	if i := slices.IndexFunc(s.Servers, func(server Server) bool { return server.ID == id }); i >= 0 {
		return s.Servers[i], true
	}
	return Server{}, false
}

// Files lists every file that the snapshot names, some of them more than once. Only these may be opened.
func (s *Snapshot) Files() (paths []string) {
	for _, server := range s.Servers {
		for _, use := range server.Uses {
			paths = append(paths, use.Source)
		}
	}
	for _, problem := range s.Problems {
		paths = append(paths, problem.File)
	}
	for _, row := range s.CommentedOut {
		paths = append(paths, row.File)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
