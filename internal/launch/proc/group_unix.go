//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A group is the id of a process group.
type group int

const (
	termGrace = 750 * time.Millisecond
	termPoll  = 5 * time.Millisecond
)

func command(path string, spec Spec) (*exec.Cmd, error) {
	// A session of its own is a process group that also has no terminal to prompt on.
	return &exec.Cmd{
		Path: path, Args: append([]string{spec.Command}, spec.Args...), Env: spec.Environ,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}, nil
}

func (g group) signal(sig syscall.Signal) bool { return syscall.Kill(-int(g), sig) == nil }

func (g group) end() {
	if !g.signal(syscall.SIGTERM) {
		return
	}
	for deadline := time.Now().Add(termGrace); time.Now().Before(deadline); time.Sleep(termPoll) {
		if !g.signal(0) {
			return
		}
	}
	g.signal(syscall.SIGKILL)
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
