package check

import (
	"bytes"
	"context"
	"io"
	"sync"

	"mcptray/internal/health"
)

// ordinaryBytes is more than almost any server sends in a check.
const ordinaryBytes = 1 << 20

// A LargeReplySlot lets one check at a time buffer more than ordinaryBytes.
type LargeReplySlot interface {
	// TryAcquire reports whether the check holds the slot, taking it if it is free.
	TryAcquire() bool
	// Acquire waits for it, and reports false if ctx ends first.
	Acquire(ctx context.Context) bool
}

var (
	errTooLarge = health.CauseTooLarge.With(MaxReplyBytes >> 20)
	// errSlotTaken ends the check: waiting with half a reply read would use up the server's timeouts and ours.
	errSlotTaken = health.Reason{Cause: health.CauseShortage, Quote: "large reply"}
)

// SlotTaken reports that the check stopped because another held the LargeReplySlot. It should be run again.
func (r Result) SlotTaken() bool {
	return r.Failure.Cause == errSlotTaken.Cause && r.Failure.Quote == errSlotTaken.Quote
}

// A meteredReader counts a server's bytes against the limits for one check.
type meteredReader struct {
	source io.Reader
	total  *int
	slot   LargeReplySlot
}

func (r meteredReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	*r.total += n
	switch {
	case *r.total > MaxReplyBytes:
		return 0, errTooLarge
	case *r.total > ordinaryBytes && r.slot != nil && !r.slot.TryAcquire():
		return 0, errSlotTaken
	}
	return n, err
}

// tailBytes is far more than is ever shown, so that secrets can be masked before the
// text is cut to size.
const tailBytes = 64 << 10

// A tail keeps the end of a stream.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*tailBytes {
		start := len(t.data) - tailBytes
		// Start at a word, since half a secret would escape the mask, and at an even byte, for UTF-16.
		start += bytes.IndexAny(t.data[start:], " \n") + 1
		t.data = append(t.data[:0], t.data[start-start%2:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}
