// Package store keeps mcptray's small state files, readable only by the user. A
// damaged file is set aside and one from a newer release is left alone; neither
// stops the monitor.
package store

import (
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

	"mcptray/internal/health"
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
	// OnProblems is called when Problems has changed. It must not block, nor be set once the store is shared.
	OnProblems func()

	dir     string
	parent  *Store     // of a store from ForAlerts
	ledgers sync.Mutex // destinations share one file

	mu       sync.Mutex
	lock     *flock.Flock
	verified map[string]bool // files read under the lock, and so known not to be newer or damaged
	frozen   map[string]bool // files that must not be overwritten
	problems map[string]health.Reason
}

// Open touches nothing on disk.
func Open(dir string) *Store {
	return &Store{
		OnProblems: func() {}, dir: dir, verified: map[string]bool{}, frozen: map[string]bool{}, problems: map[string]health.Reason{},
	}
}

const instanceLock = "instance.lock"

// ErrLocked means that another mcptray is the writer.
var ErrLocked = errors.New("mcptray is already running")

// Lock takes the instance lock, which the system releases however we end. It fails
// only with ErrLocked: a folder that cannot be written is a Problem.
func (s *Store) Lock() error {
	if s.dir == "" || s.IsWriter() {
		return nil
	}
	lock := flock.New(s.Path(instanceLock))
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
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lock = lock
	if _, failedBefore := s.problems[""]; failedBefore {
		delete(s.problems, "")
		s.OnProblems()
	}
	return nil
}

// IsNew reports that no monitor has ever run with this folder.
func (s *Store) IsNew() bool {
	_, err := os.Stat(s.Path(instanceLock))
	return errors.Is(err, fs.ErrNotExist)
}

// InUse reports whether another process holds the instance lock. A monitor that starts at that instant takes the caller for
// the writer, so Status is the way to learn whether one runs.
func (s *Store) InUse() bool { return s.isLocked(instanceLock) }

// isLocked writes nothing, which a sandbox may forbid.
func (s *Store) isLocked(name string) bool {
	lock := flock.New(s.Path(name), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Close releases the lock, and with it the right to write.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock != nil {
		_ = s.lock.Close()
		s.lock = nil
		clear(s.verified)
	}
}

// IsWriter reports whether this process holds the lock.
func (s *Store) IsWriter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lock != nil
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
func (s *Store) Problems() (problems []health.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.problems)) {
		problems = append(problems, health.Problem{File: s.Path(name), Reason: s.problems[name]})
	}
	return problems
}

func (s *Store) note(name string, reason health.Reason, freeze bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.problems[name] != reason {
		s.problems[name] = reason
		s.OnProblems()
	}
	s.frozen[name] = s.frozen[name] || freeze
}

func failure(err error) health.Reason {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return health.Reason{Cause: health.CauseStoreFailed, Quote: err.Error()}
}

// Fail reports that a file cannot be used, and keeps it from being overwritten.
func (s *Store) Fail(name string, err error) { s.note(name, failure(err), true) }

// LeaveNewer reports that a later release wrote a file, and keeps it from being overwritten.
func (s *Store) LeaveNewer(name string) {
	s.note(name, health.Reason{Cause: health.CauseStoreNewer}, true)
}

// SetAside renames a damaged file, so that a fresh one can take its place.
func (s *Store) SetAside(name string) {
	if !s.CanWrite(name) {
		s.note(name, failure(errors.New("damaged")), false)
		return
	}
	var aside string
	for at := time.Now(); ; at = at.Add(time.Second) { // a rename would replace an earlier one
		aside = name + ".damaged-" + at.Format("20060102-150405")
		if _, err := os.Lstat(s.Path(aside)); err != nil {
			break
		}
	}
	if err := os.Rename(s.Path(name), s.Path(aside)); err != nil {
		s.Fail(name, err)
		return
	}
	s.note(name, health.CauseStoreCorrupt.With(aside), false)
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
	s.markRead(name)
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

// markRead notes that a file is being read, and reports whether the writer had read it before.
func (s *Store) markRead(name string) (already bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	already, s.verified[name] = s.verified[name], s.lock != nil
	return already
}

// save replaces a file in one step, so that a crash leaves the old one or the new.
func save[T any](s *Store, name string, content T) (saved bool) {
	if s.CanWrite(name) && !s.markRead(name) {
		load[T](s, name)
	}
	if !s.CanWrite(name) {
		return false
	}
	data, err := json.Marshal(envelope[T]{Version: FormatVersion, Data: content})
	if err == nil {
		err = s.write(name, data)
	}
	s.Wrote(name, err)
	return err == nil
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
	if s.problems[name].Cause == health.CauseStoreFailed {
		delete(s.problems, name)
		s.OnProblems()
	}
}
