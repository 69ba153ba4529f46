package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startSupervised starts the command in a job, under a supervisor: the job alone would end it the moment that mcptray dies.
func startSupervised(cmd *exec.Cmd, e *ending, outputs ...*os.File) (s *supervisor, err error) {
	if e.Group, err = newJob(); err != nil {
		return nil, err
	}
	if !finishTask.Running() { // so that one finisher can never lead to another
		s, err = shareJob(*e, outputs)
	}
	if err == nil {
		err = e.Group.start(cmd)
	}
	if err != nil {
		s.dismiss()
		e.Group.end()
		return nil, err
	}
	return s, nil
}

// shareJob starts a supervisor with handles of its own, which keep the job's processes and their outputs alive after us.
func shareJob(e ending, outputs []*os.File) (*supervisor, error) {
	cmd, err := finishTask.Command()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS} // a hidden console would cost a process more
	s, err := startSupervisor(cmd)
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
	s.tell(e)
	return s, errors.Join(err, errShare)
}

// findGroup has nothing to find: the supervisor gets the job before the command is started.
func findGroup(string) group { return 0 }
