//go:build !linux

package process

import (
	"context"
	"encoding/binary"
)

// activityStamp changes whenever a process starts or ends. On Windows the bare pids cost far less than a listing with parents.
func activityStamp() string {
	var stamp []byte
	for _, pid := range All() {
		stamp = binary.LittleEndian.AppendUint32(stamp, uint32(pid))
	}
	return string(stamp)
}

// Input is "": only Linux shows what a process reads from.
func (PID) Input() Input { return "" }

// interruptOn calls interrupt if ctx ends. Once release has returned, it is neither running nor due.
func interruptOn(ctx context.Context, interrupt func()) (release func()) {
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		interrupt()
		close(done)
	})
	return func() {
		if !stop() {
			<-done
		}
	}
}
