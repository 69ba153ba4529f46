//go:build cgo

package tray

import (
	"context"
	"time"

	"fyne.io/systray"
	"github.com/ebitengine/purego/objc"
)

func (root) dialect() dialect { return macMenu }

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

// onActivation adds a method that systray's delegate lacks: macOS starts no second process for a running bundle, but "reopens" it.
func onActivation(activated func()) {
	reopen := objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		go activated()
		return false
	})
	objc.GetClass("SystrayAppDelegate").AddMethod(objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), reopen, "B@:@B")
}
