package proc

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// members are the processes of the command's session.
func (g group) members() []int {
	if !g.signal(0) {
		return nil
	}
	return slices.DeleteFunc(allPIDs(), func(pid int) bool {
		session, err := unix.Getsid(pid)
		return err != nil || session != int(g)
	})
}

func allPIDs() (pids []int) {
	folder, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer closeAll(folder)
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if name[0] > '9' {
			continue
		}
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func environOf(pid int) []string {
	environ, _ := inspect(pid).Environ()
	return environ
}

// mark names the pipe that the command will read from.
func mark(cmd *exec.Cmd) string {
	info, err := cmd.Stdin.(*os.File).Stat()
	if err != nil {
		return ""
	}
	return fmt.Sprintf("pipe:[%d]", info.Sys().(*syscall.Stat_t).Ino)
}

// findGroup gives the group of whatever reads from the marked pipe, or 0.
func findGroup(mark string) group {
	for _, pid := range allPIDs() {
		input, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", pid))
		if err != nil || input != mark {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil {
			return group(session)
		}
	}
	return 0
}
