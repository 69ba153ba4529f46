package web

import (
	"crypto/rand"
	"net/http"
	"os"
	"time"

	"mcptray/internal/sys/desktop"
)

// linkLifetime is enough for a browser to start.
const linkLifetime = 2 * time.Minute

// A link yields the key once. Other accounts can read a browser's command line, so the browser gets the link in a file.
type link struct {
	file    string
	anchor  string
	expires time.Time
}

// LinkFile gives a private file that takes a browser to the card of the row with an id, or to the top of the page if that is "".
// The file is removed once it has been used or has expired. If nothing listens, it takes a free port, where all needs the key.
func (s *Server) LinkFile(id string) (path string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.http == nil {
		private := func(next http.HandlerFunc) http.HandlerFunc { return s.withKey(notCrossSite(next)) }
		if err := s.listenLocked("127.0.0.1:0", private); err != nil {
			return "", err
		}
	}
	token, created := rand.Text(), link{expires: time.Now().Round(0).Add(linkLifetime)} // by the wall clock, which goes on during sleep
	if created.file, err = desktop.WriteRedirect(s.origin + "/open/" + token); err != nil {
		return "", err
	}
	if id != "" {
		created.anchor = "#" + handleOf(id)
	}
	s.links[token] = created
	time.AfterFunc(linkLifetime, func() { s.revoke(token) })
	return created.file, nil
}

func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	if used := s.revoke(r.PathValue("token")); time.Now().Before(used.expires) {
		s.showPage(w, r, used.anchor)
	} else {
		s.askForKey(w)
	}
}

// revoke gives the zero link for an unknown token.
func (s *Server) revoke(token string) link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revokeLocked(token)
}

func (s *Server) revokeLocked(token string) link {
	revoked, found := s.links[token]
	if found {
		delete(s.links, token)
		_ = os.Remove(revoked.file)
	}
	return revoked
}
