//go:build !windows

package jsvalue

import "syscall"

// withoutConsole leaves the terminal's process group, where Ctrl-C would pass for a runaway.
func withoutConsole() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
