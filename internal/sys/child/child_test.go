package child

import (
	"fmt"
	"testing"
	"time"
)

const (
	echoTask  Task = "--echo"
	hoardTask Task = "--hoard"
	spinTask  Task = "--spin"
	sleepTask Task = "--sleep"
)

func init() {
	echoTask.Serve(func() int {
		fmt.Print("served")
		return 3
	})
	hoardTask.Serve(func() int {
		Limit(64<<20, time.Hour)
		var kept [][]byte
		for len(kept) < 1000 {
			kept = append(kept, make([]byte, 1<<20))
			time.Sleep(time.Millisecond)
		}
		return 0
	})
	spinTask.Serve(func() int {
		Limit(1<<30, 100*time.Millisecond)
		for began := time.Now(); time.Since(began) < time.Minute; {
			continue
		}
		return 0
	})
	sleepTask.Serve(func() int {
		Limit(1<<30, time.Second)
		time.Sleep(1200 * time.Millisecond)
		return 0
	})
}

func TestATaskDoesNothingElseAndKeepsToItsLimits(t *testing.T) {
	for task, want := range map[Task]struct {
		code   int
		output string
	}{echoTask: {3, "served"}, hoardTask: {code: ExitOverLimit}, spinTask: {code: ExitOverLimit}, sleepTask: {}} {
		cmd, err := task.Command()
		if err != nil {
			t.Fatal(err)
		}
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want.code || string(output) != want.output {
			t.Errorf("%s: %v, with output %q", task, cmd.ProcessState, output)
		}
	}
}
