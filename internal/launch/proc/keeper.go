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

// A keeper is a process that finishes one launch's ending once its input closes, which the system sees to however
// mcptray dies. It is started first, so that the command is never without one. It also keeps the command's outputs
// open, or a server that logs as it leaves would die of a broken pipe. A nil keeper does nothing.
type keeper struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

func startKeeper(cmd *exec.Cmd) (*keeper, error) {
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the clean-up helper: %w", err)
	}
	return &keeper{cmd, input}, nil
}

// tell passes on the fields that are set.
func (k *keeper) tell(news ending) {
	if k != nil {
		_ = json.NewEncoder(k.input).Encode(news) // fails only if someone killed the keeper
	}
}

func (k *keeper) dismiss() {
	if k != nil {
		_ = k.cmd.Process.Kill()
		_ = k.cmd.Wait()
	}
}
