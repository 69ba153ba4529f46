package app

import (
	"context"
	"errors"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/live"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/autostart"
	"mcptray/internal/sys/desktop"
)

// actions serve the menu and the page alike: the monitor's own, and those that reach the desktop.
type actions struct {
	*service
	signingIn atomic.Pointer[context.CancelFunc]
}

var _ health.Actions = (*actions)(nil)

func (a *actions) Quit()               { a.quit() }
func (a *actions) StartsAtLogin() bool { return autostart.Enabled() }

func (a *actions) SetStartAtLogin(on bool) error { return a.workspace.SetStartAtLogin(on) }

func (a *actions) SetAutomatic(id string, automatic bool) {
	if a.passOn(map[bool]store.RequestKind{true: store.ResumeChecks, false: store.PauseChecks}[automatic], id) {
		a.Monitor.SetAutomatic(id, automatic)
	}
}

func (a *actions) SetMuted(id string, muted bool) {
	if a.passOn(map[bool]store.RequestKind{true: store.Mute, false: store.Unmute}[muted], id) {
		a.Monitor.SetMuted(id, muted)
	}
}

// passOn gives a second watch's choice to the first monitor, which also checks and alerts, and alone can store it.
// A choice that the first has not taken must not be shown as made.
func (a *actions) passOn(kind store.RequestKind, id string) (ok bool) {
	first := a.workspace.otherMonitor()
	if first.Snapshot == nil {
		return true
	}
	err := first.ask(a.ctx, kind, id)
	if err != nil {
		a.user.trouble(a.language().Say(i18n.DesktopActionFailed), a.language().Error(err))
	}
	return err == nil
}

func (a *actions) EndLeftover(pid int, started time.Time) error {
	err := a.Monitor.EndLeftover(pid, started)
	if errors.Is(err, live.ErrNotLeftover) {
		return a.gone()
	}
	return err
}

func (a *actions) gone() error { return errors.New(a.language().Say(i18n.DesktopGone)) }

func (a *actions) OpenConfig(path string) error {
	snapshot, _ := a.Snapshot()
	if !namesFile(snapshot, path) {
		return a.gone()
	}
	return a.openFile(path)
}

func (a *actions) openFile(path string) error {
	err := desktop.OpenFile(path)
	if errors.Is(err, desktop.ErrNoOpener) {
		log.Printf("opening %s: %v", path, err)
		return errors.New(a.language().Say(i18n.DesktopNoOpener, "file", i18n.Path(path)))
	}
	return err
}

func namesFile(snapshot *health.Snapshot, path string) bool {
	for _, server := range snapshot.Servers {
		if slices.ContainsFunc(server.Uses, func(use health.Use) bool { return use.Source == path }) {
			return true
		}
	}
	return slices.ContainsFunc(snapshot.Problems, func(p health.Problem) bool { return p.File == path }) ||
		slices.ContainsFunc(snapshot.CommentedOut, func(c health.CommentedOut) bool { return c.File == path })
}

func (a *actions) OpenDetails(id string) error {
	path, err := a.web.LinkFile(id)
	if err != nil {
		return err
	}
	return desktop.OpenPage(path)
}

func (a *actions) EditSettings() error {
	if err := settings.Create(a.workspace.settingsPath, a.language()); err != nil {
		return err
	}
	return a.openFile(a.workspace.settingsPath)
}

// browse does not wait, since some openers return only when the browser is closed.
func (a *actions) browse(address string) {
	go func() {
		if err := desktop.OpenURL(address); err != nil {
			log.Print(err)
			a.user.trouble(a.language().Say(i18n.DesktopActionFailed), err.Error())
		}
	}()
}
