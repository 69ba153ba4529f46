package web

import (
	"errors"
	"log"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// A verb is the name of a button. The button's value is the handle of what it acts on.
type verb string

const (
	verbRefresh    verb = "refresh"
	verbCountTools verb = "count-tools"
	verbCheck      verb = "check"
	verbPause      verb = "pause"
	verbResume     verb = "resume"
	verbMute       verb = "mute"
	verbUnmute     verb = "unmute"
	verbSignIn     verb = "sign-in"
	verbOpenConfig verb = "open-config"
	verbEnd        verb = "end"
)

const (
	formLimit = 1 << 10
	// actionTimeout is how long an action gets to fail. An editor's opener may not return until the editor is closed.
	actionTimeout = 3 * time.Second
)

var (
	errUnknownVerb = errors.New("no such action")
	errGone        = errors.New("not in the snapshot")
)

// serveAction takes one press of a button, from the page's script or from its plain form.
func (s *Server) serveAction(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, formLimit)
	if err := r.ParseForm(); err != nil || len(r.PostForm) != 1 {
		http.Error(w, "expected a form with one field, such as check=HANDLE", http.StatusBadRequest)
		return
	}
	name := slices.Collect(maps.Keys(r.PostForm))[0]
	handle := r.PostForm.Get(name)
	snapshot, outdated := s.config.Snapshot()
	if verb(name) == verbSignIn {
		s.serveSignIn(w, r, snapshot, handle)
		return
	}
	if err := s.act(snapshot, verb(name), handle); err != nil {
		refuse(w, snapshot, err)
		return
	}
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	select { // with no script to update it, the next page should already show the effect
	case <-outdated:
	case <-time.After(updateGap):
	}
	anchor := ""
	if _, isRow := rowWith(snapshot, handle); isRow {
		anchor = "#" + handle
	}
	s.showPage(w, r, anchor)
}

func refuse(w http.ResponseWriter, snapshot *health.Snapshot, err error) {
	switch {
	case errors.Is(err, errUnknownVerb):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errGone):
		http.Error(w, i18n.Choose(snapshot.Language).Say(i18n.DesktopGone), http.StatusNotFound)
	default:
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

// act looks each handle up in the snapshot, so that no request can name a file or a process of its own choosing.
func (s *Server) act(snapshot *health.Snapshot, name verb, handle string) error {
	actions := s.config.Actions
	onRow := func(do func(id string)) error {
		server, found := rowWith(snapshot, handle)
		if !found {
			return errGone
		}
		do(server.ID)
		return nil
	}
	switch name {
	case verbRefresh:
		actions.Refresh()
		return nil
	case verbCountTools:
		actions.CountTools()
		return nil
	case verbCheck:
		return onRow(actions.CheckNow)
	case verbPause, verbResume:
		return onRow(func(id string) { actions.SetAutomatic(id, name == verbResume) })
	case verbMute, verbUnmute:
		return onRow(func(id string) { actions.SetMuted(id, name == verbMute) })
	case verbOpenConfig:
		if path, found := fileWith(snapshot, handle); found {
			return runBriefly(func() error { return actions.OpenConfig(path) })
		}
	case verbEnd:
		if process, found := leftoverWith(snapshot, handle); found {
			return runBriefly(func() error { return actions.EndLeftover(process.PID, process.Started) })
		}
	default:
		return errUnknownVerb
	}
	return errGone
}

// runBriefly counts an action that is still running after actionTimeout as a success.
func runBriefly(action func() error) error {
	ended := make(chan error, 1)
	go func() {
		err := action()
		if err != nil {
			log.Printf("page: %v", err)
		}
		ended <- err
	}()
	select {
	case err := <-ended:
		return err
	case <-time.After(actionTimeout):
		return nil
	}
}

func rowWith(snapshot *health.Snapshot, handle string) (health.Server, bool) {
	for _, server := range snapshot.Servers {
		if handleOf(server.ID) == handle {
			return server, true
		}
	}
	return health.Server{}, false
}

func fileWith(snapshot *health.Snapshot, handle string) (string, bool) {
	for _, path := range snapshot.Files() {
		if handleOf(path) == handle {
			return path, true
		}
	}
	return "", false
}

func leftoverWith(snapshot *health.Snapshot, handle string) (health.Connection, bool) {
	for _, server := range snapshot.Servers {
		for _, process := range server.Live {
			if process.State == health.Leftover && handleOfCopy(process) == handle {
				return process, true
			}
		}
	}
	return health.Connection{}, false
}
