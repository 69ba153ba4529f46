package remote

import (
	"context"
	"io"
	"os"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/launch/proc"
)

// runCommand gives the event on stdin only: nothing that a server says gets into an argument or a variable.
func (d *Destination) runCommand(ctx context.Context, alert health.Alert) error {
	event, err := eventLine(alert)
	if err != nil {
		return err
	}
	home, _ := os.UserHomeDir() // the current folder may be a stranger's clone
	_, code, err := run(ctx, proc.Spec{Command: d.words[0], Args: d.words[1:], Environ: os.Environ(), Dir: home}, event, d.timeout)
	if err == nil && code != 0 {
		return failure{Phrase: i18n.DestinationExitCode, Code: code}
	}
	return err
}

// run gives the start of what a command prints, and its exit code. It leaves no process behind.
func run(ctx context.Context, spec proc.Spec, input io.Reader, timeout time.Duration) (output []byte, code int, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tree, err := proc.Start(spec)
	if err != nil {
		return nil, 0, err
	}
	defer tree.Stop(0)
	go func() {
		_, _ = io.Copy(tree.Stdin, input) // a command need not read it
		_ = tree.Stdin.Close()
	}()
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	printed := make(chan []byte, 1)
	go func() {
		const kept = 8 << 10
		start, _ := io.ReadAll(io.LimitReader(tree.Stdout, kept))
		printed <- start
		_, _ = io.Copy(io.Discard, tree.Stdout)
	}()
	select {
	case <-tree.Exited():
	case <-ctx.Done():
		return nil, 0, ctx.Err()
	}
	code, _ = tree.Exit()
	select {
	case output = <-printed:
	case <-time.After(time.Second): // a child of its own holds the pipe
	}
	return output, code, nil
}
