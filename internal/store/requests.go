package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// A Request is what another mcptray asks of the monitor. It is a file in a folder that only the user can open, so
// nothing has to listen and no key passes between the two. The monitor takes it by removing it.
type Request struct {
	Kind RequestKind // the file's extension
	Name string      // its content: the server that it is about, or ""
}

// A RequestKind says what is asked for.
type RequestKind string

// The kinds of request.
const (
	OpenPage RequestKind = "open-page"
	Refresh  RequestKind = "refresh" // of the rows whose ids it has, one on a line, or of all
	Quit     RequestKind = "quit"
	// These four pass on a choice that was made on the page of a second watch.
	PauseChecks  RequestKind = "pause"
	ResumeChecks RequestKind = "resume"
	Mute         RequestKind = "mute"
	Unmute       RequestKind = "unmute"
	// Recheck follows a check that disagrees with the stored result. It alone waits for the next monitor if none runs.
	Recheck RequestKind = "recheck"
)

const (
	requestsFolder = "requests"
	// requestPatience is a few of the monitor's ticks. A request that is older has lost its sender.
	requestPatience = 6 * time.Second
)

// Equal requests share a file, so that they cannot pile up.
func (s *Store) requestPath(r Request) string {
	digest := sha256.Sum256([]byte(r.Name))
	return filepath.Join(s.dir, requestsFolder, fmt.Sprintf("%x.%s", digest[:8], r.Kind))
}

// Post leaves a request, and does not wait. It fails if no monitor has ever made the state folder.
func (s *Store) Post(r Request) error {
	if s.dir == "" {
		return fs.ErrNotExist
	}
	if err := os.Mkdir(s.Path(requestsFolder), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return atomic.WriteFile(s.requestPath(r), strings.NewReader(r.Name))
}

// ErrNotTaken means that no monitor has taken a request within a few seconds.
var ErrNotTaken = errors.New("the request was not taken")

// Ask posts a request, and waits for a monitor to take it. If none does, it withdraws it.
func (s *Store) Ask(ctx context.Context, r Request) error {
	if err := s.Post(r); err != nil {
		return err
	}
	path := s.requestPath(r)
	for deadline := time.Now().Add(requestPatience); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	if errors.Is(os.Remove(path), fs.ErrNotExist) {
		return nil
	}
	return ErrNotTaken
}

// TakeRequests gives the writer the waiting requests of the kinds that it serves, each once.
func (s *Store) TakeRequests(serves func(RequestKind) bool) (requests []Request) {
	if !s.CanWrite(requestsFolder) {
		return nil
	}
	files, _ := os.ReadDir(s.Path(requestsFolder))
	for _, file := range files {
		path := filepath.Join(s.dir, requestsFolder, file.Name())
		kind := RequestKind(strings.TrimPrefix(filepath.Ext(path), "."))
		info, err := file.Info()
		switch {
		case err != nil:
		case kind != Recheck && time.Since(info.ModTime()) > requestPatience:
			_ = os.Remove(path)
		case serves(kind):
			if name, err := os.ReadFile(path); err == nil && os.Remove(path) == nil {
				requests = append(requests, Request{kind, string(name)})
			}
		}
	}
	return requests
}
