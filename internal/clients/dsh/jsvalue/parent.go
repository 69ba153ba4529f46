package jsvalue

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"mcptray/internal/launch/proc"
)

const (
	startTimeout = 20 * time.Second // a virus scanner may hold up a new process
	evalTimeout  = 2 * time.Second  // ordinary expressions take under a millisecond
)

var (
	errNoAnswer = errors.New("the evaluator did not answer")
	errNested   = errors.New("RunIfChild was not called")
)

// A child is the parent's handle on a running evaluator. Each request and each result
// is one JSON value.
type child struct {
	command  *exec.Cmd
	requests io.Writer
	results  *json.Decoder
}

func startChild() (*child, error) {
	if isChild() { // it would go on to start children without end
		return nil, errNested
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(executable)
	command.Env = []string{childMarker + "=1"}
	command.SysProcAttr = proc.WithoutConsole()
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	results, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{command, requests, json.NewDecoder(results)}
	// An empty request first, so that start-up is not charged to an expression.
	if _, err := c.exchange([]byte("{}"), startTimeout); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *child) exchange(message []byte, timeout time.Duration) (Result, error) {
	deadline := time.AfterFunc(timeout, func() { _ = c.command.Process.Kill() })
	var result Result
	_, err := c.requests.Write(message)
	if err == nil {
		err = c.results.Decode(&result)
	}
	if inTime := deadline.Stop(); err != nil || !inTime {
		return Result{}, errNoAnswer
	}
	return result, nil
}

func (c *child) stop() {
	_ = c.command.Process.Kill()
	_ = c.command.Wait() // reports the kill
}
