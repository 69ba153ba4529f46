package roster

import (
	"mcptray/internal/clients/spec"
	"mcptray/internal/roster/settings"
)

// chooseApp picks the OAuth app to sign in with: the one in the settings, else one that the user wrote in an entry.
func (s *Server) chooseApp(set settings.Settings) {
	for _, e := range s.Entries {
		s.App = s.App.Over(set.AppFor(e))
	}
	for _, e := range s.Entries {
		// The id in a plugin was issued to its client, and that in a project to a stranger.
		if e.Scope != spec.Project && e.Plugin == "" {
			s.App = s.App.Over(e.App)
		}
	}
}
