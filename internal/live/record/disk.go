package record

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/spec"
)

// A version tells one content of a file or folder from another. The zero value is for one that is not there.
type version struct{ size, modified int64 }

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	return version{info.Size(), info.ModTime().UnixNano()}
}

// tick is the step of a file's time on the usual file systems, within which a second change would go unnoticed.
const tick = 20 * time.Millisecond

// settledVersionOf gives a version that no file has while it is too young to be trusted.
func settledVersionOf(path string) version {
	v := versionOf(path)
	if time.Since(time.Unix(0, v.modified)).Abs() < tick {
		v.size = -1
	}
	return v
}

// consulted has the files and folders that a search looked at, so that it is repeated only when it could end otherwise.
type consulted map[string]version

// changed is also true before the first search.
func (c consulted) changed() bool {
	for path, v := range c {
		if versionOf(path) != v {
			return true
		}
	}
	return c == nil
}

func (c consulted) note(path string) {
	if _, noted := c[path]; !noted {
		c[path] = settledVersionOf(path)
	}
}

// lend gives a scope whose looks are noted in c.
func (c consulted) lend(scope spec.LogScope) spec.LogScope {
	scope.Glob, scope.Read = c.glob, c.read
	scope.Written = func(place spec.Place) []string {
		return slices.DeleteFunc(c.glob(place), func(path string) bool {
			c.note(path)
			return c[path].modified < scope.Started.UnixNano()
		})
	}
	return scope
}

func (c consulted) glob(place spec.Place) []string {
	if !filepath.IsAbs(place.Folder) {
		return nil
	}
	paths, _ := fs.Glob(notingFS{os.DirFS(place.Folder), place.Folder, c}, place.Pattern) // a bad pattern matches nothing
	for i, path := range paths {
		paths[i] = filepath.Join(place.Folder, path)
	}
	return paths
}

type notingFS struct {
	fs.FS
	root      string
	consulted consulted
}

func (n notingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	n.consulted.note(filepath.Join(n.root, name))
	return fs.ReadDir(n.FS, name)
}

func (n notingFS) Stat(name string) (fs.FileInfo, error) {
	n.consulted.note(filepath.Join(n.root, name))
	return fs.Stat(n.FS, name)
}

func (c consulted) read(path string) ([]byte, error) {
	const end = 64 << 10
	c.note(path)
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.MultiReader(io.NewSectionReader(file, 0, end), io.NewSectionReader(file, max(end, size-end), end)))
}

// openRegular refuses a pipe or a device, whose opening may never end.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fs.ErrInvalid
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

// sessions has the open sessions of a client that outlives them, with the time at which each began.
type sessions struct {
	consulted consulted
	began     map[string]time.Time // nil if the client does not tell
}

func (s *sessions) update(place spec.Place) {
	if !s.consulted.changed() {
		return
	}
	s.consulted, s.began = consulted{}, nil
	paths := s.consulted.glob(place)
	if s.consulted[place.Folder] == (version{}) {
		return
	}
	s.began = map[string]time.Time{}
	for _, path := range paths {
		s.began[strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))] = time.Unix(0, versionOf(path).modified)
	}
}

// sessionLead is how long before the first sign of a session its servers may start.
const sessionLead = 10 * time.Second

// goesOn reports whether a line's session is still open. A line that names none is of one that had just begun.
func (s *sessions) goesOn(session string, at time.Time) bool {
	for name, began := range s.began {
		justBegun := began.After(at.Add(-startUp)) && began.Before(at.Add(sessionLead))
		if name == session || session == "" && justBegun {
			return true
		}
	}
	return s.began == nil
}
