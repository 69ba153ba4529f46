package proc

import (
	"crypto/rand"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func (g group) members() []int { return pidsOf("kern.proc.pgrp", int(g)) }

func allPIDs() []int { return pidsOf("kern.proc.uid", unix.Getuid()) }

func pidsOf(selector string, value int) (pids []int) {
	processes, _ := unix.SysctlKinfoProcSlice(selector, value)
	for _, p := range processes {
		pids = append(pids, int(p.Proc.P_pid))
	}
	return pids
}

// environOf also holds the arguments, which come first and so never hide a variable.
func environOf(pid int) []string {
	block, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(block), "\x00")
}

// mark adds a variable, since macOS does not show what a process reads from.
func mark(cmd *exec.Cmd) string {
	variable := "MCPTRAY_LAUNCH=" + rand.Text()
	cmd.Env = append(cmd.Env, variable)
	return variable
}

// findGroup gives the group of whatever has the marked environment, or 0.
func findGroup(mark string) group {
	for _, pid := range allPIDs() {
		if mark == "" || !slices.Contains(environOf(pid), mark) {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil {
			return group(session)
		}
	}
	return 0
}
