package live

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/sys/environ"
	"mcptray/internal/sys/process"
)

// sessions follows a client's sessions by their lock files. Such a client stops a session's servers when it drops the
// session, and logs that exactly as it logs a death.
type sessions struct {
	locks                      []string
	made                       []fs.FileInfo         // the locks that newestSession has yet to see
	first                      map[process.ID]string // each window's first lock
	newest                     time.Time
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
		if info, err := file.Info(); err == nil {
			s.made = append(s.made, info)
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

// newestSession is when a window may last have begun one. A lock does not say whose it is, but the first after another window's
// start is that window's.
func (t *tracker) newestSession(h *holder) time.Time {
	const opening = 2 * time.Minute
	s := &h.sessions
	slices.SortFunc(s.made, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, lock := range s.made {
		holders := t.byAge()
		i := slices.IndexFunc(holders, func(other *holder) bool {
			age := lock.ModTime().Sub(other.id.Started())
			return other.program == h.program && age >= 0 && age < opening && s.first[other.id] == "" && !other.habits.Daemon && t.isWindow(other)
		})
		if i >= 0 {
			s.first[holders[i].id] = lock.Name()
		}
		if i < 0 || holders[i] == h {
			s.newest = lock.ModTime()
		}
	}
	s.made = nil
	return s.newest
}

// sessionOf gives what the sessions say about a process that has ended.
func (t *tracker) sessionOf(s *server, now time.Time) Session {
	const lead = 5 * time.Second // by which a lock may go before the servers do
	sessions := s.holder.sessions
	endedWithIt := sessions.lastEnded.After(s.Ended.Add(-lead)) && sessions.lastEnded.After(s.Seen) && now.Sub(s.Ended) < aftermath
	// Locks may be mixed up between terminals that were opened together, and a daemon ends a session's servers with SIGTERM.
	owner := s.owner()
	wasAnothers := slices.Contains(sessions.locks, owner.sessions.first[owner.id]) && (owner == s.holder || s.Ending != process.Terminated)
	switch {
	case s.Session == SessionOver, endedWithIt && !wasAnothers, sessions.lastBegun.Equal(now) && !t.justOpened(s, now):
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
