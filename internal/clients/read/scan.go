package read

import (
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"mcptray/internal/clients/document"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// releaseAfter is how many bytes a scan may read before it is worth handing the
// memory back at once, rather than whenever an idle process next collects.
const releaseAfter = 2 << 20

// A Scan is one pass over a machine's configs.
type Scan struct {
	Machine

	cache     *Cache
	records   map[cacheKey]*record
	bytesRead int

	entries      []spec.Entry
	refusals     []Refusal
	strays       []stray
	problems     orderedSet[health.Problem]
	commentedOut orderedSet[health.CommentedOut]
	read         orderedSet[string]
	searched     []health.Searched
	consulted    pathsSeen
}

// Begin starts a scan, which Finish must end before the next.
func (c *Cache) Begin(m Machine) *Scan {
	if c.records == nil {
		c.seed = maphash.MakeSeed()
	}
	return &Scan{Machine: m, cache: c, records: map[cacheKey]*record{}}
}

// Finish returns the inventory, and lets the cache forget the files that went unused.
func (s *Scan) Finish() spec.Inventory {
	s.cache.records = s.records
	s.enforceLimit()
	s.applyRefusals()
	s.reportStrays()
	s.makeIDsUnique()
	if s.bytesRead > releaseAfter {
		debug.FreeOSMemory()
	}
	return spec.Inventory{
		Entries: s.entries, CommentedOut: s.commentedOut.items, Problems: s.problems.items,
		Read: s.read.items, Searched: s.searched, Consulted: s.consulted.paths, ByProject: s.consulted.byProject(),
	}
}

// A File is the outcome of reading a path. If it is broken now but was good before,
// it has both Err and the earlier Document.
type File struct {
	document.Document
	Path   string
	Exists bool
	Err    *document.Error
}

// Open reads a file and reports nothing.
func (s *Scan) Open(path string, format *Format) File {
	info, err := s.stat(path)
	if isMissing(err) {
		return File{Path: path}
	}
	key := cacheKey{path, format}
	current := s.records[key]
	if current == nil {
		if current = s.cache.records[key]; current == nil {
			current = new(record)
		}
		s.records[key] = current
		if err != nil {
			*current = record{good: current.good, err: unreadable(err)}
		} else {
			s.bytesRead += current.refresh(key, info, s.cache.seed)
		}
	}
	file := File{Path: path, Exists: true, Err: current.err}
	if current.good != nil {
		file.Document = *current.good
	}
	return file
}

// OpenConfig reads a file that holds servers. The project is "" for the user's own file.
func (s *Scan) OpenConfig(path string, format *Format, project string) File {
	file := s.Open(path, format)
	if file.Exists {
		s.read.add(path)
	}
	if file.Err != nil {
		s.Report(health.Problem{File: path, Line: file.Err.Line, Reason: file.Err.Reason, Project: project, Unreadable: true})
	}
	return file
}

// OpenSupport reads a file that only bears on servers defined elsewhere.
func (s *Scan) OpenSupport(path string, format *Format, project string) File {
	file := s.Open(path, format)
	if file.Err != nil {
		s.Report(health.Problem{File: path, Line: file.Err.Line, Reason: file.Err.Reason, Project: project})
	}
	return file
}

// stat also consults the target of a link, since an edit touches only that.
func (s *Scan) stat(path string) (fs.FileInfo, error) {
	s.consulted.add(path)
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() || info.IsDir() {
		return info, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		s.consulted.add(target)
	}
	return os.Stat(path)
}

// Exists reports whether anything is at path.
func (s *Scan) Exists(path string) bool {
	_, err := s.stat(path)
	return err == nil
}

// List gives the sorted names in a folder, or none if it cannot be read.
func (s *Scan) List(folder string) []string {
	if info, err := s.stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	found, _ := os.ReadDir(folder)
	names := make([]string, len(found))
	for i, item := range found {
		names[i] = item.Name()
	}
	return names
}

// IsFolder reports whether path is a folder. Only a missing one counts as consulted,
// because what changes inside a project is mostly no concern of a config reader.
func (s *Scan) IsFolder(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		s.consulted.add(path)
	}
	return err == nil && info.IsDir()
}

// Searched notes a place to name when no server is found.
func (s *Scan) Searched(client health.Client, path string) {
	if !slices.ContainsFunc(s.searched, func(place health.Searched) bool { return place.File == path }) {
		s.searched = append(s.searched, health.Searched{Client: client, File: path})
	}
}

// Report notes a problem, once however many profiles or clients meet it.
func (s *Scan) Report(problem health.Problem) { s.problems.add(problem) }

// CommentedOut notes a DSH row that is only a comment.
func (s *Scan) CommentedOut(id, file string) {
	s.commentedOut.add(health.CommentedOut{ID: id, File: file})
}

// An orderedSet keeps the first of equal items, in order.
type orderedSet[T comparable] struct {
	items []T
	seen  map[T]bool
}

func (o *orderedSet[T]) add(item T) {
	if o.seen == nil {
		o.seen = map[T]bool{}
	}
	if !o.seen[item] {
		o.seen[item] = true
		o.items = append(o.items, item)
	}
}

// A pathsSeen records which paths a scan has looked at, and for whom.
type pathsSeen struct {
	paths   []string
	owners  map[string]string // by path: the project that alone needs it, or ""
	project string
}

func (c *pathsSeen) add(path string) {
	if c.owners == nil {
		c.owners = map[string]string{}
	}
	switch owner, seen := c.owners[path]; {
	case !seen:
		c.owners[path], c.paths = c.project, append(c.paths, path)
	case owner != c.project:
		c.owners[path] = ""
	}
}

func (c *pathsSeen) byProject() map[string][]string {
	groups := map[string][]string{}
	for _, path := range c.paths {
		if owner := c.owners[path]; owner != "" {
			groups[owner] = append(groups[owner], path)
		}
	}
	return groups
}

// ForProject runs read, and counts the paths that only it looks at as the project's.
func (s *Scan) ForProject(folder string, read func()) {
	outer := s.consulted.project
	s.consulted.project = folder
	read()
	s.consulted.project = outer
}

// CanEnter reports a project's folder that is closed to us once, in place of every file that it might hold.
func (s *Scan) CanEnter(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	if err == nil || isMissing(err) {
		return true
	}
	s.consulted.add(folder)
	s.Report(health.Problem{File: folder, Project: folder, Unreadable: true, Reason: unreadable(err).Reason})
	return false
}
