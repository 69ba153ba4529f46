package jsvalue

import (
	"syscall"

	"golang.org/x/sys/windows"
)

func withoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}
