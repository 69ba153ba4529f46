package process

import (
	"context"
	"errors"
	"sync"
	"syscall"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Defunct reports a process that has ended, and that its parent has yet to collect.
func (pid PID) Defunct() bool {
	const zombie = 5 // SZOMB; gopsutil would run ps to learn it
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(pid))
	return err == nil && info.Proc.P_stat == zombie
}

// Ours reports whether the process runs as this user.
func (pid PID) Ours() bool {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(pid))
	return err == nil && int(info.Eproc.Pcred.P_ruid) == unix.Getuid()
}

// Suspended reports a process that a signal has stopped.
func (pid PID) Suspended() bool {
	const stopped = 4 // SSTOP
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(pid))
	return err == nil && info.Proc.P_stat == stopped
}

// hold gets the exit status of any process that we may signal.
func (pid PID) hold() (waiter, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	_, err = unix.Kevent(queue, []unix.Kevent_t{
		{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
	}, nil, nil)
	if err != nil {
		_ = unix.Close(queue)
		return nil, err
	}
	return func(ctx context.Context) Ending {
		defer func() { _ = unix.Close(queue) }()
		defer interruptOn(ctx, func() {
			_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
		})()
		events := make([]unix.Kevent_t, 1)
		for {
			_, err := unix.Kevent(queue, nil, events, nil)
			switch {
			case errors.Is(err, unix.EINTR):
			case err == nil && events[0].Filter == unix.EVFILT_PROC:
				return endingOf(syscall.WaitStatus(events[0].Data))
			default:
				return Untold
			}
		}
	}, nil
}

// usage is rusage_info_v1. Its times are in ticks of the processor's time base.
type usage struct {
	_                      [16]byte
	user, system           uint64
	_                      [8]uint64
	childUser, childSystem uint64
	_                      [4]uint64
}

const usageVersion = 1

var procPidRusage = sync.OnceValue(func() (call func(pid, version int32, into *usage) int32) {
	if library, err := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY); err == nil {
		purego.RegisterLibFunc(&call, library, "proc_pid_rusage")
	}
	return call
})

// CPU is the processor time of the process, and of the children that it has waited for.
func (pid PID) CPU() time.Duration {
	ticksPerSecond, _ := unix.SysctlUint64("hw.tbfrequency")
	var used usage
	if read := procPidRusage(); read == nil || ticksPerSecond == 0 || read(int32(pid), usageVersion, &used) != 0 {
		return 0
	}
	ticks := used.user + used.system + used.childUser + used.childSystem
	return time.Duration(float64(ticks) / float64(ticksPerSecond) * float64(time.Second))
}

// Environ is the environment that the process was started with.
func (pid PID) Environ() []string {
	procargs, _ := unix.SysctlRaw("kern.procargs2", int(pid))
	return environIn(procargs)
}
