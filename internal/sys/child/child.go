// Package child runs this program again, for a task that may crash, run away or have to outlive it.
package child

import (
	"os"
	"os/exec"
	"runtime/metrics"
	"time"

	"mcptray/internal/sys/process"
)

// A Task is the flag that makes the program do one thing and exit. A release that does not know the flag refuses it.
type Task string

// Running reports whether this process was started for the task.
func (t Task) Running() bool { return len(os.Args) == 2 && os.Args[1] == string(t) }

// Serve does the task and exits with its code, if this process was started for it. Call it from init: then any
// program that can start the task, a test too, can also do it.
func (t Task) Serve(do func() (exitCode int)) {
	if t.Running() {
		os.Exit(do())
	}
}

// Command prepares a process for the task, with no window and out of reach of Ctrl-C.
func (t Task) Command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, string(t))
	cmd.SysProcAttr = withoutConsole()
	return cmd, nil
}

// ExitOverLimit is the exit code of a process that Limit has ended.
const ExitOverLimit = 9

// Limit ends this process once it holds more memory, or has used more processor time, than given. The wall clock
// does not count, so a machine that sleeps or stalls ends nothing.
func Limit(memory uint64, cpu time.Duration) {
	go func() {
		mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
		for range time.Tick(10 * time.Millisecond) {
			if metrics.Read(mapped); mapped[0].Value.Uint64() > memory || process.PID(os.Getpid()).CPU() > cpu {
				os.Exit(ExitOverLimit)
			}
		}
	}()
}
