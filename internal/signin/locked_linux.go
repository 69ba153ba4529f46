package signin

import (
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/desktop"
)

// keyringLocked asks about the collection that go-keyring would use, and would unlock
// with a prompt. An error means that there is no keyring.
func keyringLocked() (locked bool, err error) {
	bus, err := desktop.SessionBus()
	if err != nil {
		return false, err
	}
	defer func() { _ = bus.Close() }()
	// Closing ends a call that hangs, which would otherwise keep a connection for each check.
	defer time.AfterFunc(2*keyringWait, func() { _ = bus.Close() }).Stop()
	for _, path := range []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login", "/org/freedesktop/secrets/aliases/default"} {
		if err = bus.Object("org.freedesktop.secrets", path).StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked); err == nil {
			break
		}
	}
	return locked, err
}
