package process

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"mcptray/internal/testkit/kerneltest"
)

func init() { prepare = kerneltest.ExecIfChild }

const onKernelVariable = "PROCESSTEST_KERNEL"

// on runs the calling test once more, on an older kernel, and reports whether this is that run.
func on(t *testing.T, kernel kerneltest.Kernel) bool {
	if os.Getenv(onKernelVariable) != "" {
		return true
	}
	self, _ := os.Executable()
	cmd := exec.Command(self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), onKernelVariable+"=1")
	if output, err := kernel.Wrap(cmd).CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

// endingOnceCollected lets the parent be quicker than the watcher, as a client mostly is.
func endingOnceCollected(t *testing.T) Ending {
	s := start(t, "3")
	wait, err := s.PID.hold()
	if err != nil {
		t.Fatal(err)
	}
	_ = s.input.Close()
	_ = s.cmd.Wait()
	return wait(t.Context())
}

func TestANewKernelTellsTheStatusOfACollectedProcess(t *testing.T) {
	var name unix.Utsname
	_ = unix.Uname(&name)
	var major, minor int
	_, _ = fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &major, &minor)
	if major*100+minor < 615 {
		t.Skip("needs Linux 6.15")
	}
	if got := endingOnceCollected(t); got != Failed {
		t.Errorf("got %v", got)
	}
}

func TestAnOlderKernelTellsItOnlyUntilThen(t *testing.T) {
	if !on(t, kerneltest.Before615) {
		return
	}
	s := start(t, "3")
	if before, after := s.endingAfter(t, s.input.Close), endingOnceCollected(t); before != Failed || after != Untold {
		t.Errorf("got %v, and once collected %v", before, after)
	}
}

func TestWithoutPidfdsAnEndIsPolledFor(t *testing.T) {
	if !on(t, kerneltest.Before53) {
		return
	}
	s := start(t, "3")
	if got := s.endingAfter(t, s.input.Close); got != Untold || s.Runs() {
		t.Errorf("got %v; runs: %v", got, s.Runs())
	}
}
