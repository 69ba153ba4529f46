package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// A signIn is the latest that was begun on the page. A new one ends the one before it.
type signIn struct {
	id      string
	Failure string // "" while it waits
}

func offersSignIn(server health.Server) bool {
	entryWants := func(use health.Use) bool { return server.VerdictOf(use.ID).WantsSignIn() }
	return server.WantsSignIn() || slices.ContainsFunc(server.Uses, entryWants)
}

// serveSignIn sends the tab that the button has opened on to the provider. How it ends shows on the card.
func (s *Server) serveSignIn(w http.ResponseWriter, r *http.Request, snapshot *health.Snapshot, handle string) {
	server, found := rowWith(snapshot, handle)
	if !found || !offersSignIn(server) {
		refuse(w, snapshot, errGone)
		return
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // finding the provider has a time limit of its own
	addresses, ended := s.beginSignIn(server.ID)
	select {
	case address := <-addresses:
		sendToProvider(w, snapshot, address)
	case err := <-ended:
		if err != nil {
			refuse(w, snapshot, err)
		} else {
			s.showPage(w, r, "#"+handle)
		}
	case <-r.Context().Done():
	}
}

func (s *Server) beginSignIn(id string) (<-chan string, <-chan error) {
	addresses, ended, waiting := make(chan string, 1), make(chan error, 1), &signIn{id: id}
	s.signIn.Store(waiting)
	go func() {
		err := s.config.Actions.SignIn(id, func(address string) {
			select {
			case addresses <- address:
			default:
			}
		})
		var outcome *signIn
		if err != nil && !errors.Is(err, context.Canceled) {
			outcome = &signIn{id: id, Failure: err.Error()}
		}
		s.signIn.CompareAndSwap(waiting, outcome)
		ended <- err
	}()
	return addresses, ended
}

// sendToProvider is no redirect, because browsers hold a form's redirects to the form-action policy.
func sendToProvider(w http.ResponseWriter, snapshot *health.Snapshot, address string) {
	language := i18n.Choose(snapshot.Language)
	provider, err := url.Parse(address)
	if err != nil || provider.Host == "" || provider.Scheme != "http" && provider.Scheme != "https" {
		http.Error(w, language.Say(i18n.PageNotWebAddress), http.StatusBadGateway)
		return
	}
	w.Header().Set("Refresh", "0; url="+provider.String())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = templatesIn(language).ExecuteTemplate(w, "leaving", provider.String())
}
