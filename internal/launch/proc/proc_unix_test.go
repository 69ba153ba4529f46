//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/sys/process"
)

const leaveVariable = "PROC_TEST_LEAVE"

// With leaveVariable, the test binary leaves its process group or its session, prints its pid and stays.
func init() {
	switch os.Getenv(leaveVariable) {
	case "":
		return
	case "group":
		_ = syscall.Setpgid(0, 0)
	default:
		_, _ = syscall.Setsid()
	}
	fmt.Println(os.Getpid())
	if os.Getenv(leaveVariable) == "briefly" {
		time.Sleep(500 * time.Millisecond)
	} else {
		time.Sleep(time.Minute)
	}
	os.Exit(0)
}

// startScript returns once the script has printed a line. Its $0 is the test binary.
func startScript(t *testing.T, script string) (tree *Tree, dir, line string) {
	t.Parallel()
	self, _ := os.Executable()
	dir = t.TempDir()
	tree, err := Start(Spec{Command: "sh", Args: []string{"-c", script, self}, Environ: os.Environ(), Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tree.Stop(0) })
	if line, err = bufio.NewReader(tree.Stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return tree, dir, line
}

func TestEveryProcessGetsItsTimeToSave(t *testing.T) {
	const save = `sleep 1; : >saved`
	for name, script := range map[string]string{
		"after its input closes":     `echo; read line; ` + save,
		"after SIGTERM":              `trap '` + save + `; exit' TERM; echo; sleep 60 & wait`,
		"after its wrapper has left": `(echo; ` + save + `) &`,
	} {
		t.Run(name, func(t *testing.T) {
			tree, dir, _ := startScript(t, script)
			tree.Stop(ExitGrace)
			if _, err := os.Stat(filepath.Join(dir, "saved")); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestACommandThatLeavesIsNotWaitedFor(t *testing.T) {
	tree, _, _ := startScript(t, `echo; read line`)
	tree.Stop(time.Hour)
	if id, found := tree.Detached(time.Hour); found {
		t.Errorf("it left %v", id)
	}
}

func TestOnlyAProcessInASessionOfItsOwnIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		start string
		left  bool
	}{
		"a group of its own":          {leaveVariable + `=group "$0" &`, false},
		"a session":                   {leaveVariable + `=session "$0" &`, true},
		"a session, as an orphan":     {`(` + leaveVariable + `=session "$0" &);`, true},
		"a session, with no variable": {`env -i ` + leaveVariable + `=session "$0" &`, true},
		"a session, for a moment":     {leaveVariable + `=briefly "$0" &`, false},
	} {
		t.Run(name, func(t *testing.T) {
			tree, _, line := startScript(t, c.start+` read line`)
			var pid process.PID
			_, _ = fmt.Sscan(line, &pid)
			helper, _ := pid.Identify()
			defer func() { _ = helper.Signal(os.Kill) }()
			read := make(chan struct{})
			go func() {
				_, _ = io.ReadAll(tree.Stderr)
				close(read)
			}()
			tree.Stop(100 * time.Millisecond)
			if id, found := tree.Detached(3 * time.Second); found != c.left || helper.Runs() != c.left || found && id != helper {
				t.Errorf("found %v (%v); the helper %v runs: %v", id, found, helper, helper.Runs())
			}
			select {
			case <-read:
			case <-time.After(30 * time.Second):
				t.Error("the helper's pipe keeps a reader waiting")
			}
		})
	}
}
