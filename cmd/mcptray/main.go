// Command mcptray shows in the system tray whether the configured MCP servers work.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"mcptray/internal/app"
	"mcptray/internal/output"
	"mcptray/internal/sys/process"
)

// An exitCode is an error that sets the exit code and prints nothing.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitNoMonitor   exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func main() {
	log.SetOutput(io.Discard) // libraries log what servers send; only the monitor keeps a log
	process.Exit(run())
}

func run() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait for the clean-up

	o := &options{}
	err := newRoot(o).ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = exitInterrupted
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if mistake, ok := errors.AsType[usageError](err); ok {
		output.Complain(mistake.text(o.language()))
	} else if !errors.Is(err, app.ErrUnknownName) {
		output.Complain(o.language().Error(err))
	}
	if errors.Is(err, app.ErrNoMonitor) {
		return int(exitNoMonitor)
	}
	return int(exitUsage)
}
