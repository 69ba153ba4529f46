// Package queue hands values from a goroutine that must never wait to one that may be busy.
package queue

import "sync"

// A Queue keeps values in order until they are taken.
type Queue[T any] struct {
	mu     sync.Mutex
	values []T
	ready  chan struct{}
}

// New gives an empty queue.
func New[T any]() *Queue[T] { return &Queue[T]{ready: make(chan struct{}, 1)} }

// Put adds a value.
func (q *Queue[T]) Put(value T) {
	q.mu.Lock()
	q.values = append(q.values, value)
	q.mu.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// Ready receives once values have been put.
func (q *Queue[T]) Ready() <-chan struct{} { return q.ready }

// Take empties the queue.
func (q *Queue[T]) Take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	values := q.values
	q.values = nil
	return values
}
