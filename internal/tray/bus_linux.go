package tray

import (
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"
)

// tap prepares the connection that systray and beeep share, before systray uses it. signals gets the comings and goings
// of panels, and is closed with the connection. see gets every message that arrives, and must not block.
func tap(bus *dbus.Conn, signals chan<- *dbus.Signal, see dbus.Interceptor) error {
	// After an answer, the handshake with the bus is over, and the connection's reader is idle.
	matching := bus.AddMatchSignal(dbus.WithMatchSender("org.freedesktop.DBus"),
		dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, watcherName))
	handler := &lossySignals{channels: []chan<- *dbus.Signal{signals}}
	for _, option := range []dbus.ConnOption{dbus.WithSignalHandler(handler), dbus.WithIncomingInterceptor(see)} {
		if err := option(bus); err != nil {
			return err
		}
	}
	if !bus.Connected() {
		handler.Terminate()
	}
	return matching
}

// lossySignals drops a signal that a channel has no room for. systray stops reading its channel at the first signal about
// a notification, and the library's own handler would then keep a goroutine waiting for each later one.
type lossySignals struct {
	mu       sync.Mutex
	channels []chan<- *dbus.Signal
}

func (l *lossySignals) DeliverSignal(_, _ string, signal *dbus.Signal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, channel := range l.channels {
		select {
		case channel <- signal:
		default:
		}
	}
}

func (l *lossySignals) AddSignal(channel chan<- *dbus.Signal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.channels = append(l.channels, channel)
}

func (l *lossySignals) RemoveSignal(channel chan<- *dbus.Signal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.channels = slices.DeleteFunc(l.channels, func(other chan<- *dbus.Signal) bool { return other == channel })
}

func (l *lossySignals) Terminate() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, channel := range l.channels {
		close(channel)
	}
	l.channels = nil
}

// A menuEvent is what a panel says has happened to a row, or to the menu, whose id is 0.
type menuEvent struct {
	ID   int32
	Kind string
	Data dbus.Variant
	Time uint32
}

// noteMenuEvents reads the panel's report that the menu or a submenu has opened or closed, which systray keeps to itself.
func noteMenuEvents(call *dbus.Message, state *menuState, menuOpened chan<- struct{}) {
	for _, event := range menuEvents(call) {
		switch event.Kind {
		case "opened":
			state.opened(event.ID, longestOpen)
			if event.ID == 0 {
				trySend(menuOpened)
			}
		case "closed":
			state.closed(event.ID)
		case "clicked":
			state.closed(0)
		}
	}
}

func menuEvents(call *dbus.Message) (events []menuEvent) {
	if call.Type != dbus.TypeMethodCall || call.Headers[dbus.FieldPath].Value() != dbus.ObjectPath(menuPath) {
		return nil
	}
	var err error
	switch call.Headers[dbus.FieldMember].Value() {
	case "Event":
		var event menuEvent
		err = dbus.Store(call.Body, &event.ID, &event.Kind, &event.Data, &event.Time)
		events = []menuEvent{event}
	case "EventGroup":
		err = dbus.Store(call.Body, &events)
	}
	if err != nil {
		return nil
	}
	return events
}
