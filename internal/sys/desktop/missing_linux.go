package desktop

import (
	"errors"
	"os"

	"github.com/godbus/dbus/v5"
)

// Missing says why there is no desktop to put a tray icon on, or returns nil.
func Missing() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("no display")
	}
	bus, err := SessionBus()
	if err != nil {
		return errors.New("no session bus")
	}
	return bus.Close()
}

// SessionBus opens a private connection. Unlike the library's default, it never starts a bus.
func SessionBus() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
}
