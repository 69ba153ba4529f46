package store

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/gofrs/flock"

	"mcptray/internal/health"
)

// The monitor holds statusLock for as long as statusFile is its own. Readers try that lock, never the instance lock,
// for which a monitor that is just starting would take them for another.
const (
	statusFile = "status.json"
	statusLock = "status.lock"
)

// A monitor that holds the lock but has not touched the file for silenceLimit is stopped or hung.
const (
	heartbeat    = 20 * time.Second
	silenceLimit = 3 * heartbeat
)

// writeGap spaces out the writes during a round.
const writeGap = 200 * time.Millisecond

// UnknownVersion is the Version of a monitor that cannot write its status.
const UnknownVersion = "?"

// A Status is what the running monitor shows.
type Status struct {
	// Snapshot lacks the lists of tools, and what changes while nothing happens, such as a round's progress.
	Snapshot *health.Snapshot `json:"-"`
	// Settings is the path of the monitor's settings.
	Settings string `json:"settings"`
	// Version is the monitor's. The first release gave none: it stored only verdicts, and takes no requests.
	Version string    `json:"monitorVersion,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

type storedStatus struct {
	Status
	health.Snapshot             // without its Servers
	Rows            []statusRow `json:"rows"`
}

// A statusRow is a health.Server with the fields that a stored result leaves out.
type statusRow struct {
	health.Identity
	health.Outcome
	Verdict  health.Verdict      `json:"verdict"`
	Since    time.Time           `json:"since,omitzero"`
	Live     []health.Connection `json:"live,omitempty"`
	Excerpt  []string            `json:"stderr,omitempty"`
	Old      bool                `json:"old,omitempty"`
	Checking bool                `json:"checking,omitempty"`
}

func condense(status Status, s *health.Snapshot) storedStatus {
	stored := storedStatus{Status: status, Snapshot: *s}
	stored.Servers, stored.Done, stored.Total = nil, 0, 0
	for _, server := range s.Servers {
		row := statusRow{
			Identity: server.Identity, Outcome: server.Outcome, Verdict: server.Verdict, Since: server.Since, Live: server.Live,
			Old: server.Old || !s.Loaded, Checking: server.Checking, Excerpt: server.Excerpt,
		}
		row.Outcome.Verdict = health.Verdict{}
		stored.Rows = append(stored.Rows, row)
	}
	return stored
}

func (stored *storedStatus) expand() Status {
	for _, row := range stored.Rows {
		row.Outcome.Verdict, row.Outcome.Excerpt = row.Verdict, row.Excerpt
		stored.Servers = append(stored.Servers, health.Server{
			Identity: row.Identity, Outcome: row.Outcome, Since: row.Since, Live: row.Live,
			Old: row.Old, Checking: row.Checking,
		})
	}
	stored.Status.Snapshot = &stored.Snapshot
	return stored.Status
}

// PublishStatus keeps the latest snapshot where Status finds it, until ctx ends. Only the writer publishes.
func (s *Store) PublishStatus(ctx context.Context, status Status, latest func() (*health.Snapshot, <-chan struct{})) {
	if !s.IsWriter() {
		return
	}
	path, lock := s.Path(statusFile), flock.New(s.Path(statusLock))
	// The file stays, or there might be no space for the next one. The servers' stderr does not.
	defer s.writeStatus(storedStatus{Status: status}, nil)
	defer func() { _ = lock.Close() }()
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	var written []byte
	for ctx.Err() == nil {
		snapshot, outdated := latest()
		written = s.writeStatus(condense(status, snapshot), written)
		if !lock.Locked() { // only now, or a reader would take the file of a killed monitor for ours
			_, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
		}
		select {
		case <-outdated:
			time.Sleep(writeGap)
		case <-ctx.Done():
		case <-beat.C:
			if now := time.Now(); os.Chtimes(path, now, now) != nil {
				written = nil
			}
		}
	}
}

// writeStatus gives what the file now has. A failure leaves it empty, so that no older verdict passes for fresh.
func (s *Store) writeStatus(current storedStatus, written []byte) []byte {
	data, err := json.Marshal(envelope[storedStatus]{Version: FormatVersion, Data: current})
	if err != nil || !bytes.Equal(data, written) && s.write(statusFile, data) != nil {
		_ = os.WriteFile(s.Path(statusFile), nil, 0o600)
		return nil
	}
	return data
}

// StatusPath is for a reader that wants to know when to ask again.
func (s *Store) StatusPath() string { return s.Path(statusFile) }

// Status gives what the monitor of another process shows, if one runs. It writes nothing.
func (s *Store) Status() (status Status, running bool) {
	if s.dir == "" || !s.isLocked(statusLock) {
		return Status{}, false
	}
	if info, err := os.Stat(s.Path(statusFile)); err != nil || time.Since(info.ModTime()) > silenceLimit {
		return Status{}, false
	}
	stored := load[*storedStatus](s, statusFile)
	if stored == nil { // the monitor runs, and cannot write
		stored = &storedStatus{Status: Status{Version: UnknownVersion}}
		stored.Problems = []health.Problem{{File: s.Path(statusFile), Reason: health.Reason{Cause: health.CauseStoreFailed}}}
	}
	return stored.expand(), true
}
