package desktop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

// A Door is how a second launch reaches the running tray: the path of a file in a folder that only the user can write.
// The file is empty, so no key passes between the two, and nothing has to listen on a port.
type Door string

const doorPoll = time.Second

// Answer calls open for each knock, until ctx ends.
func (d Door) Answer(ctx context.Context, open func()) {
	_ = os.Remove(string(d)) // left by a launch that was killed while it waited
	ticker := time.NewTicker(doorPoll)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if os.Remove(string(d)) == nil {
				go open()
			}
		case <-ctx.Done():
			return
		}
	}
}

// Knock reports whether a running tray has answered within a few seconds.
func (d Door) Knock(ctx context.Context) bool {
	if os.WriteFile(string(d), nil, 0o600) != nil {
		return false
	}
	for deadline := time.Now().Add(4 * doorPoll); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(doorPoll / 20) {
		if _, err := os.Lstat(string(d)); errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return errors.Is(os.Remove(string(d)), fs.ErrNotExist)
}
