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

// Closing a keeper's input is all that it sees of mcptray's death.
func TestAKeeperEndsTheCommand(t *testing.T) {
	for _, situation := range []string{"before it has heard of the start", "after our program was removed"} {
		t.Run(situation, func(t *testing.T) {
			shell, removed := keeperShell(), situation == "after our program was removed"
			if removed {
				shell.Args[len(shell.Args)-1] = t.TempDir() + "/gone"
			}
			k, err := startKeeper(shell)
			if err != nil {
				t.Fatal(err)
			}
			cmd, _ := command("/bin/sh", Spec{Command: "sh", Args: []string{"-c", "sleep 60 <&0 & exec sleep 60"}, Environ: os.Environ()})
			childIn, stdin, _ := os.Pipe()
			defer closeAll(childIn, stdin)
			cmd.Stdin = childIn
			output, _ := cmd.StdoutPipe()
			k.tell(ending{Mark: mark(cmd)})
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if removed {
				_, _ = fmt.Fprintln(k.input, -cmd.Process.Pid)
			}
			_ = k.input.Close()
			began := time.Now()
			_, _ = io.ReadAll(output) // ends when both have
			_ = cmd.Wait()
			_ = k.cmd.Wait()
			if !cmd.ProcessState.Sys().(syscall.WaitStatus).Signaled() || time.Since(began) > 55*time.Second {
				t.Error("a process ran to its own end")
			}
		})
	}
}
