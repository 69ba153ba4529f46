package roster

import (
	"path/filepath"
	"strconv"

	"mcptray/internal/sys/safetext"
)

// tellApart gives servers that share a name labels that differ: by client where that
// is enough, then by profile or project, then by number.
func tellApart(servers []*Server) {
	qualifiers := []func(s *Server, position int) string{
		func(s *Server, _ int) string { return s.Entries[0].Client.Title() },
		func(s *Server, _ int) string {
			e := s.Entries[0]
			place := e.Profile
			if e.Project != "" {
				place = e.Project
			}
			if place == "" {
				return e.Client.Title()
			}
			return e.Client.Title() + ", " + safetext.Line(filepath.Base(place), 30)
		},
		func(s *Server, position int) string {
			return s.Entries[0].Client.Title() + " " + strconv.Itoa(position+1)
		},
	}
	namesakes := make(map[string][]*Server, len(servers))
	for _, server := range servers {
		namesakes[server.Label] = append(namesakes[server.Label], server)
	}
	for name, group := range namesakes {
		for i := 0; len(group) > 1 && i < len(qualifiers); i++ {
			labels := map[string]bool{}
			for position, server := range group {
				server.Label = name + " (" + qualifiers[i](server, position) + ")"
				labels[server.Label] = true
			}
			if len(labels) == len(group) {
				break
			}
		}
	}
}
