package process

import (
	"context"
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// list takes one snapshot for all: gopsutil takes one for each parent that it is asked for.
func list(visit func(pid, parent PID)) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return err
	}
	defer release(snapshot)
	row := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &row); err == nil; err = windows.Process32Next(snapshot, &row) {
		visit(PID(row.ProcessID), PID(row.ParentProcessID))
	}
	if errors.Is(err, windows.ERROR_NO_MORE_FILES) {
		return nil
	}
	return err
}

func release(handle windows.Handle) { _ = windows.CloseHandle(handle) }

func (pid PID) open() (windows.Handle, error) {
	return windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
}

// Ours reports whether the process runs as this user. It compares ids, since a name may take a trip to the domain's server.
func (pid PID) Ours() bool {
	handle, err := pid.open()
	if err != nil {
		return false
	}
	defer release(handle)
	var token windows.Token
	if windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer release(windows.Handle(token))
	theirs, errTheirs := token.GetTokenUser()
	ours, errOurs := windows.GetCurrentProcessToken().GetTokenUser()
	return errTheirs == nil && errOurs == nil && theirs.User.Sid.Equals(ours.User.Sid)
}

// CPU is the processor time of the process.
func (pid PID) CPU() time.Duration {
	times, err := pid.handle().Times()
	if err != nil {
		return 0
	}
	return time.Duration((times.User + times.System) * float64(time.Second))
}

// Defunct is true of a process that has ended while someone still has a handle to it.
func (pid PID) Defunct() bool {
	handle, err := pid.open()
	if err != nil {
		return false
	}
	defer release(handle)
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event == windows.WAIT_OBJECT_0
}

// Suspended is false: Windows has no signal that stops a process.
func (PID) Suspended() bool { return false }

func (pid PID) hold() (waiter, error) {
	handle, err := pid.open()
	if err != nil {
		return nil, err
	}
	cancelled, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		release(handle)
		return nil, err
	}
	return func(ctx context.Context) Ending {
		defer release(handle)
		defer release(cancelled)
		defer interruptOn(ctx, func() { _ = windows.SetEvent(cancelled) })()
		var code uint32
		event, _ := windows.WaitForMultipleObjects([]windows.Handle{handle, cancelled}, false, windows.INFINITE)
		if event != windows.WAIT_OBJECT_0 || windows.GetExitCodeProcess(handle, &code) != nil {
			return Untold
		}
		return endingOf(code)
	}, nil
}

func endingOf(code uint32) Ending {
	const severity, exception = 0xF0000000, 0xC0000000
	switch {
	case code == 0:
		return Clean
	case code == uint32(windows.STATUS_CONTROL_C_EXIT):
		return Interrupted
	case code == 1: // what Node, Rust, Go and taskkill pass to TerminateProcess
		return Terminated
	case code == 0xFFFFFFFF: // what .NET, and so Stop-Process, passes
		return Killed
	case code&severity == exception:
		return Crashed
	}
	return Failed
}

// Environ is the environment that the process was started with.
func (pid PID) Environ() []string {
	environ, _ := pid.handle().Environ()
	return environ
}

// Exit ends this process without unloading its DLLs. After a toast, COM could otherwise call back into a runtime that is exiting.
func Exit(code int) {
	_ = windows.TerminateProcess(windows.CurrentProcess(), uint32(code))
	os.Exit(code)
}
