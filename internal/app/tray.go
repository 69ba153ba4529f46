package app

import (
	"context"
	"log"
	"os"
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
	notifier := notify.New()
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
	running := w.Say(i18n.DesktopAlreadyRunning)
	switch {
	case w.options.AtLogin:
		output.Complain(running)
	case w.store.Ask(ctx, store.Request{Kind: store.OpenPage}) == nil:
		output.Complain(running + ". " + w.Say(i18n.DesktopOpeningPage))
	default:
		output.Complain(running + ". " + w.Say(i18n.DesktopNoAnswer))
		if !output.IsTerminal(os.Stderr) {
			notifier.TellAndWait(running, w.Say(i18n.DesktopNoAnswer), health.Skipped)
		}
	}
}
