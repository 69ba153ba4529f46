package roster

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/safetext"
	"mcptray/internal/sys/secret"
)

// Build makes the roster for an inventory, EDT aside.
func Build(inventory spec.Inventory, set settings.Settings, choices store.Choices) *Roster {
	trust := trust{pinned: set.Projects, choices: choices, accepted: inventory.InUse.Accepted}
	roster := &Roster{
		Settings: set, InUse: inventory.InUse, Consulted: slices.Clone(inventory.Consulted), distant: trust.distantPaths(inventory),
	}
	byKey := make(map[string][]*Server, len(inventory.Entries))
	for _, e := range inventory.Entries {
		server := &Server{Fixed: fixedOutcome(e, diagnose.Facts{Unwatched: !trust.allows(e), Ignored: set.For(e).Ignore})}
		if server.Checkable() {
			key := serverKey(e)
			twin := slices.IndexFunc(byKey[key], func(other *Server) bool { return other.startsWhere(e) })
			if twin >= 0 {
				server = byKey[key][twin]
			} else {
				byKey[key] = append(byKey[key], server)
			}
		}
		if len(server.Entries) == 0 {
			roster.Servers = append(roster.Servers, server)
		}
		roster.Places = append(roster.Places, Place{Server: server, Index: len(server.Entries)})
		server.add(e)
		server.EDTRouter = server.EDTRouter || edt.IsRouter(e)
	}
	for _, server := range roster.Servers {
		if server.Checkable() {
			server.plan(set)
			roster.Consulted = append(roster.Consulted, server.scripts...)
		}
		server.describe()
	}
	tellApart(roster.Servers)
	roster.noteDifferences()
	roster.Base = base(inventory, set, trust)
	return roster
}

func (s *Server) add(e spec.Entry) {
	s.Entries = append(s.Entries, e)
	s.Uses = append(s.Uses, health.Use{
		ID: e.ID(), Name: e.Name, Client: e.Client, Source: e.Source, Line: e.Line, Project: e.Project,
		Offer: health.Offer{Sending: e.Declared().Sending, Filter: e.Tools, Profile: e.Profile, OffIn: e.OffIn},
	})
}

func base(inventory spec.Inventory, set settings.Settings, trust trust) health.Snapshot {
	snapshot := health.Snapshot{
		Loaded: true, Searched: inventory.Searched, CommentedOut: inventory.CommentedOut,
		AllProjects: trust.choices.AllProjects, Language: set.Language, Listen: set.Listen, MetricsListen: set.MetricsListen,
	}
	if len(inventory.Read) > 0 {
		snapshot.Config = inventory.Read[0]
	}
	for _, problem := range inventory.Problems {
		matters := problem.Project == "" || trust.watches(problem.Project)
		if !matters && problem.Reason.Cause == health.CauseFileUnreadable { // it may hold no server at all
			continue
		}
		problem.Unreadable = problem.Unreadable && matters
		problem.Reason = problem.Reason.Masked(secret.Mask{})
		snapshot.Problems = append(snapshot.Problems, problem)
	}
	snapshot.Projects = trust.projects(inventory.Entries)
	return snapshot
}

// describe gives the server its mask, and the name and endpoint that are shown.
func (s *Server) describe() {
	const labelLimit, endpointLimit = 60, 300
	// What one entry took from a variable is no less secret where another spells it out.
	whole := s.Entries[0]
	for _, e := range s.Entries[1:] {
		whole.Secrets, whole.Inherited = slices.Concat(whole.Secrets, e.Secrets), slices.Concat(whole.Inherited, e.Inherited)
	}
	if whole.Transport == health.Stdio { // a bridge's URL and headers, with their variables filled in
		whole.URL, whole.Headers = s.Target.URL, s.Target.Headers
	}
	var shown spec.Launch
	s.Mask, shown = maskFor(whole)
	if s.App.ClientSecret != "" {
		s.Mask = s.Mask.With(s.App.ClientSecret)
	}
	endpoint := shown.URL
	if whole.Transport == health.Stdio {
		endpoint = strings.Join(append([]string{shown.Command}, shown.Args...), " ")
	}
	first := s.Entries[0]
	s.ID, s.Name, s.Label = first.ID(), first.Name, cmp.Or(safetext.Line(secret.Mask{}.Known(first.Name), labelLimit), `""`)
	s.Transport, s.Endpoint = cmp.Or(first.Transport, health.Stdio), safetext.Line(endpoint, endpointLimit)
	s.Fixed.Reason = s.Fixed.Reason.Masked(s.Mask)
}

// maskFor gives an entry's mask, and its launch with the secrets hidden.
func maskFor(e spec.Entry) (secret.Mask, spec.Launch) {
	mask, l := secret.For(secret.Launch{
		Name: e.Name, Command: e.Command, Cwd: e.Cwd, Args: e.Args, URL: e.URL, Env: e.Env, Headers: e.Headers,
		Secrets: e.Secrets, Inherited: e.Inherited,
	})
	return mask, spec.Launch{Transport: e.Transport, Command: l.Command, Cwd: l.Cwd, Args: l.Args, URL: l.URL, Env: l.Env, Headers: l.Headers}
}

// fixedOutcome is the outcome of an entry that is not to be contacted, and else the zero value.
func fixedOutcome(e spec.Entry, facts diagnose.Facts) health.Outcome {
	verdict := diagnose.Entry(e, facts)
	if verdict.Reason.Cause == health.CausePending {
		return health.Outcome{}
	}
	return health.Outcome{Verdict: verdict}
}

// serverKey is equal for entries that start or reach the very same server.
func serverKey(e spec.Entry) string {
	parts := append([]string{string(e.Transport), e.URL, e.Command, e.Cwd, strconv.Itoa(len(e.Args))}, e.Args...)
	parts = append(append(parts, pairs(e.Env)...), "")
	headers := make([]string, 0, len(e.Headers))
	for name, value := range e.Headers {
		headers = append(headers, strings.ToLower(name)+"="+value)
	}
	slices.Sort(headers)
	parts = append(parts, headers...)
	if e.Transport == health.Stdio && e.Project != "" && !filepath.IsAbs(e.Cwd) {
		parts = append(parts, e.Project) // "node server.js" is another program in each project
	}
	return strings.Join(parts, "\x00")
}

// startsWhere is false if an entry's command is known to start in another folder than
// the server's, as with the files of two projects that the user has named.
func (s *Server) startsWhere(e spec.Entry) bool {
	if e.Transport != health.Stdio || e.DefaultCwd == "" || filepath.IsAbs(e.Cwd) {
		return true
	}
	return !slices.ContainsFunc(s.Entries, func(other spec.Entry) bool {
		return other.DefaultCwd != "" && !samePath(other.DefaultCwd, e.DefaultCwd)
	})
}

// pairs gives NAME=value in a stable order.
func pairs(values map[string]string) []string {
	if len(values) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(values))
	for i, name := range names {
		names[i] += "=" + values[name]
	}
	return names
}
