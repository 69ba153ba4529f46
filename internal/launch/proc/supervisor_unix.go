//go:build unix

package proc

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"mcptray/internal/sys/process"
)

// supervisorScript saves its notes until its input closes, and then hands them to a new mcptray. It is a shell because that
// starts faster and is far smaller, and it can end the group itself if our program has been removed. Pdeathsig would
// miss grandchildren.
const supervisorScript = `trap '' HUP INT TERM PIPE
while read -r line; do
	case $line in -*) group=$line ;; *) notes=$notes$line ;; esac
done
[ -n "$1" ] && printf %s "$notes" | "$1" ` + string(finishTask) + ` && exit
[ -n "$group" ] || exit
for signal in TERM KILL; do
	sleep 2
	kill -s $signal -- $group || exit
done`

// startSupervised starts the command in a group of its own, under a supervisor.
func startSupervised(cmd *exec.Cmd, e *ending, outputs ...*os.File) (s *supervisor, err error) {
	if !finishTask.Running() { // so that one finisher can never lead to another
		shell := supervisorShell()
		shell.ExtraFiles, e.Outputs = outputs, []uintptr{3, 4}
		if s, err = startSupervisor(shell); err != nil {
			return nil, err
		}
		for _, output := range outputs { // passing a file on makes it blocking, and then Close would not end a read
			_ = syscall.SetNonblock(int(output.Fd()), true)
		}
	}
	e.Mark = mark(cmd)
	s.tell(*e)
	if err := cmd.Start(); err != nil {
		s.dismiss()
		return nil, err
	}
	e.Group = group(cmd.Process.Pid)
	s.tell(ending{Group: e.Group})
	if s != nil {
		_, _ = fmt.Fprintln(s.input, -e.Group)
	}
	return s, nil
}

func supervisorShell() *exec.Cmd {
	self, _ := os.Executable() // the script can do without
	shell := exec.Command("/bin/sh", "-c", supervisorScript, "mcptray-supervisor", self)
	shell.Env = []string{"PATH=/usr/bin:/bin"}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of a kill of our group
	return shell
}

// mark adds a variable that this launch alone has.
func mark(cmd *exec.Cmd) string {
	variable := MarkVariable + "=" + rand.Text()
	cmd.Env = append(cmd.Env, variable)
	return variable
}

// findGroup gives the group of the oldest process that has the mark, or 0.
func findGroup(mark string) group {
	marked := identify(slices.DeleteFunc(process.All(), func(pid process.PID) bool { return !hasMark(pid, mark) }))
	if len(marked) == 0 {
		return 0
	}
	return groupOf(marked[0].PID)
}
