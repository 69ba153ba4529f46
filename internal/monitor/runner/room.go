package runner

import (
	"context"
	"sync"
)

// A visit is one server's turn in the room for large replies, which has a single place. It lasts until they are judged.
type visit struct {
	room chan struct{}

	mu           sync.Mutex
	inside, over bool
}

func (v *visit) TryEnter() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.inside && !v.over { // a stream's reader may outlast the check
		select {
		case v.room <- struct{}{}:
			v.inside = true
		default:
		}
	}
	return v.inside
}

func (v *visit) Enter(ctx context.Context) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.inside {
		select {
		case v.room <- struct{}{}:
			v.inside = true
		case <-ctx.Done():
		}
	}
	return v.inside
}

func (v *visit) leave() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.inside {
		<-v.room
	}
	v.inside, v.over = false, true
}
