package child

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutConsole keeps a child of a program that has no console from opening a window.
func withoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}
