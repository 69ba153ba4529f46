package live

import (
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/sys/environ"
)

// sessions follows a client's sessions by their lock files. Such a client stops a session's servers when it drops the
// session, and logs that exactly as it logs a death.
type sessions struct {
	locks                      []string
	newest                     time.Time // when the newest lock was made
	read, lastBegun, lastEnded time.Time
}

func (s *sessions) update(h *holder, now time.Time) {
	if h.program.SessionLocks == nil || s.read.Equal(now) {
		return
	}
	home, _ := os.UserHomeDir()
	files, _ := os.ReadDir(h.program.SessionLocks(home, func(name string) string { return environ.Get(h.environ, name) }))
	var locks []string
	for _, file := range files {
		if strings.HasPrefix(file.Name(), ".") {
			continue
		}
		if locks = append(locks, file.Name()); slices.Contains(s.locks, file.Name()) {
			continue
		}
		if info, err := file.Info(); err == nil && info.ModTime().After(s.newest) {
			s.newest = info.ModTime()
		}
		if !s.read.IsZero() {
			s.lastBegun = now
		}
	}
	if slices.ContainsFunc(s.locks, func(lock string) bool { return !slices.Contains(locks, lock) }) {
		s.lastEnded = now
	}
	s.locks, s.read = locks, now
}

// sessionOf gives what the sessions say about a process that has ended.
func (t *tracker) sessionOf(s *server, now time.Time) Session {
	const lead = 5 * time.Second // by which a lock may go before the servers do
	sessions := s.holder.sessions
	endedWithIt := sessions.lastEnded.After(s.Ended.Add(-lead)) && sessions.lastEnded.After(s.Seen) && now.Sub(s.Ended) < aftermath
	switch {
	case s.Session == SessionOver, endedWithIt, sessions.lastBegun.Equal(now) && !t.justOpened(s, now):
		return SessionOver
	case len(sessions.locks) > 0:
		return SessionGoesOn
	}
	return s.Session
}

// justOpened reports that another window has been opened since a process ended. A lock does not say whose it is, so a new
// one is then taken for that window's first.
func (t *tracker) justOpened(s *server, now time.Time) bool {
	const opening = 30 * time.Second
	for _, h := range t.holders {
		if h.program == s.holder.program && h.seen.After(s.Ended) && now.Sub(h.seen) < opening {
			return true
		}
	}
	return false
}
