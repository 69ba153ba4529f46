package app

import (
	"context"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/notify"
	"mcptray/internal/output"
	"mcptray/internal/store"
	"mcptray/internal/sys/desktop"
	"mcptray/internal/tray"
)

// How long a panel may take to appear before the user is told that there is none.
const (
	panelWait        = 5 * time.Second
	panelWaitAtLogin = time.Minute
)

// Tray shows the icon until ctx ends or the user quits. With no desktop it runs Watch instead.
func (w *Workspace) Tray(ctx context.Context) error {
	missing := tray.ErrUnsupported
	if tray.Supported {
		missing = desktop.Missing()
	}
	if missing != nil {
		output.Complain(w.Say(i18n.DesktopNoDesktop, "why", missing.Error()))
		w.Watch(ctx, false)
		return nil
	}
	notifier, firstStart := notify.New(), w.store.IsNew()
	if w.store.Lock() != nil {
		w.callOnRunningTray(ctx, notifier)
		return nil
	}
	if output.IsTerminal(os.Stderr) {
		w.Terminal(os.Stderr).Line(w.Say(i18n.DesktopInTray))
	}

	s := w.startService(ctx, audience{
		announce: notifier.Alert,
		listening: func(addresses string) {
			if output.IsTerminal(os.Stdout) { // a desktop session's log is no place for the key
				w.Terminal(os.Stdout).Line(addresses)
			}
		},
		trouble: func(detail, hint string) {
			output.Complain(detail + "; " + hint)
			notifier.Tell(detail, hint, health.Warn)
		},
	})
	defer s.stop()
	redraw := make(chan struct{}, 1)
	menu := clicks{actions: s.actions, notifier: notifier, redraw: redraw}
	s.Serve(store.OpenPage, func(id string) { _ = menu.OpenDetails(id) })
	icon := tray.Tray{
		Snapshot: s.Snapshot, Redraw: redraw, CleanUp: s.stop, Demo: w.options.Demo, HostWait: panelWait,
		Actions: menu, Activated: func() { _ = menu.OpenDetails("") },
		Shown: sync.OnceFunc(func() {
			if firstStart && w.store.IsWriter() { // else it would be said at every start
				go s.welcome(notifier)
			}
		}),
		NoHost: func() {
			output.Complain(w.Say(i18n.DesktopNoTrayHost) + ". " + w.Say(i18n.DesktopNoTrayHint))
			notifier.Tell(w.Say(i18n.DesktopNoTrayHost), w.Say(i18n.DesktopNoTrayHint), health.Warn)
		},
		GiveUp: func(err error) {
			log.Print(err)
			output.Complain(err.Error())
			s.stop()
			os.Exit(1)
		},
	}
	if w.options.AtLogin {
		icon.HostWait = panelWaitAtLogin
	}
	return icon.Run(s.ctx)
}

// callOnRunningTray is all that a second launch does. By hand, as by a click on a notification in GNOME, it opens the page.
func (w *Workspace) callOnRunningTray(ctx context.Context, notifier *notify.Notifier) {
	running, advice := w.Say(i18n.DesktopAlreadyRunning), w.otherMonitor().otherVersion(w.Language())
	if advice == "" && !w.options.AtLogin {
		if w.store.Ask(ctx, store.Request{Kind: store.OpenPage}) == nil {
			output.Complain(running + ". " + w.Say(i18n.DesktopOpeningPage))
			return
		}
		advice = w.Say(i18n.DesktopNoAnswer)
	}
	output.Complain(strings.TrimSpace(running + ". " + advice))
	if advice != "" && !output.IsTerminal(os.Stderr) {
		notifier.TellAndWait(running, advice, health.Skipped)
	}
}

// welcome says what has been found, and where the icon is.
func (s *service) welcome(notifier *notify.Notifier) {
	tell := sync.OnceFunc(func() {
		snapshot, _ := s.Snapshot()
		title, body := s.language().Welcome(snapshot, runtime.GOOS)
		notifier.Tell(title, body, health.Skipped)
	})
	s.follow(func(snapshot *health.Snapshot) {
		if snapshot.Loaded {
			tell()
		}
	})
}
