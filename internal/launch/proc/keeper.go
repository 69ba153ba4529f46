package proc

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// finishFlag makes this program take over an ending. As a flag, it is refused by a release that does not know it.
const finishFlag = "--finish-launch"

// This is not left to main: any program that starts a keeper, a test too, is run again by it, and must then do nothing else.
func init() {
	if isFinisher() {
		finish()
		os.Exit(0)
	}
}

func isFinisher() bool { return len(os.Args) == 2 && os.Args[1] == finishFlag }

// finish ends the launch of an mcptray that has gone.
func finish() {
	var e ending
	notes := json.NewDecoder(os.Stdin)
	for notes.More() { // each adds to those before it
		if notes.Decode(&e) != nil {
			break
		}
	}
	if e.Group == 0 {
		e.Group = findGroup(e.Mark)
	}
	if e.Group != 0 {
		e.endProcesses(nil)
	}
	e.removeContainers()
}

// A keeper is a process that finishes one launch's ending once its input closes, which the system sees to however
// mcptray dies. It is started first, so that the command is never without one. A nil keeper does nothing.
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
