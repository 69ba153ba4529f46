package tray

import (
	"context"
	"log"
	"time"

	"github.com/godbus/dbus/v5"
)

const watcherName = "org.kde.StatusNotifierWatcher"

// awaitHost has nothing to wait for: a panel may come at any time.
func awaitHost(context.Context, time.Duration) {}

// keepRegistered offers the icon to each new panel. systray does that too, but stops for
// good at the first signal about a notification on the connection that it shares with
// beeep; hence a connection of our own to listen on.
func (t *Tray) keepRegistered(ctx context.Context) {
	private, err := dbus.ConnectSessionBus(dbus.WithContext(ctx))
	if err == nil {
		err = private.AddMatchSignal(dbus.WithMatchSender("org.freedesktop.DBus"),
			dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcherName))
	}
	if err != nil {
		log.Printf("tray: watching for a panel: %v", err)
		return
	}
	signals := make(chan *dbus.Signal, 8)
	private.Signal(signals)
	hasHost := func() (has bool) {
		_ = private.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, watcherName).Store(&has)
		return has
	}
	patience := time.After(t.Patience)
	for {
		select {
		case <-patience:
			if !hasHost() && ctx.Err() == nil {
				t.NoHost()
			}
		case _, open := <-signals:
			if !open { // the session has ended
				t.Actions.Quit()
				return
			}
			if hasHost() {
				register(ctx)
			}
		}
	}
}

// register makes the very call that systray makes, on its connection, so that a panel
// that gets both sees one icon.
func register(ctx context.Context) {
	shared, err := dbus.SessionBus()
	if err == nil {
		err = shared.Object(watcherName, "/StatusNotifierWatcher").
			CallWithContext(ctx, watcherName+".RegisterStatusNotifierItem", 0, "/StatusNotifierItem").Err
	}
	if err != nil {
		log.Printf("tray: registering with the panel: %v", err)
	}
}
