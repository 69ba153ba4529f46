package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// activityStamp changes whenever a process starts or ends; "" if there is no telling.
// It is the number of tasks and the last pid given out, and costs far less than a listing.
func activityStamp() string {
	load, _ := os.ReadFile("/proc/loadavg")
	_, stamp, _ := strings.Cut(string(load), "/")
	if strings.HasPrefix(stamp, "0 ") { // a sandbox's made-up file
		return ""
	}
	return stamp
}

// Input names what the process reads from.
func (pid PID) Input() Input {
	input, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", pid))
	return Input(input)
}

// Defunct reports a process that has ended, and that its parent has yet to collect.
func (pid PID) Defunct() bool {
	_, defunct := pid.zombieStatus()
	return defunct
}

// Ours reports whether the process runs as this user.
func (pid PID) Ours() bool {
	var info unix.Stat_t
	return unix.Stat("/proc/"+strconv.Itoa(int(pid)), &info) == nil && int(info.Uid) == os.Geteuid()
}

// Suspended reports a process that a signal has stopped.
func (pid PID) Suspended() bool {
	fields := pid.stat()
	return len(fields) > 0 && fields[0] == "T"
}

// stat gives the fields of /proc/PID/stat that follow the name, which may hold anything.
func (pid PID) stat() []string {
	// os.ReadFile would take ten system calls in place of three, for each server at every other tick.
	fd, err := unix.Open("/proc/"+strconv.Itoa(int(pid))+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }()
	var buffer [1500]byte
	length, _ := unix.Read(fd, buffer[:])
	stat := buffer[:max(length, 0)]
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

// CPU is the processor time of the process, and of the children that it has waited for.
func (pid PID) CPU() (total time.Duration) {
	const utime, cstime = 11, 14
	const clockTick = 10 * time.Millisecond // in /proc, whatever the kernel's own rate
	if fields := pid.stat(); len(fields) > cstime {
		for _, field := range fields[utime : cstime+1] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * clockTick
		}
	}
	return total
}

// zombieStatus is the status of a process that has ended, while its parent has yet to collect it.
func (pid PID) zombieStatus() (syscall.WaitStatus, bool) {
	const state, threads, exitCode = 0, 17, 49
	fields := pid.stat()
	if len(fields) <= exitCode || fields[state] != "Z" || fields[threads] != "1" {
		return 0, false
	}
	status, err := strconv.Atoi(fields[exitCode])
	return syscall.WaitStatus(status), err == nil
}

// hold waits in Go's poller, which takes no thread.
func (pid PID) hold() (waiter, error) {
	fd, err := unix.PidfdOpen(int(pid), 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fd, true) // PIDFD_NONBLOCK needs Linux 5.10
	file := os.NewFile(uintptr(fd), "pidfd")
	return func(ctx context.Context) (ending Ending) {
		defer func() { _ = file.Close() }()
		defer context.AfterFunc(ctx, func() { _ = file.Close() })()
		raw, err := file.SyscallConn()
		if err != nil {
			return Untold
		}
		_ = raw.Read(func(uintptr) bool { // fails once ctx has closed the file
			if !readable(fd) {
				return false
			}
			ending = pid.ending(fd)
			return true
		})
		return ending
	}, nil
}

func readable(fd int) bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}

// ending asks /proc, which knows until the parent collects the status, and then the pidfd,
// which knows from then on (since Linux 6.15).
func (pid PID) ending(fd int) Ending {
	if status, ok := pid.zombieStatus(); ok {
		return endingOf(status)
	}
	for range 3 { // for an instant, while it is being collected, neither knows
		info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_EXIT}
		if unix.IoctlPidfdInfo(fd, &info) == nil && info.Mask&unix.PIDFD_INFO_EXIT != 0 {
			return endingOf(syscall.WaitStatus(info.Exit_code))
		}
		time.Sleep(20 * time.Millisecond)
	}
	return Untold
}

// Environ is the environment that the process was started with.
func (pid PID) Environ() []string {
	environ, _ := pid.handle().Environ()
	return environ
}
