//go:build !linux && !windows && (!darwin || cgo)

package tray

import (
	"context"
	"runtime"
	"time"

	"fyne.io/systray"
)

func (root) dialect() dialect {
	if runtime.GOOS == "darwin" {
		return macMenu
	}
	return dbusMenu
}

// awaitHost has nothing to wait for: the menu bar is always there.
func awaitHost(context.Context, time.Duration) {}

// watchHost guesses how long the menu stays open, since systray tells when the menu opens but not when it closes.
func watchHost(state *menuState) {
	const usuallyOpen = 15 * time.Second
	go func() {
		for range systray.TrayOpenedCh {
			state.opened(0, usuallyOpen)
		}
	}()
}
