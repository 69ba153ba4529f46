package store

import (
	"maps"
	"os"
	"slices"
	"time"

	"mcptray/internal/health"
)

const (
	choicesFile = "choices.json"
	resultsFile = "results.json"
	toolsFile   = "tools.json"
	alertsFile  = "alerts.json"
)

// Choices are what the user has ticked in the menu.
type Choices struct {
	Servers      map[string]ServerChoice `json:"servers,omitempty"` // by entry id
	Projects     []string                `json:"projects,omitempty"`
	AllProjects  bool                    `json:"allProjects,omitempty"`
	SnoozedUntil time.Time               `json:"snoozedUntil,omitzero"`
}

// A ServerChoice belongs to one entry.
type ServerChoice struct {
	Automatic  *bool `json:"automatic,omitempty"` // nil until the user has chosen
	Muted      bool  `json:"muted,omitempty"`
	Pause      Pause `json:"pause,omitzero"`
	Collisions int   `json:"collisions,omitempty"` // the checks during which a client's own copy died, until they make a Pause

	SingleClient bool `json:"singleClient,omitempty"` // from files that precede Pause; Choices converts it
}

// CollisionsToPause allows for one death of a client's copy that only happened to fall on a check.
const CollisionsToPause = 2

// A Pause is one that mcptray has learned, from seeing its checks do harm.
type Pause struct {
	Reason     health.Reason `json:"reason"`
	Since      time.Time     `json:"since,omitzero"`
	Definition uint64        `json:"definition,omitempty"` // of the entry that it was learned for; 0 if not known
}

// Clone gives a copy that can be changed.
func (c Choices) Clone() Choices {
	servers := make(map[string]ServerChoice, len(c.Servers))
	maps.Copy(servers, c.Servers)
	c.Servers, c.Projects = servers, slices.Clone(c.Projects)
	return c
}

// Choices reads the user's choices.
func (s *Store) Choices() Choices {
	choices := load[Choices](s, choicesFile)
	for id, choice := range choices.Servers {
		switch {
		case choice.SingleClient:
			choice.SingleClient, choice.Pause.Reason.Cause = false, health.CauseSingleClient
			if info, err := os.Stat(s.Path(choicesFile)); err == nil {
				choice.Pause.Since = info.ModTime()
			}
		case choice.Collisions >= CollisionsToPause:
			choice.Collisions, choice.Pause.Reason.Cause = 0, health.CauseCollides
		}
		choices.Servers[id] = choice
	}
	return choices
}

// SaveChoices replaces them.
func (s *Store) SaveChoices(choices Choices) { save(s, choicesFile, choices) }

// A Result is a server as it was last seen.
type Result struct {
	health.Server
	// These digests tell whether a command is still the one that was checked.
	Definition  uint64 `json:"definition,omitempty"`
	Fingerprint uint64 `json:"fingerprint,omitempty"`
	Program     uint64 `json:"program,omitempty"`
	// Packages is the digest of the Dependencies on disk.
	Packages     uint64   `json:"packages,omitempty"`
	Dependencies []string `json:"dependencies,omitempty"`

	// Counted and FailedBeside are those of diagnose.Own, and Lacking has the running clients that lack the server.
	Counted      *int                `json:"counted,omitempty"`
	FailedBeside health.Cause        `json:"failedBeside,omitempty"`
	Lacking      []health.Connection `json:"lacking,omitempty"`

	Announced health.State `json:"announced,omitempty"` // read from files that precede alerts.json, and never written
}

// Lacking gives the connections that did not work when the results were stored.
func Lacking(results []Result) (lacking []health.Connection) {
	for _, result := range results {
		lacking = append(lacking, result.Lacking...)
	}
	return lacking
}

// Results reads the last results.
func (s *Store) Results() []Result { return load[[]Result](s, resultsFile) }

// SaveResults replaces them.
func (s *Store) SaveResults(results []Result) { save(s, resultsFile, results) }

// Tools reads each row's last list of tools, by id. They have a file of their own because they are large and seldom change.
func (s *Store) Tools() map[string][]health.Tool { return load[map[string][]health.Tool](s, toolsFile) }

// SaveTools replaces them.
func (s *Store) SaveTools(tools map[string][]health.Tool) { save(s, toolsFile, tools) }

const noticesFile = "notices.json"

// Notices are what the monitor has said about files, and must not say again after a restart.
type Notices struct {
	BrokenConfigs []string `json:"brokenConfigs,omitempty"`
}

// Notices reads them.
func (s *Store) Notices() Notices { return load[Notices](s, noticesFile) }

// SaveNotices replaces them.
func (s *Store) SaveNotices(notices Notices) { save(s, noticesFile, notices) }

// Reserve takes the space for the notices, which unlike the other files are not written at each start.
func (s *Store) Reserve() { s.SaveNotices(s.Notices()) }
