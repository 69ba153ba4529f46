// Package filewatch notices changes to files by looking at them in turn. Unlike the systems' events, that works
// alike for files saved by rename, created later, behind a link or on a network drive.
package filewatch

import (
	"io/fs"
	"os"
	"time"
)

// timeResolution is the coarsest step of file times (FAT's).
const timeResolution = 2 * time.Second

// A Stamp changes when its file does, or another takes its place. The zero value is a missing file.
type Stamp struct {
	modified, size int64
	mode           fs.FileMode
	identity       uint64
}

// StampOf looks at the file that a path leads to.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return StampFrom(info)
}

// StampFrom is for a caller that has looked already.
func StampFrom(info fs.FileInfo) Stamp {
	return Stamp{modified: info.ModTime().UnixNano(), size: info.Size(), mode: info.Mode(), identity: identity(info)}
}

// Settled is false for a file so new that it can change again without a new time.
func (s Stamp) Settled() bool { return time.Since(time.Unix(0, s.modified)).Abs() > timeResolution }

// invalidated gives a stamp that matches no file, so that the next poll sees a change.
func (s Stamp) invalidated() Stamp {
	s.size = -1
	return s
}
