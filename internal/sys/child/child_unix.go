//go:build unix

package child

import "syscall"

// withoutConsole has a child leave the terminal's process group, where Ctrl-C would end it as if it had failed.
func withoutConsole() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
