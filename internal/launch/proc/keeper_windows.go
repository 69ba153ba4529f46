package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startKept starts the command in a job. That alone ends it if mcptray dies, so only a launcher needs a keeper.
func startKept(cmd *exec.Cmd, e *ending) (k *keeper, err error) {
	if e.Group, err = newJob(); err != nil {
		return nil, err
	}
	if e.Care.MayInstall || len(e.Care.Sweeps) > 0 {
		k, err = shareJob(*e)
	}
	if err == nil {
		err = e.Group.start(cmd)
	}
	if err != nil {
		k.dismiss()
		e.Group.end()
		return nil, err
	}
	return k, nil
}

// shareJob starts a keeper with a handle of its own, which keeps the job's processes alive after us.
func shareJob(e ending) (*keeper, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, finishFlag)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS} // out of reach of a Ctrl-C
	k, err := startKeeper(cmd)
	if err != nil {
		return nil, err
	}
	var shared windows.Handle
	var errShare error
	err = cmd.Process.WithHandle(func(target uintptr) {
		errShare = windows.DuplicateHandle(windows.CurrentProcess(), windows.Handle(e.Group), windows.Handle(target), &shared,
			0, false, windows.DUPLICATE_SAME_ACCESS)
	})
	e.Group = group(shared)
	k.tell(e)
	return k, errors.Join(err, errShare)
}
