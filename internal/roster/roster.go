// Package roster decides what is checked, and how: it merges entries that launch the
// same server, and applies the trust rule and the user's settings.
package roster

import (
	"cmp"
	"slices"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/secret"
)

// A Roster is the outcome of reading the settings and every config.
type Roster struct {
	// InUse is what was known of the running clients when it was built.
	InUse        spec.ProjectsInUse
	Settings     settings.Settings
	SettingsFile string
	Servers      []*Server
	// EDT holds the 1C:EDT projects and the ports to scan. They are checked as servers are, and shown apart.
	EDT []*Server
	// Places leads from each entry, in config order, to its server.
	Places []Place
	// Base is the part of a snapshot that needs no check.
	Base health.Snapshot
	// Consulted are the paths whose change calls for a new roster.
	Consulted []string
	distant   [][]string
}

// All gives everything that can be checked or shown.
func (r *Roster) All() []*Server { return slices.Concat(r.Servers, r.EDT) }

// Snapshot lays out the rows of All, given in the same order.
func (r *Roster) Snapshot(rows []health.Server) *health.Snapshot {
	snapshot := r.Base
	diagnose.NoteCrowding(rows[:len(r.Servers)], func(row int) []spec.Entry { return r.Servers[row].Entries })
	snapshot.Servers, snapshot.EDT = slices.Clip(rows[:len(r.Servers)]), r.edtBlock(rows[len(r.Servers):])
	return &snapshot
}

// A Place is an index into a server's Entries.
type Place struct {
	Server *Server
	Index  int
}

// Entry gives the entry at the place.
func (p Place) Entry() spec.Entry { return p.Server.Entries[p.Index] }

// A Role says why a server is on the roster.
type Role int

// The roles.
const (
	Configured Role = iota
	EDTProject
	EDTPort // a port of the EDT range that no project names
)

// A Server is the entries that start or reach the same thing.
type Server struct {
	health.Identity
	Entries []spec.Entry // in the order of Uses; these hold secrets
	Role    Role

	// Fixed is the outcome of a server that is never contacted; else its State is "".
	Fixed health.Outcome

	// Target is what all of its launches have in common.
	Target   check.Target
	Launches []Launch
	// Fingerprint changes whenever an earlier result stops being valid.
	Fingerprint uint64
	Mask        secret.Mask
	Interval    time.Duration
	// AutoInterval lets the monitor stretch the Interval of a sound command, by what its check costs.
	AutoInterval bool
	// Downloads marks a launcher that may first have to fetch its package.
	Downloads bool
	// ShellPath is the command's full path, if only the login shell's PATH leads to it.
	ShellPath string
	IDE       diagnose.IDE
	App       spec.App // the OAuth app to sign in with; it holds a secret

	standInFolder string
	scripts       []string      // the files whose text decides how it is checked
	caution       health.Reason // why it starts out paused
	automatic     *bool         // from the settings
}

// A Launch is one way in which clients start a server. It takes one check. A server reached by URL has a single launch.
type Launch struct {
	Environ []string
	Dir     string
	// GuessedDir is the folder that stands in for the one that the client was started in, if Dir depends on that.
	GuessedDir string
	Entries    []int // indexes into the server's Entries
	Call       *check.Call
}

// TargetOf gives what to check for one of the server's launches.
func (s *Server) TargetOf(launch Launch) check.Target {
	target := s.Target
	target.Environ, target.Dir, target.Call = launch.Environ, launch.Dir, launch.Call
	return target
}

// Checkable reports whether the server may be contacted at all.
func (s *Server) Checkable() bool { return s.Fixed.State == "" }

// StartsProcess is false of a URL, and of a bridge, whose URL is checked in its place.
func (s *Server) StartsProcess() bool { return s.Transport == health.Stdio && s.Target.URL == "" }

// CanSignIn reports whether it has an address at which one of its clients could sign in.
func (s *Server) CanSignIn() bool {
	byClient := slices.ContainsFunc(s.Entries, func(e spec.Entry) bool { return e.Traits.CanSignIn() })
	return byClient && s.Role == Configured && s.Checkable() && s.Target.URL != ""
}

// Unchecked is the outcome of a server that has no check to show. The pause is zero if one is on its way.
func (s *Server) Unchecked(pause health.Reason) health.Outcome {
	if !s.Checkable() {
		return s.Fixed
	}
	return health.Outcome{Verdict: diagnose.Entry(s.Entries[0], diagnose.Facts{Pause: pause})}
}

// Pause says why the server is not checked unasked; the zero value if it is.
func (s *Server) Pause(choices store.Choices) health.Reason {
	switch automatic := s.ChosenAutomatic(choices); {
	case automatic != nil && *automatic:
		return health.Reason{}
	case automatic != nil:
		return health.Reason{Cause: health.CausePaused}
	}
	learned := s.LearnedPause(choices)
	if retry := s.RetryAt(learned); learned.Reason.IsZero() || !retry.IsZero() && !retry.After(time.Now()) {
		return s.caution
	}
	return learned.Reason
}

// ChosenAutomatic is what the user has ticked or set, which overrules every pause of mcptray's own; nil if nothing.
func (s *Server) ChosenAutomatic(choices store.Choices) *bool {
	var ticked *bool
	for _, use := range s.Uses {
		if automatic := choices.Servers[use.ID].Automatic; automatic != nil && (ticked == nil || !*automatic) {
			ticked = automatic
		}
	}
	return cmp.Or(ticked, s.automatic)
}

// LearnedPause is the pause that mcptray has learned for the server as it is defined now, even if it has lapsed.
func (s *Server) LearnedPause(choices store.Choices) store.Pause {
	for _, use := range s.Uses {
		if pause := choices.Servers[use.ID].Pause; !pause.Reason.IsZero() && (pause.Definition == 0 || pause.Definition == s.Definition()) {
			return pause
		}
	}
	return store.Pause{}
}

// RetryAt is when a learned pause lapses; zero for one whose harm every new try would repeat.
func (s *Server) RetryAt(pause store.Pause) time.Time {
	const intervalsSkipped = 6
	if pause.Reason.Cause != health.CauseSingleClient {
		return time.Time{}
	}
	return pause.Since.Add(intervalsSkipped * s.Interval)
}

// Muted reports whether the user has turned off notifications for any of its entries.
func (s *Server) Muted(choices store.Choices) bool {
	return slices.ContainsFunc(s.Uses, func(use health.Use) bool { return choices.Servers[use.ID].Muted })
}
