package process

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"
)

const exitVariable = "PROCESSTEST_EXIT"

// prepare is what a system's own tests add to the start of the test binary.
var prepare = func() {}

func TestMain(m *testing.M) {
	prepare()
	if code, err := strconv.ParseInt(os.Getenv(exitVariable), 0, 64); err == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(int(code))
	}
	m.Run()
}

// A subject is a child that exits with a given code once its input is closed.
type subject struct {
	ID
	cmd   *exec.Cmd
	input io.Closer
}

func start(t *testing.T, code string, args ...string) subject {
	t.Helper()
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), exitVariable+"="+code)
	input, _ := cmd.StdinPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
	})
	id, _ := PID(cmd.Process.Pid).Identify()
	return subject{id, cmd, input}
}

// endingAfter does not collect the child, so every system still knows its status.
func (s subject) endingAfter(t *testing.T, end func() error) Ending {
	t.Helper()
	reported := make(chan Ending, 1)
	s.OnEnd(t.Context(), func(ending Ending) { reported <- ending })
	if err := end(); err != nil {
		t.Fatal(err)
	}
	select {
	case ending := <-reported:
		return ending
	case <-time.After(time.Minute):
		t.Fatal("no end was reported")
		return Untold
	}
}

func TestExitCodes(t *testing.T) {
	// A wrapper passes on the signal that ended its server as a code.
	want := map[string]Ending{"0": Clean, "1": Failed, "3": Failed, "130": Interrupted, "137": Killed, "139": Crashed, "143": Terminated}
	if runtime.GOOS == "windows" {
		want = map[string]Ending{"0": Clean, "1": Terminated, "3": Failed, "0xC000013A": Interrupted, "0xC0000005": Crashed, "-1": Killed}
	}
	for code, ending := range want {
		s := start(t, code)
		if got := s.endingAfter(t, s.input.Close); got != ending || s.Runs() {
			t.Errorf("code %s: got %v, want %v; runs: %v", code, got, ending, s.Runs())
		}
	}
}

func TestAKill(t *testing.T) {
	want := Killed
	if runtime.GOOS == "windows" {
		want = Terminated
	}
	s := start(t, "0")
	if got := s.endingAfter(t, func() error { return s.Signal(os.Kill) }); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPidThatHasChangedHandsIsLeftAlone(t *testing.T) {
	s := start(t, "0")
	earlier := s
	earlier.started--
	if got := earlier.endingAfter(t, func() error { return earlier.Signal(os.Kill) }); got != Untold || earlier.Runs() {
		t.Errorf("got %v", got)
	}
	if got := s.endingAfter(t, s.input.Close); got != Clean {
		t.Errorf("the new owner ended as %v", got)
	}
}

func TestTheTableReadsAProcessOnce(t *testing.T) {
	var table Table
	table.Update()
	s := start(t, "0", "two words", "файл")
	first, second := table.Update(), table.Update()
	self, _ := PID(os.Getpid()).Identify()
	if !slices.Contains(first, s.PID) || slices.Contains(second, s.PID) || !slices.Contains(table.Tree(self), s.ID) {
		t.Errorf("%d: got %v, then %v, and the tree %v", s.PID, first, second, table.Tree(self))
	}
	if got := tail(s.PID.Args()); !slices.Equal(got, []string{"two words", "файл"}) || !s.PID.Ours() {
		t.Errorf("got %q, ours: %v", got, s.PID.Ours())
	}
}

func tail(args []string) []string { return args[min(1, len(args)):] }
