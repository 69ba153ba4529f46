package web

import (
	"bufio"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
)

// A listener reads the stream as an open page does.
type listener struct {
	t     *testing.T
	lines *bufio.Reader
}

func (s *site) openStream() listener {
	response, err := (&http.Client{Timeout: time.Minute}).Get(s.origin + "/live?key=" + s.key)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = response.Body.Close() })
	return listener{t: s.t, lines: bufio.NewReader(response.Body)}
}

func (l listener) await(event string) (next update) {
	l.t.Helper()
	for previous := ""; ; {
		line, err := l.lines.ReadString('\n')
		if err != nil {
			l.t.Fatalf("no %s: %v", event, err)
		}
		if previous == "event: "+event+"\n" {
			if err := json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &next); err != nil {
				l.t.Fatal(err)
			}
			return next
		}
		previous = line
	}
}

func TestAnUpdateCarriesOnlyWhatHasChanged(t *testing.T) {
	s := newSite(t, nil, working, crashed)
	stream, files, db := s.openStream(), handleOf("files"), handleOf("db")
	first := stream.await("message")
	if !slices.Equal(first.Cards, []string{db, files}) || first.Changed[files] == nil || first.Icon != iconOf(health.Dead) {
		t.Errorf("first update: %+v", first)
	}
	s.publish(finished(working, named("db", working.Outcome)))
	second := stream.await("message")
	if !slices.Equal(second.Cards, []string{files, db}) || second.Changed[files] != nil || second.Icon != iconOf(health.OK) {
		t.Errorf("second update: %+v", second)
	}
	has(t, string(second.Changed["summary"].HTML), "2 of 2")
	has(t, string(second.Changed[db].HTML), "Reads a file.")
}

func TestAQuietStreamHasAHeartbeat(t *testing.T) {
	t.Parallel()
	newSite(t, nil, working).openStream().await("heartbeat")
}

func TestAHiddenTabGetsItsTitleAndIcon(t *testing.T) {
	s := newSite(t, nil, working, crashed)
	has(t, s.get(s.origin+"/summary?key="+s.key), "1 of 2", string(iconOf(health.Dead)))
}
