package process

import (
	"context"
	"time"
)

// An Ending is how a process ended.
type Ending uint8

// The endings.
const (
	Untold      Ending = iota // the system does not say
	Clean                     // exit code 0
	Interrupted               // SIGINT, SIGHUP or a console's Ctrl+C
	Terminated                // SIGTERM; on Windows code 1, which is how programs there stop one another
	Killed                    // SIGKILL
	Failed                    // any other exit code or signal
	Crashed                   // a signal such as SIGSEGV or SIGABRT, or an exception on Windows
)

// pollEvery is for systems that cannot wait for a stranger's end, such as Linux before 5.3.
const pollEvery = time.Second

// OnEnd calls report, from another goroutine, once the process has ended. It gives up when ctx does.
// It takes hold of the process before it returns, so no later end loses its status.
func (id ID) OnEnd(ctx context.Context, report func(Ending)) {
	wait, err := id.PID.hold()
	if err != nil {
		wait = id.poll
	}
	same := id.holdsItsPID()
	go func() {
		waiting, stop := context.WithCancel(ctx)
		defer stop()
		if !same {
			stop() // what we hold may be another process: wait only lets go of it
		}
		ending := wait(waiting)
		if !same {
			ending = Untold
		}
		if ctx.Err() == nil {
			report(ending)
		}
	}()
}

// A waiter blocks until a process or the context ends, and frees what it holds.
type waiter func(context.Context) Ending

func (id ID) poll(ctx context.Context) Ending {
	for ctx.Err() == nil && id.Runs() {
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
	return Untold
}
