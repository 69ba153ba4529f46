// Package proc starts a command so that its whole process tree can be ended, even
// if mcptray itself is killed.
package proc

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"mcptray/internal/launch"
	"mcptray/internal/sys/process"
)

// A Spec describes a command to start. No shell reads it.
type Spec struct {
	Command string
	Args    []string
	Environ []string // the whole environment
	Dir     string
	Care    launch.Aftercare
}

// A Tree is a started command with everything that it starts in turn.
type Tree struct {
	Stdin, Stdout, Stderr *os.File

	cmd        *exec.Cmd
	ending     ending
	supervisor *supervisor
	exited     chan struct{}
	stop       sync.Once
	cpu        time.Duration
	// earlier are the processes from before the start, in order. None of them can be the command's.
	earlier     []process.PID
	descendants []process.ID // as Stop found them
}

const (
	// ExitGrace is how long the TypeScript SDK lets a server take to leave: after its input closes, and again after SIGTERM.
	ExitGrace = 2 * time.Second
	// killWait bounds the wait for a killed process, which may be stuck in the kernel.
	killWait = 2 * time.Second
)

// MarkVariable is added to a command's environment on Unix, with a value that tells its processes from all others.
const MarkVariable = "MCPTRAY_LAUNCH"

// Start runs the command with its three streams piped. The caller must call Stop.
func Start(spec Spec) (*Tree, error) {
	path, err := LookPath(spec.Command, spec.Environ, spec.Dir)
	if err != nil {
		return nil, err
	}
	// Never nil: exec would hand the child our own environment.
	spec.Environ = append([]string{}, spec.Environ...)
	cmd, err := command(path, spec)
	if err != nil {
		return nil, err
	}
	cmd.Dir = spec.Dir

	// Our own pipes, not exec's: Wait would close those under the reader, or hang on a
	// grandchild that holds them.
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr

	tree := &Tree{Stdin: stdin, Stdout: stdout, Stderr: stderr, cmd: cmd, ending: newEnding(spec), exited: make(chan struct{})}
	tree.earlier = slices.Sorted(slices.Values(process.All()))
	if err = errors.Join(errIn, errOut, errErr); err == nil {
		tree.supervisor, err = startSupervised(cmd, &tree.ending, stdout, stderr)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
		close(tree.exited)
	}()
	return tree, nil
}

// Exited is closed once the command itself has ended; its children may live on.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Exit gives the exit code, or -1 and the name of the signal. Wait for Exited first.
func (t *Tree) Exit() (code int, signal string) {
	return t.cmd.ProcessState.ExitCode(), signalName(t.cmd.ProcessState)
}

// Stop closes the command's input, gives the whole tree grace to leave by itself, and then ends what is left, but for
// a process in a session of its own. An installer that is at work gets up to a minute more.
func (t *Tree) Stop(grace time.Duration) {
	t.stop.Do(func() {
		t.cpu = t.ending.Group.cpu()        // now, since a process that nobody waits for takes its account with it
		t.descendants = t.findDescendants() // now, while their parents still lead to them
		closeAll(t.Stdin)
		deadline := time.Now().Add(grace)
		t.awaitExit(grace)
		await(time.Until(deadline), t.ending.Group.isEmpty) // a wrapper may leave before its server
		t.ending.endProcesses(t.supervisor)
		exited := t.awaitExit(killWait)
		if exited {
			t.cpu = max(t.cpu, t.cmd.ProcessState.UserTime()+t.cmd.ProcessState.SystemTime())
		}
		closeAll(t.Stdout, t.Stderr)
		if !exited || !t.cmd.ProcessState.Success() { // else its container has ended, and --rm has done the rest
			t.ending.removeContainers()
		}
		t.supervisor.dismiss()
	})
}

// CPU is the processor time that the command and its descendants have used. Call Stop first.
func (t *Tree) CPU() time.Duration { return t.cpu }

func (t *Tree) awaitExit(limit time.Duration) (exited bool) {
	select {
	case <-t.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
