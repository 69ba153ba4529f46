package proc

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// WithoutConsole keeps a child of a program that has no console from opening a window.
func WithoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}
