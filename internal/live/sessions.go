package live

import (
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/sys/environ"
)

// sessions follows a client's sessions by their lock files.
type sessions struct {
	locks                      []string
	read, lastBegun, lastEnded time.Time
}

func (s *sessions) update(h *holder, now time.Time) {
	if h.program.SessionLocks == nil || s.read.Equal(now) {
		return
	}
	home, _ := os.UserHomeDir()
	files, _ := os.ReadDir(h.program.SessionLocks(home, func(name string) string { return environ.Get(h.environ(), name) }))
	var locks []string
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), ".") {
			locks = append(locks, file.Name())
		}
	}
	if slices.ContainsFunc(s.locks, func(lock string) bool { return !slices.Contains(locks, lock) }) {
		s.lastEnded = now
	}
	if slices.ContainsFunc(locks, func(lock string) bool { return !slices.Contains(s.locks, lock) }) && !s.read.IsZero() {
		s.lastBegun = now
	}
	s.locks, s.read = locks, now
}

// movedOn reports that the client of an ended copy has just begun a session. A lock does not say whose it is,
// so one that follows the opening of another window is taken for that window's first.
func (c *census) movedOn(t *tracked, now time.Time) bool {
	const opening = 30 * time.Second
	if !t.holder.sessions.lastBegun.Equal(now) {
		return false
	}
	for _, h := range c.holders {
		if h.program == t.holder.program && h.seen.After(t.Ended) && now.Sub(h.seen) < opening {
			return false
		}
	}
	return true
}

// testimony gives what the client's files say about the end of the copy.
func (t *tracked) testimony() Testimony {
	const lead = 5 * time.Second // by which a lock may go before the servers do
	switch s := t.holder.sessions; {
	case s.lastEnded.After(t.Ended.Add(-lead)) && s.lastEnded.After(t.Seen):
		return Deliberate
	case len(s.locks) > 0:
		return SessionGoesOn
	}
	return t.logs.testimony()
}
