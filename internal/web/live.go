package web

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"reflect"
	"time"

	"mcptray/internal/health/i18n"
)

const (
	writeTimeout = 30 * time.Second
	updateGap    = 250 * time.Millisecond
	// heartbeat lets the page tell a frozen mcptray from one with no news.
	heartbeat = 2 * time.Second
	// clockTick moves the strips along while nothing else changes.
	clockTick = time.Minute
)

// An update names the cards in order, and carries the parts that have changed.
type update struct {
	summary
	Cards   []string         `json:"cards"`
	Changed map[string]*part `json:"changed"`
}

// A tab is what one stream has been sent.
type tab struct {
	parts    map[string]part // without their HTML
	language i18n.Language
	renewed  time.Time // when every part was last rendered
}

// advance renders only the parts whose data has changed, until the clock has moved on.
func (t *tab) advance(p page, now time.Time) (update, error) {
	renew := p.Language != t.language || now.Sub(t.renewed).Abs() >= clockTick
	if renew {
		t.language, t.renewed = p.Language, now
	}
	next, sent := update{summary: p.summary, Cards: []string{}, Changed: map[string]*part{}}, t.parts
	t.parts = make(map[string]part, len(sent))
	for _, current := range p.parts() {
		before, known := sent[current.ID]
		if known && !renew && reflect.DeepEqual(before.data, current.data) {
			t.parts[current.ID] = before
			continue
		}
		if err := current.render(p.Language); err != nil {
			return update{}, err
		}
		t.parts[current.ID] = part{Version: current.Version, data: current.data}
		if !known || current.Version != before.Version {
			next.Changed[current.ID] = current
		}
	}
	for _, c := range p.Cards {
		next.Cards = append(next.Cards, c.ID)
	}
	return next, nil
}

// A stream is an open page's connection.
type stream struct {
	http.ResponseWriter
	gone <-chan struct{}
}

func (s stream) send(event string, data []byte) (ok bool) {
	connection := http.NewResponseController(s.ResponseWriter)
	_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := fmt.Fprintf(s, "event: %s\ndata: %s\n\n", event, data)
	return err == nil && connection.Flush() == nil
}

// await sends heartbeats until a signal comes, or until a heartbeat finds that something else is due.
func (s stream) await(signal <-chan struct{}, isDue func() bool) (open bool) {
	for !isDue() {
		select {
		case <-signal:
			return true
		case <-s.gone:
			return false
		case <-time.After(heartbeat):
			if !s.send("heartbeat", []byte("{}")) {
				return false
			}
		}
	}
	return true
}

// serveLive streams updates for as long as the page is open.
func (s *Server) serveLive(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	out, shown := stream{ResponseWriter: w, gone: r.Context().Done()}, tab{}
	for {
		began, signIn := time.Now(), s.signIn.Load()
		snapshot, outdated := s.config.Snapshot()
		next, err := shown.advance(s.compose(snapshot), began.Round(0)) // by the wall clock, which goes on during sleep
		if err != nil {
			log.Printf("page: %v", err)
			return
		}
		data, _ := json.Marshal(next) // plain strings and numbers
		if !out.send("message", data) {
			return
		}
		// The rest keeps a busy page to a fifth of a core, and is short enough not to pass for a freeze.
		rested := time.After(min(max(updateGap, 4*time.Since(began)), heartbeat))
		isDue := func() bool { return s.signIn.Load() != signIn || time.Since(shown.renewed).Abs() >= clockTick }
		if !out.await(outdated, isDue) {
			return
		}
		<-rested
	}
}

// serveSummary is all that a hidden tab asks for.
func (s *Server) serveSummary(w http.ResponseWriter, _ *http.Request) {
	snapshot, _ := s.config.Snapshot()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(summaryOf(snapshot))
}
