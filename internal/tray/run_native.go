//go:build windows || (darwin && cgo)

package tray

import (
	"context"
	"errors"
	"time"

	"fyne.io/systray"
)

// Run shows the tray until ctx ends. Call it from the main goroutine.
func (t *Tray) Run(ctx context.Context) error {
	awaitHost(ctx, t.HostWait)
	// On Windows systray hangs, and says nothing, if the taskbar refuses the icon.
	const readyWait = 30 * time.Second
	notReady := time.AfterFunc(readyWait, func() { t.GiveUp(errors.New("the system tray did not accept the icon")) })
	onActivation(t.Activated)
	systray.Run(func() {
		notReady.Stop()
		t.Shown()
		state := newMenuState()
		watchHost(state)
		go func() {
			t.follow(ctx, newScreen(root{}), state)
			t.CleanUp()
			systray.Quit()
		}()
	}, t.CleanUp)
	return nil
}
