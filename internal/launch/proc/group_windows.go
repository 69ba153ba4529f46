package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"mcptray/internal/sys/process"
)

// A group is a job object. Windows ends its processes when its last handle closes,
// which covers mcptray being killed.
type group windows.Handle

var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func command(path string, spec Spec) (*exec.Cmd, error) {
	// Suspended, so that it cannot start a child before it is in the job.
	attributes := &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
	cmd := &exec.Cmd{Path: path, Args: append([]string{path}, spec.Args...), Env: spec.Environ, SysProcAttr: attributes}
	if !IsBatch(path) {
		return cmd, nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	if attributes.CmdLine, err = batchCommandLine(path, spec.Args); err != nil {
		return nil, err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.Env = append(cmd.Env, percentVariable+"=%")
	return cmd, nil
}

func newJob() (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		_ = windows.CloseHandle(job)
		return 0, fmt.Errorf("setting up a job object: %w", err)
	}
	return group(job), nil
}

func (g group) start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	err := confine(windows.Handle(g), cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

// confine puts the suspended process in the job and lets it run.
func confine(job windows.Handle, pid int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	handle, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return fmt.Errorf("opening the new process: %w", err)
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	if err := windows.AssignProcessToJobObject(job, handle); err != nil {
		return fmt.Errorf("joining a job object: %w", err)
	}
	if status, _, _ := ntResumeProcess.Call(uintptr(handle)); status != 0 {
		return fmt.Errorf("resuming the new process: %w", windows.NTStatus(status))
	}
	return nil
}

// members are the processes that are in the job now.
func (g group) members() (pids []process.PID) {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, count uint32
		pids     [256]uintptr
	}
	_ = windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil) // a longer list is cut
	for _, pid := range list.pids[:list.count] {
		pids = append(pids, process.PID(pid))
	}
	return pids
}

// cpu is that of every process that has ever been in the job.
func (g group) cpu() time.Duration {
	var counts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		user, kernel int64 // in units of 100 ns
		_            [4]int64
	}
	_ = windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&counts)), uint32(unsafe.Sizeof(counts)), nil) // zeros say "unknown" well enough
	return time.Duration(counts.user+counts.kernel) * 100 * time.Nanosecond
}

// end gives no more time, as Windows has no request like SIGTERM.
func (g group) end() {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	await(killWait, g.isEmpty)
	_ = windows.CloseHandle(windows.Handle(g))
}

func signalName(*os.ProcessState) string { return "" }
