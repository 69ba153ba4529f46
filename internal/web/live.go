package web

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"html/template"
	"log"
	"net/http"
	"time"
)

const (
	writeTimeout = 30 * time.Second
	updateGap    = 250 * time.Millisecond
	// clockTick moves the strips along while nothing else changes.
	clockTick = 30 * time.Second
)

// An update names the page's parts in order, and carries those that have changed.
type update struct {
	Title   string                   `json:"title"`
	Icon    string                   `json:"icon"`
	Order   []string                 `json:"order"`
	Changed map[string]template.HTML `json:"changed"`
}

// serveLive streams updates for as long as the page is open.
func (s *Server) serveLive(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	connection, seed, sent := http.NewResponseController(w), maphash.MakeSeed(), map[string]uint64{}
	_ = connection.SetReadDeadline(time.Time{})
	for {
		began := time.Now()
		snapshot, outdated := s.config.Snapshot()
		page, err := s.render(snapshot, began)
		if err != nil {
			log.Printf("page: %v", err)
			return
		}
		next, shown := update{Title: page.Title, Icon: page.Icon, Changed: map[string]template.HTML{}}, map[string]uint64{}
		for _, part := range page.Parts {
			next.Order, shown[part.ID] = append(next.Order, part.ID), maphash.String(seed, string(part.HTML))
			if shown[part.ID] != sent[part.ID] {
				next.Changed[part.ID] = part.HTML
			}
		}
		sent = shown
		data, _ := json.Marshal(next)
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := fmt.Fprintf(w, "data: %s\n\n", data); err != nil || connection.Flush() != nil {
			return
		}
		// However many servers there are, the page takes at most a fifth of a core.
		rest := time.After(max(updateGap, 4*time.Since(began)))
		select {
		case <-outdated:
		case <-time.After(clockTick):
		case <-r.Context().Done():
			return
		}
		<-rest
	}
}
