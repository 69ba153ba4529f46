package jsvalue

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"mcptray/internal/sys/child"
)

const evaluateTask child.Task = "--evaluate-js"

const (
	startTimeout = 20 * time.Second // a virus scanner may hold up a new process
	evalTimeout  = 2 * time.Second  // ordinary expressions take under a millisecond
	memoryLimit  = 160 << 20
	cpuLimit     = time.Minute // for all the expressions of one pass
)

var errNoAnswer = errors.New("the evaluator did not answer")

func init() { evaluateTask.Serve(serve) }

// serve answers each request on stdin with a result on stdout, each one JSON value.
func serve() (exitCode int) {
	child.Limit(memoryLimit, cpuLimit)
	requests := make(chan request)
	go func() {
		results := json.NewEncoder(os.Stdout)
		for next := range requests {
			if results.Encode(evaluate(next)) != nil {
				os.Exit(1)
			}
		}
	}()
	// Reading goes on during an evaluation, so the death of the parent ends a runaway too.
	for input := json.NewDecoder(os.Stdin); ; {
		var next request
		if input.Decode(&next) != nil {
			return 0
		}
		requests <- next
	}
}

// A worker is the parent's handle on a process that serves.
type worker struct {
	command  *exec.Cmd
	requests io.Writer
	results  *json.Decoder
}

func startWorker() (*worker, error) {
	command, err := evaluateTask.Command()
	if err != nil {
		return nil, err
	}
	command.Env = []string{}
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
	w := &worker{command, requests, json.NewDecoder(results)}
	// An empty request first, so that start-up is not charged to an expression.
	if _, err := w.exchange([]byte("{}"), startTimeout); err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

func (w *worker) exchange(message []byte, timeout time.Duration) (Result, error) {
	deadline := time.AfterFunc(timeout, func() { _ = w.command.Process.Kill() })
	var result Result
	_, err := w.requests.Write(message)
	if err == nil {
		err = w.results.Decode(&result)
	}
	if inTime := deadline.Stop(); err != nil || !inTime {
		return Result{}, errNoAnswer
	}
	return result, nil
}

func (w *worker) stop() {
	_ = w.command.Process.Kill()
	_ = w.command.Wait() // reports the kill
}
