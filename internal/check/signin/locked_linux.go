package signin

import (
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/sys/desktop"
)

const (
	secretService                     = "org.freedesktop.secrets"
	secretsRoot       dbus.ObjectPath = "/org/freedesktop/secrets"
	loginCollection                   = secretsRoot + "/collection/login"
	defaultCollection                 = secretsRoot + "/aliases/default"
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

	// The list must come first. GNOME Keyring learns of a new connection while it answers the first
	// call, and now and then aborts if that call is about a collection.
	var collections []dbus.ObjectPath
	if err := bus.Object(secretService, secretsRoot).StoreProperty("org.freedesktop.Secret.Service.Collections", &collections); err != nil {
		return false, err
	}
	collection := defaultCollection
	if slices.Contains(collections, loginCollection) {
		collection = loginCollection
	}
	err = bus.Object(secretService, collection).StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked)
	return locked, err
}
