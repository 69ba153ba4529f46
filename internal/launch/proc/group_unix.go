//go:build unix

package proc

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mcptray/internal/sys/process"
)

// A group is the id of a session, and of its first process group.
type group int

func command(path string, spec Spec) (*exec.Cmd, error) {
	// A session of its own is a process group that also has no terminal to prompt on.
	return &exec.Cmd{
		Path: path, Args: append([]string{spec.Command}, spec.Args...), Env: spec.Environ,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}, nil
}

// members are the processes of the session that have yet to end.
func (g group) members() []process.PID {
	return slices.DeleteFunc(process.All(), func(pid process.PID) bool { return groupOf(pid) != g || pid.Defunct() })
}

func groupOf(pid process.PID) group {
	session, _ := unix.Getsid(int(pid))
	return group(max(session, 0))
}

// cpu adds up the members, each with the children that it has waited for.
func (g group) cpu() (total time.Duration) {
	for _, pid := range g.members() {
		total += pid.CPU()
	}
	return total
}

// signal reaches every process group of the session once: timeout and job control make their own.
func (g group) signal(sig syscall.Signal) {
	ids := []int{int(g)}
	for _, pid := range g.members() {
		if id, err := unix.Getpgid(int(pid)); err == nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		_ = syscall.Kill(-id, sig) // it may have ended
	}
}

func (g group) end() {
	if g.signal(syscall.SIGTERM); !await(ExitGrace, g.isEmpty) {
		g.signal(syscall.SIGKILL)
		await(killWait, g.isEmpty)
	}
}

func signalName(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
