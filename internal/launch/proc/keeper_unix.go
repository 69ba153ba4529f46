//go:build unix

package proc

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// keeperScript saves its notes until its input closes, and then hands them to a new mcptray. It is a shell because that
// starts faster and is far smaller, and it can end the group itself if our program has been removed. Pdeathsig would
// miss grandchildren.
const keeperScript = `trap '' HUP INT TERM PIPE
while read -r line; do
	case $line in -*) group=$line ;; *) notes=$notes$line ;; esac
done
[ -n "$1" ] && printf %s "$notes" | "$1" ` + finishFlag + ` && exit
[ -n "$group" ] || exit
kill -s TERM -- $group
sleep 0.5
kill -s KILL -- $group`

// startKept starts the command in a group of its own, under a keeper.
func startKept(cmd *exec.Cmd, e *ending) (k *keeper, err error) {
	if !isFinisher() { // so that one finisher can never lead to another
		if k, err = startKeeper(keeperShell()); err != nil {
			return nil, err
		}
	}
	e.Mark = mark(cmd)
	k.tell(*e)
	if err := cmd.Start(); err != nil {
		k.dismiss()
		return nil, err
	}
	e.Group = group(cmd.Process.Pid)
	k.tell(ending{Group: e.Group})
	if k != nil {
		_, _ = fmt.Fprintln(k.input, -e.Group)
	}
	return k, nil
}

func keeperShell() *exec.Cmd {
	self, _ := os.Executable() // the script can do without
	shell := exec.Command("/bin/sh", "-c", keeperScript, "mcptray-keeper", self)
	shell.Env = []string{"PATH=/usr/bin:/bin"}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of a kill of our group
	return shell
}
