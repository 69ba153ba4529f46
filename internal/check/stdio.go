package check

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync/atomic"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
)

const (
	// drainWait lets the pipes and the exit status catch up with each other. It is
	// bounded because a grandchild can hold a pipe open.
	drainWait = 500 * time.Millisecond
	// helperPatience lets a detached process with one short job, such as a look for updates, end by itself.
	helperPatience = 5 * time.Second

	longestComplaint = 1 << 10
)

type stdioConn struct {
	target      Target
	interpreter string
	tree        *proc.Tree
	restricted  bool // to a launcher's cache
	stop        func()
	running     []proc.Spec
	detached    Helper
	cpu         time.Duration
	messages    *messageStream
	stderr      tail
	stdout      tail // its short lines that are not JSON
	stderrEnded chan struct{}
	longestLine atomic.Int64
	exitCode    *int
	// beforeCall is stderr as it was when a tool was called: a server may log the result, which is never kept.
	beforeCall *string
}

// startStdio takes the context of the whole check, not of a stage.
func startStdio(ctx context.Context, target Target) (*stdioConn, error) {
	started, interpreter := throughInterpreter(target)
	if interpreter != "" && target.NoShebang {
		return nil, health.CauseNoShebang.With(interpreter).At(health.StageStart)
	}
	tree, restricted, err := startCommand(started)
	if err != nil {
		return nil, err
	}
	c := &stdioConn{
		target: target, interpreter: interpreter, tree: tree, restricted: restricted,
		messages: newMessageStream(), stderrEnded: make(chan struct{}),
	}
	c.stop = func() { c.end(ctx) }
	go c.readLines(target.Slot)
	go func() {
		defer close(c.stderrEnded)
		_, _ = io.Copy(&c.stderr, tree.Stderr)
	}()
	return c, nil
}

func (c *stdioConn) readLines(slot LargeReplySlot) {
	reader := bufio.NewReader(meteredReader{source: c.tree.Stdout, total: new(int), slot: slot})
	for {
		line, err := reader.ReadBytes('\n')
		if err != nil { // clients ignore a last line that has no end
			c.messages.end(err)
			_, _ = io.Copy(io.Discard, c.tree.Stdout) // a server that is stuck in a write cannot leave in good order
			return
		}
		c.longestLine.Store(max(c.longestLine.Load(), int64(len(line))))
		if len(line) < longestComplaint && line[0] != '{' {
			_, _ = c.stdout.Write(line)
		}
		c.messages.deliver(line)
	}
}

func (c *stdioConn) send(ctx context.Context, message outgoing) error {
	written := make(chan struct{})
	go func() {
		defer close(written)
		// A failed write means that the process is leaving, which call will explain.
		_, _ = c.tree.Stdin.Write(append(message.encode(), '\n'))
	}()
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *stdioConn) call(ctx context.Context, request outgoing) (incoming, error) {
	untilExit, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-c.tree.Exited():
			sleep(untilExit, drainWait)
			cancel(io.EOF)
		case <-untilExit.Done():
		}
	}()
	if err := c.send(ctx, request); err != nil {
		return incoming{}, err
	}
	reply, err := c.messages.await(untilExit, c, request)
	if errors.Is(err, io.EOF) {
		err = c.explainEnd()
	}
	return reply, err
}

// explainEnd says why the server's output ended.
func (c *stdioConn) explainEnd() health.Reason {
	if !within(drainWait, c.tree.Exited()) {
		return health.Reason{Cause: health.CauseClosed}
	}
	within(drainWait, c.stderrEnded)
	code, signal := c.tree.Exit()
	if signal != "" {
		return health.CauseKilled.With(signal)
	}
	c.exitCode = &code
	return health.CauseExited.With(code)
}

func (c *stdioConn) close() {
	close(c.messages.closed)
	c.stop()
}

// end ends the command's processes, and notes what they were and which is left.
func (c *stdioConn) end(ctx context.Context) {
	if c.target.Monitored {
		c.running = c.tree.Running()
	}
	if c.target.Leaving != nil {
		c.target.Leaving()
	}
	if !stop(ctx, c.target, c.tree) {
		return
	}
	c.cpu = c.tree.CPU()
	if c.target.Monitored && ctx.Err() == nil {
		if helper, found := c.tree.Detached(helperPatience); found {
			c.detached = Helper{PID: int(helper.PID), Program: filepath.Base(helper.PID.Executable())}
		}
	}
}

// report adds what only a process can tell.
func (c *stdioConn) report(result *Result) {
	result.ExitCode, result.Stderr, result.LongestLine = c.exitCode, toUTF8(c.stderr.String()), int(c.longestLine.Load())
	result.CPU, result.Interpreter = c.cpu, c.interpreter
	result.Running, result.Detached = c.running, c.detached
	result.Failure = missedByCmd(c.target, *result)
	if result.Failure.Stage == health.StageHandshake {
		result.Stdout = c.stdout.String()
		if c.restricted && c.exitCode != nil {
			result.NotCached = launch.CacheMiss(result.Stderr + result.Stdout)
		}
	}
	if c.beforeCall != nil && c.exitCode == nil {
		result.Stderr = toUTF8(*c.beforeCall)
	}
}

func within(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

func sleep(ctx context.Context, d time.Duration) { within(d, ctx.Done()) }
