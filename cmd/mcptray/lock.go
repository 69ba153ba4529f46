package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"mcptray/internal/app"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/output/lockfile"
)

// A lockFile is the --lock of one run of check.
type lockFile struct {
	path   string
	update bool

	before lockfile.Lock
	named  bool // only some servers are checked, so the file's other servers are left as they are
}

// read comes before the checks, so that a file that cannot be used starts no server.
func (f *lockFile) read(w *app.Workspace) (err error) {
	f.before, err = lockfile.Read(f.path)
	switch {
	case err == nil || f.update && errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, fs.ErrNotExist):
		err = i18n.NewError(i18n.LockMissing)
	}
	return f.failure(w, err)
}

func (f *lockFile) failure(w *app.Workspace, err error) error {
	return fmt.Errorf("--lock %s: %s", f.path, w.Language().Error(err))
}

// inUse leaves out the servers that no client loads, and those that the user has told mcptray to leave alone.
func inUse(snapshot *health.Snapshot) []health.Server {
	unused := func(s health.Server) bool { return s.State == health.Off || s.Reason.Cause.LeftOut() }
	return slices.DeleteFunc(slices.Clone(snapshot.Servers), unused)
}

func (f *lockFile) differences(snapshot *health.Snapshot) []health.Difference {
	lock := f.before
	if f.named {
		lock = lock.Only(snapshot.Servers)
	}
	return append([]health.Difference{}, lock.Differences(inUse(snapshot))...)
}

func (f *lockFile) printVerdict(out output.Terminal, differences []health.Difference) {
	if len(differences) == 0 {
		out.Line(out.Language.Say(i18n.LockMatches, "file", i18n.Path(f.path)))
		return
	}
	out.Line(out.Language.Say(i18n.LockDiffers, "file", i18n.Path(f.path)))
	out.Differences(differences)
	out.Line(out.Language.Say(i18n.LockAccept))
}

// write leaves the file alone after a failure, or the failed server would be recorded as removed.
func (f *lockFile) write(ctx context.Context, w *app.Workspace, out output.Terminal, snapshot *health.Snapshot, configs []string) error {
	rows := inUse(snapshot)
	failed := slices.ContainsFunc(rows, func(s health.Server) bool { return s.State.Failing() && s.ToolCount == nil })
	if failed || snapshot.Unreadable() || len(snapshot.Servers) == 0 {
		output.Complain(w.Say(i18n.LockKept, "file", i18n.Path(f.path)))
		if failed {
			return exitFailed
		}
		return exitUsage
	}
	content, err := f.before.With(rows, !f.named).Encode()
	if err == nil {
		err = replaceFile(ctx, f.path, content, configs)
	}
	if err == nil && f.before.Version == 0 { // a new file starts out private, and this one is for a repository
		err = os.Chmod(f.path, 0o644)
	}
	if err != nil {
		return f.failure(w, err)
	}
	out.Line(w.Say(i18n.LockWritten, "file", i18n.Path(f.path)))
	for _, row := range rows {
		if row.ToolCount == nil {
			output.Complain(w.Say(i18n.LockUnlisted, "name", row.Label))
		}
	}
	return nil
}
