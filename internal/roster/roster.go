// Package roster decides what is checked, and how: it merges entries that launch the
// same server, and applies the trust rule and the user's settings.
package roster

import (
	"slices"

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
	Mask    secret.Mask
	// Fixed is the outcome of a server that is never contacted; else its State is "", and it has a Plan.
	Fixed health.Outcome
	Plan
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

// Listing describes every entry, and why it is not checked if it is not.
func (r *Roster) Listing(choices store.Choices, showSecrets bool) []health.ListedEntry {
	listing := make([]health.ListedEntry, len(r.Places))
	for i, place := range r.Places {
		server, e := place.Server, place.Entry()
		launch := e.Launch
		if !showSecrets {
			_, launch = maskFor(e)
		}
		listing[i] = health.ListedEntry{
			Use: server.Uses[place.Index], Profile: e.Profile, Transport: server.Transport,
			Command: launch.Command, Args: launch.Args, Env: launch.Env, Cwd: launch.Cwd, URL: launch.URL, Headers: launch.Headers,
		}
		if pause := server.Pause(choices); !server.Checkable() || !pause.IsZero() {
			listing[i].Unchecked = server.Unchecked(pause).Verdict
		}
	}
	return listing
}
