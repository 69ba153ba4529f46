package configscan

import (
	"slices"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// A Stray is a file with servers in it that looks like a client's own, and is not.
type Stray struct {
	Client  health.Client
	Names   []string
	Problem health.Problem
}

// Suspect notes a stray file. Whether it is a problem is known only when the scan ends.
func (s *Scan) Suspect(stray Stray) { s.strays = append(s.strays, stray) }

// reportStrays spares a file that is in use after all, being named by the user or read as a project's, and one
// that is a mere copy of what the client has.
func (s *Scan) reportStrays() {
	for _, stray := range s.strays {
		inUse := slices.ContainsFunc(s.entries, func(e spec.Entry) bool { return s.PathKey(e.Source) == s.PathKey(stray.Problem.File) })
		has := map[string]bool{}
		for i := range s.entries {
			if e := &s.entries[i]; e.Client == stray.Client && (e.Project == "" || e.Project == stray.Problem.Project) {
				has[e.Name] = true
			}
		}
		if !inUse && slices.ContainsFunc(stray.Names, func(name string) bool { return !has[name] }) {
			s.Report(stray.Problem)
		}
	}
}
