package store

import (
	"context"
	"encoding/json"
	"os"
	"reflect"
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

// A Status is what the running monitor shows.
type Status struct {
	// Snapshot has the verdicts, the problems and the language, and no more.
	Snapshot *health.Snapshot
	// Settings is the path of the monitor's settings.
	Settings string
}

// storedStatus leaves out what changes with every check, so that a round with no news writes nothing.
type storedStatus struct {
	Settings string           `json:"settings"`
	Language string           `json:"language,omitempty"`
	Loaded   bool             `json:"loaded"`
	Rows     []statusRow      `json:"rows"`
	Problems []health.Problem `json:"problems,omitempty"`
}

type statusRow struct {
	ID      string                    `json:"id"`
	Name    string                    `json:"name"`
	Label   string                    `json:"label"`
	Uses    []statusUse               `json:"uses"`
	Verdict health.Verdict            `json:"verdict"`
	ByEntry map[string]health.Verdict `json:"byEntry,omitempty"`
	Affects []health.Client           `json:"affects,omitempty"`
	Tools   *int                      `json:"tools,omitempty"`
	Old     bool                      `json:"old,omitempty"`
}

type statusUse struct {
	ID     string        `json:"id"`
	Client health.Client `json:"client"`
	Source string        `json:"source"`
}

func condense(s *health.Snapshot, settings string) storedStatus {
	stored := storedStatus{Settings: settings, Language: s.Language, Loaded: s.Loaded, Problems: s.Problems}
	for _, server := range s.Servers {
		row := statusRow{
			ID: server.ID, Name: server.Name, Label: server.Label, Verdict: server.Verdict, ByEntry: server.ByEntry,
			Affects: server.Affects, Tools: server.ToolCount, Old: server.Old || !s.Loaded,
		}
		for _, use := range server.Uses {
			row.Uses = append(row.Uses, statusUse{use.ID, use.Client, use.Source})
		}
		stored.Rows = append(stored.Rows, row)
	}
	return stored
}

func (stored storedStatus) expand() Status {
	snapshot := &health.Snapshot{Language: stored.Language, Loaded: stored.Loaded, Problems: stored.Problems}
	snapshot.Servers = make([]health.Server, len(stored.Rows))
	for i, row := range stored.Rows {
		server := &snapshot.Servers[i]
		server.ID, server.Name, server.Label, server.Old = row.ID, row.Name, row.Label, row.Old
		server.Outcome = health.Outcome{Verdict: row.Verdict, ByEntry: row.ByEntry, Affects: row.Affects, ToolCount: row.Tools}
		for _, use := range row.Uses {
			server.Uses = append(server.Uses, health.Use{ID: use.ID, Client: use.Client, Source: use.Source})
		}
	}
	return Status{Snapshot: snapshot, Settings: stored.Settings}
}

// PublishStatus keeps the latest snapshot where Status finds it, until ctx ends. Only the writer publishes.
func (s *Store) PublishStatus(ctx context.Context, settings string, latest func() (*health.Snapshot, <-chan struct{})) {
	if !s.IsWriter() {
		return
	}
	path, lock := s.Path(statusFile), flock.New(s.Path(statusLock))
	defer func() { _ = lock.Close() }() // the file stays, or there might be no space for the next one
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	var written *storedStatus
	for ctx.Err() == nil {
		snapshot, outdated := latest()
		if current := condense(snapshot, settings); !reflect.DeepEqual(&current, written) {
			written = s.writeStatus(current)
		}
		if !lock.Locked() { // only now, or a reader would take the file of a killed monitor for ours
			_, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
		}
		select {
		case <-outdated:
		case <-ctx.Done():
		case <-beat.C:
			if now := time.Now(); os.Chtimes(path, now, now) != nil {
				written = nil
			}
		}
	}
}

// writeStatus gives nil if it has failed, and then leaves an empty file, so that no older verdict passes for fresh.
func (s *Store) writeStatus(current storedStatus) *storedStatus {
	data, err := json.Marshal(envelope[storedStatus]{Version: FormatVersion, Data: current})
	if err != nil || s.write(statusFile, data) != nil {
		_ = os.WriteFile(s.Path(statusFile), nil, 0o600)
		return nil
	}
	return &current
}

// Status gives what the monitor of another process shows, if one runs. It writes nothing.
func (s *Store) Status() (status Status, running bool) {
	if s.dir == "" {
		return Status{}, false
	}
	lock := flock.New(s.Path(statusLock), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	if free || err != nil {
		return Status{}, false
	}
	if info, err := os.Stat(s.Path(statusFile)); err != nil || time.Since(info.ModTime()) > silenceLimit {
		return Status{}, false
	}
	stored := load[*storedStatus](s, statusFile)
	if stored == nil { // the monitor runs, and cannot write
		stored = &storedStatus{Problems: []health.Problem{{File: s.Path(statusFile), Reason: health.Reason{Cause: health.CauseStoreFailed}}}}
	}
	return stored.expand(), true
}
