package installed

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Move is a path that led into a version which a version manager no longer has.
type Move struct {
	Gone      string // the folder's name, such as v20.11.0
	Installed string // the newest folder beside it
	Path      string // the same file in that folder; "" if it is not there either
}

// versionFolder matches v20.11.0, 3.12.1, cpython-3.12.1-linux-gnu, node@20 and Python311, but not user1.
var versionFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d\.\d|^v\d+$|@\d+$|^Python\d+$`) })

// FindMove gives the move that explains the first of the paths that needs explaining, or the zero value.
func FindMove(paths []string) Move {
	for _, path := range paths {
		if !filepath.IsAbs(path) || !isMissing(path) {
			continue
		}
		path = filepath.Clean(path)
		for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if move := moveFrom(folder, path[len(folder):]); move.Installed != "" {
				return move
			}
		}
	}
	return Move{}
}

func moveFrom(folder, rest string) Move {
	parent, gone := filepath.Split(folder)
	// mise also names a version by its first number alone.
	if !versionFolder().MatchString(gone) && filepath.Base(filepath.Dir(filepath.Dir(folder))) != "installs" {
		return Move{}
	}
	neighbours, _ := os.ReadDir(parent)
	var versions []string
	for _, neighbour := range neighbours {
		name := neighbour.Name()
		if name != gone && !neighbour.Type().IsRegular() && stem(name) == stem(gone) && len(ParseVersion(name)) > 0 {
			versions = append(versions, name)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return slices.Compare(ParseVersion(b), ParseVersion(a)) })
	for _, version := range versions {
		if path := filepath.Join(parent, version, rest); !isMissing(path) {
			return Move{Gone: gone, Installed: version, Path: path}
		}
	}
	if len(versions) == 0 || !isMissing(folder) {
		return Move{}
	}
	return Move{Gone: gone, Installed: versions[0]}
}

// stem is what comes before the version in a folder's name.
func stem(name string) string {
	if at := strings.IndexFunc(name, isDigit); at >= 0 {
		return name[:at]
	}
	return name
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
