package monitor

import (
	"os"
	"time"
)

// A stamp changes when its file does. The zero value is a missing file.
type stamp struct {
	modified int64
	size     int64
	mode     os.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{modified: info.ModTime().UnixNano(), size: info.Size(), mode: info.Mode()}
}

// stamps are by path. A set is never changed once made, so goroutines can share it.
type stamps map[string]stamp

func (s stamps) changed() bool {
	for path, known := range s {
		if stampOf(path) != known {
			return true
		}
	}
	return false
}

func (s stamps) restamp() stamps {
	fresh := make(stamps, len(s))
	for path := range s {
		fresh[path] = stampOf(path)
	}
	return fresh
}

// extend gives the stamps for paths, keeping the known ones. A new path that was written
// about when the reading began gets a stamp that matches nothing, to be read once more.
func (s stamps) extend(paths []string, readingBegan time.Time) stamps {
	const clockSlack = 50 * time.Millisecond
	extended := make(stamps, len(paths))
	for _, path := range paths {
		known, ok := s[path]
		if !ok {
			if known = stampOf(path); known.modified > readingBegan.Add(-clockSlack).UnixNano() {
				known.size = -1
			}
		}
		extended[path] = known
	}
	return extended
}
