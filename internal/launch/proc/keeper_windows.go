package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startKept starts the command in a job, under a keeper: the job alone would end it the moment that mcptray dies.
func startKept(cmd *exec.Cmd, e *ending, outputs ...*os.File) (k *keeper, err error) {
	if e.Group, err = newJob(); err != nil {
		return nil, err
	}
	if !finishTask.Running() { // so that one finisher can never lead to another
		k, err = shareJob(*e, outputs)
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

// shareJob starts a keeper with handles of its own, which keep the job's processes and their outputs alive after us.
func shareJob(e ending, outputs []*os.File) (*keeper, error) {
	cmd, err := finishTask.Command()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS} // a hidden console would cost a process more
	k, err := startKeeper(cmd)
	if err != nil {
		return nil, err
	}
	var errShare error
	err = cmd.Process.WithHandle(func(target uintptr) {
		share := func(own uintptr) uintptr {
			var shared windows.Handle
			errShare = errors.Join(errShare, windows.DuplicateHandle(windows.CurrentProcess(), windows.Handle(own),
				windows.Handle(target), &shared, 0, false, windows.DUPLICATE_SAME_ACCESS))
			return uintptr(shared)
		}
		e.Group = group(share(uintptr(e.Group)))
		for _, output := range outputs {
			e.Outputs = append(e.Outputs, share(output.Fd()))
		}
	})
	k.tell(e)
	return k, errors.Join(err, errShare)
}

// findGroup has nothing to find: the keeper gets the job before the command is started.
func findGroup(string) group { return 0 }
