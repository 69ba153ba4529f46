package proc

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"

	"mcptray/internal/sys/child"
)

const finishTask child.Task = "--finish-launch"

func init() { finishTask.Serve(finish) }

// finish ends the launch of an mcptray that has gone.
func finish() (exitCode int) {
	var e ending
	notes := json.NewDecoder(os.Stdin)
	for notes.More() { // each adds to those before it
		if notes.Decode(&e) != nil {
			break
		}
	}
	for _, output := range e.Outputs {
		go func() { _, _ = io.Copy(io.Discard, os.NewFile(output, "output")) }()
	}
	if e.Group == 0 {
		e.Group = findGroup(e.Mark)
	}
	if e.Group != 0 {
		await(ExitGrace, e.Group.isEmpty) // its input has closed with mcptray
		e.endProcesses(nil)
	}
	e.removeContainers()
	return 0
}

// A supervisor is a process that finishes one launch's ending once its input closes, which the system sees to however
// mcptray dies. It is started first, so that the command is never without one. It also keeps the command's outputs
// open, or a server that logs as it leaves would die of a broken pipe. A nil supervisor does nothing.
type supervisor struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

func startSupervisor(cmd *exec.Cmd) (*supervisor, error) {
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the clean-up helper: %w", err)
	}
	return &supervisor{cmd, input}, nil
}

// tell passes on the fields that are set.
func (s *supervisor) tell(news ending) {
	if s != nil {
		_ = json.NewEncoder(s.input).Encode(news) // fails only if someone killed the supervisor
	}
}

func (s *supervisor) dismiss() {
	if s != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	}
}
