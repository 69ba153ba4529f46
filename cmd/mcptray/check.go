package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"mcptray/internal/app"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
)

type checkCommand struct {
	*options
	json, strict bool
	out          string
	lock         lockFile
}

func newCheck(o *options) *cobra.Command {
	c := &checkCommand{options: o}
	cmd := &cobra.Command{
		Use: "check [NAME|URL...]",
		RunE: func(cmd *cobra.Command, names []string) error {
			if c.lock.path == "" && (c.lock.update || cmd.Flags().Changed("lock")) {
				return newUsageError(cmd, i18n.LockNeeded)
			}
			return c.run(cmd.Context(), names)
		},
	}
	cmd.Flags().BoolVar(&c.json, "json", false, "")
	cmd.Flags().StringVar(&c.out, "out", "", "")
	cmd.Flags().BoolVar(&c.strict, "strict", false, "")
	cmd.Flags().StringVar(&c.lock.path, "lock", "", "")
	cmd.Flags().BoolVar(&c.lock.update, "update-lock", false, "")
	return cmd
}

func (c *checkCommand) run(ctx context.Context, names []string) error {
	w, r, err := c.read(ctx, names)
	if err != nil {
		return err
	}
	depth, inputs := app.WithCounts, r.Consulted
	if c.lock.path != "" {
		if err := c.lock.read(w); err != nil {
			return err
		}
		depth, inputs, c.lock.named = app.WithDefinitions, append(slices.Clone(inputs), c.lock.path), len(names) > 0
	}
	snapshot := w.Check(ctx, r, depth)
	if ctx.Err() != nil {
		return exitInterrupted
	}
	var differences []health.Difference
	if c.lock.path != "" && !c.lock.update {
		differences = c.lock.differences(snapshot)
	}
	exit := exitFor(snapshot, c.strict)
	if err := c.write(ctx, w, snapshot, differences, inputs); err != nil {
		output.Complain(err.Error())
		exit = cmp.Or[error](exit, exitUsage)
	}
	out := w.Terminal(os.Stdout)
	if c.json {
		out = w.Terminal(os.Stderr)
	}
	switch {
	case c.lock.update:
		return cmp.Or(c.lock.write(ctx, w, out, snapshot, r.Consulted), exit)
	case c.lock.path != "":
		c.lock.printVerdict(out, differences)
	}
	if len(differences) > 0 {
		return exitFailed
	}
	return exit
}

// exitFor gives the exit code for a round of checks, or nil for 0.
func exitFor(snapshot *health.Snapshot, strict bool) error {
	fails := func(server health.Server) bool {
		if server.Old { // the monitor has yet to check it again
			return false
		}
		unjudged := server.State == health.Skipped && !server.Reason.Cause.LeftOut()
		return server.State == health.Dead || strict && (server.State == health.Warn || unjudged || server.FailsAfresh())
	}
	switch {
	case slices.ContainsFunc(snapshot.Servers, fails):
		return exitFailed
	case snapshot.Unreadable() || snapshot.FoundNothing():
		return exitUsage
	}
	return nil
}

func (c *checkCommand) write(
	ctx context.Context, w *app.Workspace, snapshot *health.Snapshot, differences []health.Difference, configs []string,
) error {
	var encoded bytes.Buffer
	if c.json || c.out != "" {
		data := output.Full(snapshot)
		data.Differences = differences
		if err := output.WriteJSON(&encoded, data); err != nil {
			return err
		}
	}
	var printed, saved error
	if c.json {
		_, printed = os.Stdout.Write(encoded.Bytes())
	} else {
		w.Terminal(os.Stdout).Table(snapshot)
	}
	w.Terminal(os.Stderr).NoServers(snapshot)
	if c.out != "" {
		if err := replaceFile(ctx, c.out, &encoded, configs); err != nil {
			saved = fmt.Errorf("--out %s: %s", c.out, w.Language().Error(err))
		}
	}
	return errors.Join(printed, saved)
}

// replaceFile never leaves half a file, and never takes the place of a link, a device
// or one of the configs.
func replaceFile(ctx context.Context, path string, content *bytes.Buffer, configs []string) error {
	if _, err := os.Lstat(path); err != nil {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return errors.Unwrap(err) // or the message would name a temporary file
		}
		return atomic.WriteFile(path, content)
	}
	existing, err := os.Stat(path)
	if err != nil || !existing.Mode().IsRegular() { // the former is a link to a file not yet there
		written := make(chan error, 1)
		go func() { written <- os.WriteFile(path, content.Bytes(), 0o600) }()
		select {
		case err := <-written:
			return err
		case <-ctx.Done(): // a pipe waits for its reader
			return ctx.Err()
		}
	}
	for _, config := range configs {
		if info, err := os.Stat(config); err == nil && os.SameFile(info, existing) {
			return i18n.NewError(i18n.UsageIsAConfig)
		}
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return atomic.WriteFile(path, content)
}
