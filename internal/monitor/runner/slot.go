package runner

import (
	"context"
	"sync"
)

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
