package health

import "time"

// Actions are all that the user can do, from the menu and the page alike. They may block.
// An id is a row's. An error is worded for the user, and holds no secret.
type Actions interface {
	Refresh()
	CheckNow(id string)
	// CountTools checks the snapshot's Uncounted servers.
	CountTools()
	SetAutomatic(id string, automatic bool)
	SetMuted(id string, muted bool)
	// Snooze holds all notifications until a time; the zero time resumes them.
	Snooze(until time.Time)
	WatchProject(dir string, watched bool)
	WatchAllProjects(watched bool)
	// EndLeftover ends a copy that has outlived its client, if that very process is still one.
	EndLeftover(pid int, started time.Time) error

	// SignIn returns when the sign-in has ended. It gives the provider's page to show, or if that is nil, to the browser.
	SignIn(id string, show func(address string)) error
	// OpenConfig opens a file that the snapshot names, and refuses any other.
	OpenConfig(path string) error
	// OpenDetails opens the page in the browser: at a row's card, or at the top if id is "".
	OpenDetails(id string) error
	EditSettings() error
	StartsAtLogin() bool
	SetStartAtLogin(on bool) error
	Quit()
}
