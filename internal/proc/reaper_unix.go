//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// reaperScript ends the groups on the last line that it read, once its input closes,
// which the kernel sees to however mcptray dies. Pdeathsig would miss grandchildren.
// It is a shell rather than a copy of mcptray because that starts faster, is far
// smaller, and still works after an upgrade has replaced our binary.
const reaperScript = `trap '' HUP INT TERM
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups
sleep 0.5
kill -s KILL -- $groups`

// A reaper keeps that script running for as long as any group does.
type reaper struct {
	mu     sync.Mutex
	groups map[group]struct{}
	helper *exec.Cmd
	input  io.WriteCloser
}

var theReaper = reaper{groups: map[group]struct{}{}}

func (r *reaper) start(cmd *exec.Cmd) (group, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.helper == nil {
		if err := r.launchLocked(); err != nil {
			return 0, fmt.Errorf("starting the clean-up helper: %w", err)
		}
	}
	defer r.announceLocked()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	started := group(cmd.Process.Pid)
	r.groups[started] = struct{}{}
	return started, nil
}

func (r *reaper) forget(g group) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.groups, g)
	r.announceLocked()
}

func (r *reaper) launchLocked() error {
	helper := exec.Command("/bin/sh", "-c", reaperScript, "mcptray-reaper")
	helper.Env = []string{"PATH=/usr/bin:/bin"}
	helper.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of a kill of our group
	input, err := helper.StdinPipe()
	if err != nil {
		return err
	}
	if err := helper.Start(); err != nil {
		return err
	}
	r.helper, r.input = helper, input
	return nil
}

func (r *reaper) announceLocked() {
	var line []byte
	for g := range r.groups {
		line = fmt.Appendf(line, " -%d", g)
	}
	_, _ = r.input.Write(append(line, '\n')) // fails only if someone killed the helper
	if len(r.groups) == 0 {
		_ = r.input.Close()
		_ = r.helper.Wait()
		r.helper = nil
	}
}
