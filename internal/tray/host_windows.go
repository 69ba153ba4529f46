package tray

import (
	"context"
	"log"
	"time"
	"unsafe"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"github.com/gen2brain/beeep"
	"golang.org/x/sys/windows"
)

var (
	user32           = windows.NewLazySystemDLL("user32.dll")
	findWindowEx     = user32.NewProc("FindWindowExW")
	getWindowLongPtr = user32.NewProc("GetWindowLongPtrW")
	setWindowLongPtr = user32.NewProc("SetWindowLongPtrW")
	callWindowProc   = user32.NewProc("CallWindowProcW")
)

const (
	wmEndSession    = 0x0016
	wmEnterMenuLoop = 0x0211
	wmExitMenuLoop  = 0x0212
	windowProcIndex = ^uintptr(3) // GWLP_WNDPROC, which is -4
)

func (root) dialect() dialect { return windowsMenu }

// nextWindow gives the top-level window of a class that follows another, or the first after 0. It gives 0 at the end.
func nextWindow(class string, after uintptr) uintptr {
	window, _, _ := findWindowEx.Call(0, after, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
	return window
}

// awaitHost waits for the taskbar, which at login may come after us; systray tries only once.
func awaitHost(ctx context.Context, timeout time.Duration) {
	deadline := time.Now().Add(timeout)
	for nextWindow("Shell_TrayWnd", 0) == 0 && time.Now().Before(deadline) && ctx.Err() == nil {
		time.Sleep(250 * time.Millisecond)
	}
}

// ownWindow finds systray's hidden window. Other programs have one of the same class.
func ownWindow() uintptr {
	const class = "SystrayClass"
	for window := nextWindow(class, 0); window != 0; window = nextWindow(class, window) {
		var owner uint32
		if _, err := windows.GetWindowThreadProcessId(windows.HWND(window), &owner); err == nil && owner == windows.GetCurrentProcessId() {
			return window
		}
	}
	return 0
}

// watchHost sees the window's messages before systray does. systray does not tell when the menu is open, and
// it quits at every WM_ENDSESSION, even the one which says that the user has cancelled the shutdown.
func watchHost(state *menuState) {
	window := ownWindow()
	if window == 0 || setWindowLongPtr.Find() != nil { // 32-bit Windows has no such function
		log.Print("tray: cannot see the window's messages")
		return
	}
	systrayProc, _, _ := getWindowLongPtr.Call(window, windowProcIndex)
	ownProc := windows.NewCallback(func(window uintptr, message uint32, wParam, lParam uintptr) uintptr {
		switch {
		case message == wmEndSession && wParam == 0:
			return 0
		case message == wmEnterMenuLoop:
			state.opened(0, longestOpen)
		case message == wmExitMenuLoop:
			state.closed(0)
		}
		result, _, _ := callWindowProc.Call(systrayProc, window, uintptr(message), wParam, lParam)
		return result
	})
	if previous, _, err := setWindowLongPtr.Call(window, windowProcIndex, ownProc); previous == 0 {
		log.Printf("tray: cannot see the window's messages: %v", err)
	}
}

// onActivation hears of a click on a toast through the library below beeep, whose COM class other programs may share.
func onActivation(activated func()) {
	wintoast.SetActivationCallback(func(app, _ string, _ []wintoast.UserData) {
		if app == beeep.AppName {
			go activated()
		}
	})
}
