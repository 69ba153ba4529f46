// Package store keeps mcptray's small state files, readable only by the user. A
// damaged file is set aside and one from a newer release is left alone; neither
// stops the monitor.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"mcptray/internal/check"
	"mcptray/internal/clients/entry"
	"mcptray/internal/status"
)

// FormatVersion is written in every stored file.
const FormatVersion = 1

// DefaultDir is the state folder; "" if the user has no home.
func DefaultDir() string {
	base, err := os.UserConfigDir()
	switch runtime.GOOS {
	case "darwin":
	case "windows":
		base, err = os.UserCacheDir() // %LOCALAPPDATA%: history should not roam
	default:
		if base, err = os.Getenv("XDG_STATE_HOME"), nil; !filepath.IsAbs(base) {
			base, err = os.UserHomeDir()
			base = filepath.Join(base, ".local", "state")
		}
	}
	if err != nil {
		return ""
	}
	return filepath.Join(base, "mcptray")
}

// A Store is the state folder. It only reads until Lock makes it the one writer.
// With no folder it keeps nothing.
type Store struct {
	dir  string
	lock *flock.Flock

	mu       sync.Mutex
	frozen   map[string]bool // files that must not be overwritten
	problems map[string]check.Reason
}

// Open touches nothing on disk.
func Open(dir string) *Store {
	return &Store{dir: dir, frozen: map[string]bool{}, problems: map[string]check.Reason{}}
}

// ErrLocked means that another mcptray is the writer.
var ErrLocked = errors.New("mcptray is already running")

// Lock takes the instance lock, which the system releases however we end. It fails
// only with ErrLocked: a folder that cannot be written is a Problem.
func (s *Store) Lock() error {
	if s.dir == "" {
		return nil
	}
	lock := flock.New(s.Path("instance.lock"))
	err := os.MkdirAll(s.dir, 0o700)
	if err == nil {
		var locked bool
		if locked, err = lock.TryLock(); err == nil && !locked {
			return ErrLocked
		}
	}
	if err != nil {
		s.Fail("", err)
		return nil
	}
	s.lock = lock
	return nil
}

// Close releases the lock.
func (s *Store) Close() {
	if s.lock != nil {
		_ = s.lock.Close()
	}
}

// Path is where a file of the store lies.
func (s *Store) Path(name string) string { return filepath.Join(s.dir, name) }

// CanWrite reports whether this process may write a file.
func (s *Store) CanWrite(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lock != nil && !s.frozen[name]
}

// Problems lists what has gone wrong with the store's files.
func (s *Store) Problems() (problems []entry.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.problems)) {
		problems = append(problems, entry.Problem{File: s.Path(name), Reason: s.problems[name]})
	}
	return problems
}

func (s *Store) note(name string, reason check.Reason, freeze bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.problems[name] = reason
	s.frozen[name] = s.frozen[name] || freeze
}

func failure(err error) check.Reason {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return check.Reason{Cause: status.CauseStoreFailed, Text: err.Error()}
}

// Fail reports that a file cannot be used, and keeps it from being overwritten.
func (s *Store) Fail(name string, err error) { s.note(name, failure(err), true) }

// LeaveNewer reports that a later release wrote a file, and keeps it from being overwritten.
func (s *Store) LeaveNewer(name string) {
	s.note(name, check.Reason{Cause: status.CauseStoreNewer}, true)
}

// SetAside renames a damaged file, so that a fresh one can take its place.
func (s *Store) SetAside(name string) {
	if !s.CanWrite(name) {
		s.Fail(name, errors.New("damaged"))
		return
	}
	aside := name + ".damaged-" + time.Now().Format("20060102-150405.000")
	if err := os.Rename(s.Path(name), s.Path(aside)); err != nil {
		s.Fail(name, err)
		return
	}
	s.note(name, check.Reason{Cause: status.CauseStoreCorrupt, Subject: aside}, false)
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// load gives a file's content, or the zero value if it has none to give.
func load[T any](s *Store, name string) (nothing T) {
	if s.dir == "" {
		return nothing
	}
	data, err := os.ReadFile(s.Path(name))
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.Fail(name, err)
		}
		return nothing
	}
	var file envelope[T]
	err = json.Unmarshal(data, &file) // fills in what it can, the version included
	switch {
	case file.Version > FormatVersion:
		s.LeaveNewer(name)
		return nothing
	case err != nil || file.Version < 1:
		s.SetAside(name)
		return nothing
	}
	return file.Data
}

// save replaces a file in one step, so that a crash leaves the old one or the new.
func save[T any](s *Store, name string, content T) {
	if !s.CanWrite(name) {
		return
	}
	data, err := json.Marshal(envelope[T]{Version: FormatVersion, Data: content})
	if err == nil {
		err = atomic.WriteFile(s.Path(name), bytes.NewReader(data))
	}
	s.Wrote(name, err)
}

// Wrote reports how a write went. A failure, such as a full disk, shows until a
// later write succeeds.
func (s *Store) Wrote(name string, err error) {
	if err != nil {
		s.note(name, failure(err), false)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.problems[name].Cause == status.CauseStoreFailed {
		delete(s.problems, name)
	}
}
