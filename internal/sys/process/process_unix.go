//go:build unix

package process

import (
	"os"
	"syscall"

	psutil "github.com/shirou/gopsutil/v4/process"
)

func list(visit func(pid, parent PID)) error {
	pids, err := psutil.Pids()
	for _, pid := range pids {
		visit(PID(pid), unlisted)
	}
	return err
}

// signalBase is what shells, npm and docker add to the signal that ended the program below them.
const signalBase = 128

func endingOf(status syscall.WaitStatus) Ending {
	signal := status.Signal()
	if !status.Signaled() {
		signal = syscall.Signal(status.ExitStatus() - signalBase)
	}
	switch signal {
	case syscall.SIGINT, syscall.SIGHUP:
		return Interrupted
	case syscall.SIGTERM:
		return Terminated
	case syscall.SIGKILL:
		return Killed
	case syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP, syscall.SIGSYS:
		return Crashed
	}
	if status.ExitStatus() == 0 {
		return Clean
	}
	return Failed
}

// Exit ends this process.
func Exit(code int) { os.Exit(code) }
