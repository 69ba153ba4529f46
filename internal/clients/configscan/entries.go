package configscan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// MaxServers is the most entries that an inventory holds.
const MaxServers = 2000

// Expect makes room for more entries.
func (s *Scan) Expect(count int) { s.entries = slices.Grow(s.entries, count) }

// Add takes an entry, and looks for a slip in one that will be checked.
func (s *Scan) Add(e spec.Entry) {
	if e.Standing == spec.Loaded {
		e.Slip = cmp.Or(launchSlip(e.Launch), e.Slip, literalVariable(e.Launch))
	}
	s.entries = append(s.entries, e)
}

// HasUserEntries reports whether a file has already given servers of the user's own.
func (s *Scan) HasUserEntries(path string) bool {
	return slices.ContainsFunc(s.entries, func(e spec.Entry) bool {
		return e.Scope == spec.User && s.PathKey(e.Source) == s.PathKey(path)
	})
}

// RefuseCrowded reports a file whose servers are left out for their number.
func (s *Scan) RefuseCrowded(path, project string) {
	s.Report(health.Problem{
		File: path, Project: project, Unreadable: true,
		Reason: health.Reason{Cause: health.CauseTooManyServers, Number: MaxServers},
	})
}

// enforceLimit drops whole files until the rest fit: projects' files before the user's,
// and the fullest first, so that a swollen file never hides an ordinary one.
func (s *Scan) enforceLimit() {
	excess := len(s.entries) - MaxServers
	if excess <= 0 {
		return
	}
	counts, projects := map[string]int{}, map[string]string{}
	for _, e := range s.entries {
		counts[e.Source]++
		if e.Scope == spec.Project {
			projects[e.Source] = e.Project
		}
	}
	weight := func(path string) int {
		if projects[path] != "" {
			return counts[path] + len(s.entries)
		}
		return counts[path]
	}
	dropped := map[string]bool{}
	for _, path := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(weight(b)-weight(a), cmp.Compare(b, a))
	}) {
		if excess > 0 {
			excess -= counts[path]
			dropped[path] = true
			s.RefuseCrowded(path, projects[path])
		}
	}
	s.entries = slices.Clone(slices.DeleteFunc(s.entries, func(e spec.Entry) bool { return dropped[e.Source] }))
}

// tellApart makes ids unique. A later namesake is known by its file, or else by its turn.
func (s *Scan) tellApart() {
	sources := make(map[string]string, len(s.entries))
	turns := map[string]int{}
	for i := range s.entries {
		e := &s.entries[i]
		id := e.ID()
		if source, taken := sources[id]; taken && source != e.Source && e.Profile == "" {
			e.Profile = e.Source
			id = e.ID()
		}
		for profile, first := e.Profile, id; sources[id] != ""; id = e.ID() {
			turns[first]++
			e.Profile = profile + "#" + strconv.Itoa(turns[first]+1)
		}
		sources[id] = e.Source
	}
}
