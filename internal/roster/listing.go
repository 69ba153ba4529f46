package roster

import (
	"mcptray/internal/health"
	"mcptray/internal/store"
)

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
