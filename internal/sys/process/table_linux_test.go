package process

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// More rounds than lie between two listings, so that both ways of updating are taken.
func TestEachUpdateFindsANewProcessAndNoThread(t *testing.T) {
	var table Table
	table.Update()
	for round := range 40 {
		thread, release := make(chan PID), make(chan struct{})
		go func() {
			runtime.LockOSThread() // it ends with the goroutine, so each round has a new one
			thread <- PID(syscall.Gettid())
			<-release
		}()
		child := exec.Command("sleep", "60")
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		pid, tid := PID(child.Process.Pid), <-thread
		fresh := table.Update()
		if !slices.Contains(fresh, pid) || slices.Contains(fresh, tid) || table.Parent(pid) != PID(os.Getpid()) || !table.Has(pid) {
			t.Errorf("round %d: found %v, want %d and not the thread %d", round, fresh, pid, tid)
		}
		close(release)
		_, _ = child.Process.Kill(), child.Wait()
		if slices.Contains(table.Update(), pid) || table.Has(pid) {
			t.Errorf("round %d: %d is still there", round, pid)
		}
	}
}

func TestTheProgramRunsOnAfterReleasingItsCode(t *testing.T) {
	ReleaseOwnCode()
	if got := strconv.Quote("é"); len(ownCode()) == 0 || got != `"é"` {
		t.Errorf("%d mappings, and %s", len(ownCode()), got)
	}
}
