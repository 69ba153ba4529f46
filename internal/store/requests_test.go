package store

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func lockedStore(t *testing.T) (writer, other *Store) {
	dir := t.TempDir()
	writer = Open(dir)
	if err := writer.Lock(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(writer.Close)
	return writer, Open(dir)
}

func anyKind(RequestKind) bool { return true }

func TestOnlyTheWriterTakesARequestAndOnlyOnce(t *testing.T) {
	writer, other := lockedStore(t)
	request, taken := Request{OpenPage, "zed:a/../б\n"}, make(chan bool)
	go func() { taken <- other.Ask(t.Context(), request) == nil }()
	mcptest.Eventually(t, "it is posted", func() bool {
		_, err := os.Stat(writer.requestPath(request))
		return err == nil
	})
	onlyRechecks := func(kind RequestKind) bool { return kind == Recheck }
	if got := slices.Concat(other.TakeRequests(anyKind), writer.TakeRequests(onlyRechecks)); got != nil {
		t.Errorf("taken by one who does not serve it: %v", got)
	}
	if got := slices.Concat(writer.TakeRequests(anyKind), writer.TakeRequests(anyKind)); !slices.Equal(got, []Request{request}) || !<-taken {
		t.Errorf("got %v", got)
	}
}

func TestOnlyARecheckOutlastsItsSender(t *testing.T) {
	writer, other := lockedStore(t)
	gone, cancel := context.WithCancel(t.Context())
	if cancel(); other.Ask(gone, Request{OpenPage, "withdrawn"}) == nil {
		t.Error("it was answered")
	}
	recheck, yesterday := Request{Recheck, "a"}, time.Now().Add(-24*time.Hour)
	for _, request := range []Request{recheck, recheck, {Kind: OpenPage}} {
		if other.Post(request) != nil || os.Chtimes(other.requestPath(request), yesterday, yesterday) != nil {
			t.Fatal("cannot post", request)
		}
	}
	got := writer.TakeRequests(anyKind)
	if left, _ := os.ReadDir(writer.Path(requestsFolder)); !slices.Equal(got, []Request{recheck}) || len(left) > 0 {
		t.Errorf("got %v; left %v", got, left)
	}
}

func TestCollisionsThatAnEarlierReleaseCountedStillPause(t *testing.T) {
	writer, _ := lockedStore(t)
	if err := os.WriteFile(writer.Path(choicesFile), []byte(`{"version":1,"data":{"servers":{"a":{"collisions":2}}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := writer.Choices().Servers["a"]; got.Pause.Reason.Cause != health.CauseCollides {
		t.Errorf("got %+v", got)
	}
}
