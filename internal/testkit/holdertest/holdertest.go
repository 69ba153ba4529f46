// Package holdertest stands in for an AI client: a process under a client's name that starts servers and holds their input.
package holdertest

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"

	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/mcptest"
)

const holderVariable = "HOLDERTEST"

// An order is one line of the stand-in's input. It answers each with a pid, or 0.
type order struct {
	Via     []int    // the stand-ins below, through which to pass it on
	Start   []string // a command
	Program string   // what to run under that command line, if not its first word
	Env     []string
	Release int // the pid of a server whose input is to be closed
}

// HoldIfChild acts as a client and exits, if this process was started as one. TestMain must call it.
func HoldIfChild() {
	if os.Getenv(holderVariable) == "" {
		return
	}
	_ = os.Unsetenv(holderVariable)
	children := map[int]pipes{}
	orders, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var next order
		if orders.Decode(&next) != nil {
			os.Exit(0)
		}
		pid := next.Release
		switch {
		case len(next.Via) > 0:
			child := children[next.Via[0]]
			next.Via = next.Via[1:]
			pid = child.ask(next)
		case pid != 0:
			_ = children[pid].input.Close()
		default:
			cmd := exec.Command(cmp.Or(next.Program, next.Start[0]))
			cmd.Args, cmd.Env = next.Start, append(os.Environ(), next.Env...)
			if child, err := start(cmd); err == nil {
				pid, children[cmd.Process.Pid] = cmd.Process.Pid, child
				go func() { _ = cmd.Wait() }()
			}
		}
		_ = answers.Encode(pid)
	}
}

type pipes struct {
	input   io.WriteCloser
	answers *json.Decoder
}

func start(cmd *exec.Cmd) (pipes, error) {
	input, _ := cmd.StdinPipe() // Start fails if these do
	output, _ := cmd.StdoutPipe()
	return pipes{input, json.NewDecoder(output)}, cmd.Start()
}

func (p pipes) ask(next order) (pid int) {
	if json.NewEncoder(p.input).Encode(next) == nil {
		_ = p.answers.Decode(&pid)
	}
	return pid
}

// A Holder is a running stand-in.
type Holder struct {
	t     testing.TB
	cmd   *exec.Cmd // the topmost one
	pipes pipes
	via   []int // the pids from below that one down to this one
}

// Start runs the test binary in a folder, with the command line of a client. It ends with the test.
func Start(t testing.TB, folder string, args ...string) *Holder {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	h := &Holder{t: t, cmd: &exec.Cmd{Path: self, Args: args, Dir: folder, Env: append(os.Environ(), holderVariable+"=1")}}
	if h.pipes, err = start(h.cmd); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Kill)
	return h
}

// PID is the stand-in's process id.
func (h *Holder) PID() int {
	if len(h.via) > 0 {
		return h.via[len(h.via)-1]
	}
	return h.cmd.Process.Pid
}

// Pose starts the test binary under a command line, with more variables, and gives its pid.
func (h *Holder) Pose(env []string, args ...string) int {
	h.t.Helper()
	return h.ask(order{Start: args, Program: h.cmd.Path, Env: env})
}

// Child starts another stand-in below this one. It ends when this one does, or with the test.
func (h *Holder) Child(args ...string) *Holder {
	h.t.Helper()
	child := *h
	child.via = append(slices.Clip(h.via), h.Pose([]string{holderVariable + "=1"}, args...))
	id, _ := process.PID(child.PID()).Identify()
	h.t.Cleanup(func() { // or the next test would find it
		_ = id.Signal(os.Kill)
		mcptest.Eventually(h.t, "the stand-in ends", func() bool { return !id.Runs() })
	})
	return &child
}

// Serve starts a server with more variables, and gives its pid. The server should end when its input does.
func (h *Holder) Serve(env []string, command ...string) int {
	h.t.Helper()
	return h.ask(order{Start: command, Env: env})
}

// Release closes a server's input, as a client does to stop it.
func (h *Holder) Release(pid int) {
	h.t.Helper()
	h.ask(order{Release: pid})
}

// Kill ends the topmost stand-in alone.
func (h *Holder) Kill() {
	_ = h.cmd.Process.Kill() // fails the second time
	_ = h.cmd.Wait()
}

func (h *Holder) ask(next order) int {
	h.t.Helper()
	next.Via = h.via
	pid := h.pipes.ask(next)
	if pid == 0 {
		h.t.Fatalf("the stand-in failed at %+v", next)
	}
	return pid
}
