//go:build !windows

package proc

import "syscall"

// WithoutConsole has a child leave the terminal's process group, where Ctrl-C would end it as if it had failed.
func WithoutConsole() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
