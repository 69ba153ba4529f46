package store

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

func TestAMonitorThatHasFallenSilentDoesNotCountAsRunning(t *testing.T) {
	dir := t.TempDir()
	writer, reader := Open(dir), Open(dir)
	if err := writer.Lock(); err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	var publisher sync.WaitGroup
	defer publisher.Wait()
	defer cancel()
	publisher.Go(func() {
		writer.PublishStatus(ctx, Status{}, func() (*health.Snapshot, <-chan struct{}) { return &health.Snapshot{Loaded: true}, nil })
	})
	running := func() bool {
		_, runs := reader.Status()
		return runs
	}
	mcptest.Eventually(t, "the status is there", running)

	lastBeat := time.Now().Add(-silenceLimit - time.Second)
	if err := os.Chtimes(writer.Path(statusFile), lastBeat, lastBeat); err != nil {
		t.Fatal(err)
	}
	if running() {
		t.Error("its results pass for fresh")
	}
}
