package filewatch

import (
	"os"
	"path/filepath"
)

// A group is paths that are looked at together. Most of them do not exist, and one look at the
// nearest folder that does stands in for all of those below it.
type group struct {
	paths   []string
	files   map[string]Stamp // the paths that exist
	folders map[string]Stamp
}

// scan looks at every path.
func scan(paths []string) group {
	g := group{paths: paths, files: map[string]Stamp{}, folders: map[string]Stamp{}}
	visited := map[string]bool{}
	for _, path := range paths {
		if stamp, exists := lstat(path); exists {
			g.files[path] = stamp
			continue
		}
		for folder := filepath.Dir(path); !visited[folder]; folder = filepath.Dir(folder) {
			visited[folder] = true
			stamp, exists := lstat(folder)
			if !exists && folder != filepath.Dir(folder) { // a drive that is not there is waited for as well
				continue
			}
			if !stamp.Settled() {
				stamp = stamp.invalidated()
			}
			g.folders[folder] = stamp
			break
		}
	}
	return g
}

// lstat counts a link that leads nowhere as existing: its target can appear with no change to the link's folder.
func lstat(path string) (_ Stamp, exists bool) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return Stamp{}, false
	case info.Mode().IsRegular() || info.IsDir():
		return StampFrom(info), true
	}
	return StampOf(path), true
}

func allCurrent(stamps map[string]Stamp) bool {
	for path, known := range stamps {
		if StampOf(path) != known {
			return false
		}
	}
	return true
}

// changes gives the paths that differ from what is known, as they are now. They go on differing until the next scan is kept.
func (g *group) changes(fullScan bool) map[string]Stamp {
	changed := map[string]Stamp{}
	for path, known := range g.files {
		if current := StampOf(path); current != known {
			changed[path] = current
		}
	}
	if !fullScan && allCurrent(g.folders) {
		return changed
	}
	fresh := scan(g.paths)
	g.folders = fresh.folders
	for path, current := range fresh.files {
		if _, known := g.files[path]; !known {
			g.files[path] = Stamp{}
			if current != (Stamp{}) {
				changed[path] = current
			}
		}
	}
	return changed
}

// refresh accepts the files' present state as the known one.
func (g *group) refresh() {
	if len(g.changes(false)) > 0 {
		*g = scan(g.paths)
	}
}
