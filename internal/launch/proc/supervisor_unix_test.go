//go:build linux || darwin

package proc

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"
	"time"
)

// Closing a supervisor's input is all that it sees of mcptray's death.
func TestASupervisorEndsTheCommand(t *testing.T) {
	for _, situation := range []string{"before it has heard of the start", "after our program was removed"} {
		t.Run(situation, func(t *testing.T) {
			shell, removed := supervisorShell(), situation == "after our program was removed"
			if removed {
				shell.Args[len(shell.Args)-1] = t.TempDir() + "/gone"
			}
			s, err := startSupervisor(shell)
			if err != nil {
				t.Fatal(err)
			}
			cmd, _ := command("/bin/sh", Spec{Command: "sh", Args: []string{"-c", "sleep 60 <&0 & exec sleep 60"}, Environ: os.Environ()})
			childIn, stdin, _ := os.Pipe()
			defer closeAll(childIn, stdin)
			cmd.Stdin = childIn
			output, _ := cmd.StdoutPipe()
			s.tell(ending{Mark: mark(cmd)})
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if removed {
				_, _ = fmt.Fprintln(s.input, -cmd.Process.Pid)
			}
			_ = s.input.Close()
			began := time.Now()
			_, _ = io.ReadAll(output) // ends when both have
			_ = cmd.Wait()
			_ = s.cmd.Wait()
			if !cmd.ProcessState.Sys().(syscall.WaitStatus).Signaled() || time.Since(began) > 55*time.Second {
				t.Error("a process ran to its own end")
			}
		})
	}
}
