package process

import (
	"context"
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

func (pid PID) defunct() bool {
	const zombie = 5 // SZOMB; gopsutil would run ps to learn it
	info, err := unix.SysctlKinfoProc("kern.proc.pid", int(pid))
	return err == nil && info.Proc.P_stat == zombie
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
