package web

import (
	"encoding/json"
	"net/http"
	"strconv"

	"mcptray/internal/output"
)

// An envelope is the status route's answer.
type envelope struct {
	OK         bool         `json:"ok"` // the round ran, whatever it found
	FetchedAt  *int64       `json:"fetchedAt"`
	DurationMS int64        `json:"durationMs"`
	Refreshing bool         `json:"refreshing"`
	Error      *string      `json:"error"` // a round cannot fail as a whole: a bad file is one of its problems
	Data       *output.Data `json:"data"`
}

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request) {
	snapshot, _ := s.config.Snapshot()
	answer := envelope{Refreshing: snapshot.Refreshing}
	if refresh, _ := strconv.ParseBool(r.URL.Query().Get("refresh")); refresh {
		s.config.Actions.Refresh()
		answer.Refreshing = true
	}
	if !snapshot.RoundEnded.IsZero() {
		answer.OK, answer.Data = true, new(output.Public(snapshot))
		answer.FetchedAt, answer.DurationMS = new(snapshot.RoundEnded.UnixMilli()), snapshot.RoundTook.Milliseconds()
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_ = json.NewEncoder(w).Encode(answer)
}
