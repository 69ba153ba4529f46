package roster

import (
	"slices"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// Commands gives every entry that a client would start as a process, checked or not.
func (r *Roster) Commands() (entries []spec.Entry) {
	for _, place := range r.Places {
		if e := place.Entry(); e.Transport == health.Stdio {
			entries = append(entries, e)
		}
	}
	return entries
}

// NarrowedTo gives the server with only the launches that some entries, given by id, use.
func (s *Server) NarrowedTo(ids []string) *Server {
	narrowed := *s
	narrowed.Uses, narrowed.Entries, narrowed.Launches = nil, nil, nil
	for _, launch := range s.Launches {
		members := launch.Entries
		if !slices.ContainsFunc(members, func(i int) bool { return slices.Contains(ids, s.Uses[i].ID) }) {
			continue
		}
		launch.Entries = nil
		for _, i := range members {
			launch.Entries = append(launch.Entries, len(narrowed.Entries))
			narrowed.Uses, narrowed.Entries = append(narrowed.Uses, s.Uses[i]), append(narrowed.Entries, s.Entries[i])
		}
		narrowed.Launches = append(narrowed.Launches, launch)
	}
	return &narrowed
}
