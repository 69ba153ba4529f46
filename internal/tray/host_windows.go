package tray

import (
	"context"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var findWindow = windows.NewLazySystemDLL("user32.dll").NewProc("FindWindowW")

// awaitHost waits for the taskbar, which at login may come after us; systray tries only once.
func awaitHost(ctx context.Context, patience time.Duration) {
	class := windows.StringToUTF16Ptr("Shell_TrayWnd")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		if window, _, _ := findWindow.Call(uintptr(unsafe.Pointer(class)), 0); window != 0 {
			break
		}
	}
}

// keepRegistered has nothing to do: systray itself returns to a restarted taskbar.
func (*Tray) keepRegistered(context.Context) {}
