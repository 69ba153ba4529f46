package app

import (
	"context"
	"slices"
	"sync"

	"mcptray/internal/health"
)

// snapshots adds to the monitor's snapshots the problems that it knows nothing of: those of the store, the history and the deliveries.
type snapshots struct {
	monitor  func() (*health.Snapshot, <-chan struct{})
	problems func() []health.Problem
	language string // for as long as the monitor has not read the settings
	changed  chan struct{}

	mu       sync.Mutex
	current  *health.Snapshot
	outdated chan struct{}
}

func newSnapshots(language string) *snapshots {
	return &snapshots{language: language, changed: make(chan struct{}, 1), outdated: make(chan struct{})}
}

func (s *snapshots) latest() (*health.Snapshot, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.outdated
}

// signal says that the problems have changed. It never blocks.
func (s *snapshots) signal() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *snapshots) run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-s.update():
		case <-s.changed:
		case <-ctx.Done():
		}
	}
}

// update gives a channel that closes when the monitor has a newer snapshot.
func (s *snapshots) update() <-chan struct{} {
	snapshot, outdated := s.monitor()
	joined := *snapshot
	if joined.Loaded {
		joined.Problems = slices.Concat(joined.Problems, s.problems())
	} else {
		joined.Language = s.language
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.outdated)
	s.current, s.outdated = &joined, make(chan struct{})
	return outdated
}
