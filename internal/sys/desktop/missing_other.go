//go:build !linux

package desktop

import (
	"errors"
	"os"
)

// Missing says why there is no desktop to put a tray icon on, or returns nil.
func Missing() error {
	if os.Getenv("SSH_CONNECTION") != "" {
		return errors.New("a remote shell")
	}
	return nil
}
