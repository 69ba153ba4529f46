package tray

import (
	"context"
	"log"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"mcptray/internal/sys/desktop"
)

const (
	watcherName = "org.kde.StatusNotifierWatcher"
	// busTimeout is how long the session bus may be away before the session is taken to have ended.
	busTimeout = 20 * time.Second
)

// Run shows the tray until ctx ends, or the session does.
func (t *Tray) Run(ctx context.Context) error {
	systray.SetTitle("mcptray") // the item's id
	host := &panel{state: newMenuState()}
	// What is drawn before systray is on the bus costs the desktop nothing.
	screen := newScreen(host)
	snapshot, _ := t.Snapshot()
	first := Build(snapshot, t.Actions, time.Now(), t.Demo)
	screen.showIcon(first)
	screen.showRows(first)
	host.submenus = submenuIDs(screen)
	go t.follow(ctx, screen, host.state)

	for bus := awaitBus(ctx); bus != nil; bus = awaitBus(ctx) {
		t.serve(ctx, bus, host)
	}
	t.Actions.Quit()
	return nil
}

// awaitBus gives the connection that systray and beeep share, or nil if the bus or ctx has gone for good.
func awaitBus(ctx context.Context) *dbus.Conn {
	deadline := time.Now().Add(busTimeout)
	for ctx.Err() == nil && time.Now().Before(deadline) {
		if desktop.Missing() == nil { // or else the library might start a bus of its own
			if bus, err := dbus.SessionBus(); err == nil {
				return bus
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
	return nil
}

// serve puts the icon on a bus, and offers it to each new panel, until the bus or ctx ends. systray offers it
// too, but stops for good at the first signal about a notification.
func (t *Tray) serve(ctx context.Context, bus *dbus.Conn, host *panel) {
	noHost := time.After(t.HostWait)
	opened := make(chan struct{}, 1)
	signals := make(chan *dbus.Signal, 64)
	if err := tap(bus, signals, func(call *dbus.Message) { noteMenuEvents(call, host.state, opened) }); err != nil {
		log.Printf("tray: watching for a panel: %v", err)
	}
	host.join(bus)
	for {
		if host.hostSeen {
			t.Shown()
		}
		select {
		case <-noHost:
			// A panel that has been there once is only on its way back.
			if !host.hostSeen && !host.warned && ownerOf(bus, watcherName) == "" && bus.Connected() {
				host.warned = true
				t.NoHost()
			}
		case <-opened:
			host.announceSubmenus(bus)
		case signal, connected := <-signals:
			if !connected {
				log.Print("tray: the session bus has gone")
				return
			}
			if signal.Name == "org.freedesktop.DBus.NameOwnerChanged" && host.detectHost(bus) {
				register(bus)
			}
		case <-ctx.Done():
			return
		}
	}
}

// register makes the very call that systray makes, so that a panel that gets both sees one icon.
func register(bus *dbus.Conn) {
	bus.Object(watcherName, "/StatusNotifierWatcher").
		Go(watcherName+".RegisterStatusNotifierItem", dbus.FlagNoReplyExpected, nil, "/StatusNotifierItem")
}
