package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/store"
	"mcptray/internal/sys/build"
)

// ErrNoMonitor means that neither the tray nor watch runs.
var ErrNoMonitor = i18n.NewError(i18n.TerminalStartMonitor)

// Running is the tray or watch of another process. Its Snapshot is nil if neither runs.
type Running struct {
	store.Status
	store *store.Store
}

// FindRunning reads no config, and writes nothing.
func FindRunning() Running {
	state := store.Open(store.DefaultDir())
	status, _ := state.Status()
	return Running{status, state}
}

// otherMonitor finds none for the demo, or if this process is the monitor.
func (w *Workspace) otherMonitor() Running {
	if w.options.Demo || w.store.IsWriter() {
		return Running{}
	}
	return FindRunning()
}

// otherVersion tells how to put this program in the place of a monitor of another version; "" if none such runs.
func (r Running) otherVersion(l i18n.Language) string {
	switch {
	case r.Snapshot == nil, r.Version == build.Version(), r.Version == store.UnknownVersion:
		return ""
	case r.Version == "":
		return l.Say(i18n.DesktopFirstVersion, "this", build.Version())
	}
	return l.Say(i18n.DesktopOtherVersion, "running", r.Version, "this", build.Version())
}

// Current fails unless a monitor runs that takes requests and stores whole rows.
func (r Running) Current() error {
	switch {
	case r.Snapshot == nil:
		return ErrNoMonitor
	case r.Version == "":
		return i18n.NewError(i18n.TerminalOldMonitor)
	}
	return nil
}

func (r Running) ask(ctx context.Context, kind store.RequestKind, name string) error {
	if err := r.Current(); err != nil {
		return err
	}
	err := r.store.Ask(ctx, store.Request{Kind: kind, Name: name})
	switch {
	case errors.Is(err, store.ErrNotTaken):
		return i18n.NewError(i18n.TerminalNotResponding)
	case err != nil:
		return i18n.NewError(i18n.TerminalCannotAsk, "why", err.Error())
	}
	return nil
}

// Named gives the rows that the names mean.
func (r Running) Named(names []string) (rows []health.Server, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(r.Snapshot.Servers, func(row health.Server) bool { return row.Matches(name) }) {
			return nil, i18n.NewError(i18n.TerminalUnknownName, "name", i18n.Path(name))
		}
	}
	unnamed := func(row health.Server) bool { return !slices.ContainsFunc(names, row.Matches) }
	return slices.DeleteFunc(slices.Clone(r.Snapshot.Servers), unnamed), nil
}

// Refresh has the monitor check the servers that are named, or all. With wait, it returns once their results can be read.
func (r Running) Refresh(ctx context.Context, names []string, wait bool) error {
	// A monitor that has only just started does not know the names yet.
	err := poll(ctx, func() bool {
		r = FindRunning()
		return r.Current() != nil || r.Snapshot.Loaded || r.Version == store.UnknownVersion
	})
	if err = cmp.Or(err, r.Current()); err != nil {
		return err
	}
	rows, err := r.Named(names)
	if err != nil {
		return err
	}
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	asked := time.Now()
	if err := r.ask(ctx, store.Refresh, strings.Join(ids, "\n")); err != nil || !wait {
		return err
	}
	// A check that is asked for begins within this time, or never: its server is turned off, say.
	begun := time.Now().Add(3 * time.Second)
	awaited := func(row health.Server) bool {
		named := slices.Contains(ids, row.ID)
		return row.Checking && (named || ids == nil) || named && row.At.Before(asked) && time.Now().Before(begun)
	}
	err = poll(ctx, func() bool {
		r = FindRunning()
		s := r.Snapshot
		if s == nil || r.Version == store.UnknownVersion { // no result will come
			return true
		}
		return !slices.ContainsFunc(s.Servers, awaited) && (ids != nil || s.RoundEnded.After(asked) && !s.Refreshing)
	})
	return errors.Join(err, r.Current())
}

// Quit returns once the monitor has stored everything, so that another can start at once.
func (r Running) Quit(ctx context.Context) error {
	if err := r.ask(ctx, store.Quit, ""); err != nil {
		return err
	}
	return poll(ctx, func() bool { // a service manager may have started the next one already
		return !r.store.InUse() || FindRunning().Started.After(r.Started)
	})
}

func poll(ctx context.Context, done func() bool) error {
	for ctx.Err() == nil && !done() {
		time.Sleep(50 * time.Millisecond)
	}
	return ctx.Err()
}

// serveRequests is the other end of Running.
func (s *service) serveRequests() {
	s.Serve(store.Quit, func(string) { s.quit() })
	s.Serve(store.PauseChecks, func(id string) { s.SetAutomatic(id, false) })
	s.Serve(store.ResumeChecks, func(id string) { s.SetAutomatic(id, true) })
	s.Serve(store.Mute, func(id string) { s.SetMuted(id, true) })
	s.Serve(store.Unmute, func(id string) { s.SetMuted(id, false) })
	s.Serve(store.Refresh, func(ids string) {
		if ids == "" {
			s.Refresh()
		}
		for id := range strings.SplitSeq(ids, "\n") {
			s.CheckNow(id)
		}
	})
}
