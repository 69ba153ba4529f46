package runner

import (
	"context"
	"sync"
	"time"
)

// A gate lets a few checks be busy at a time. One that outstays its patience is taken
// to be waiting rather than working, and frees its slot, so that hung servers do not
// hold up the rest.
type gate struct {
	busy, open chan struct{}
	patience   time.Duration
}

func newGate(busy, open int, patience time.Duration) *gate {
	return &gate{busy: make(chan struct{}, busy), open: make(chan struct{}, open), patience: patience}
}

// enter gives idle, for a check that has only waiting left, and leave.
func (g *gate) enter(ctx context.Context) (idle, leave func(), ok bool) {
	if ctx.Err() != nil { // select would choose at random between this and a free place
		return nil, nil, false
	}
	select {
	case g.open <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, false
	}
	select {
	case g.busy <- struct{}{}:
	case <-ctx.Done():
		<-g.open
		return nil, nil, false
	}
	idle = sync.OnceFunc(func() { <-g.busy })
	timer := time.AfterFunc(g.patience, idle)
	return idle, func() {
		timer.Stop()
		idle()
		<-g.open
	}, true
}

// A largeReplySlot is one server's handle on the semaphore for large replies. Once acquired, it is held until they are judged.
type largeReplySlot struct {
	semaphore chan struct{}

	mu             sync.Mutex
	held, released bool
}

func (s *largeReplySlot) TryAcquire() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.held && !s.released { // a stream's reader may outlast the check
		select {
		case s.semaphore <- struct{}{}:
			s.held = true
		default:
		}
	}
	return s.held
}

func (s *largeReplySlot) Acquire(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.held {
		select {
		case s.semaphore <- struct{}{}:
			s.held = true
		case <-ctx.Done():
		}
	}
	return s.held
}

func (s *largeReplySlot) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held {
		<-s.semaphore
	}
	s.held, s.released = false, true
}
