package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"mcptray/internal/app"
	"mcptray/internal/output"
)

func newTools(o *options) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "tools [NAME...]",
		RunE: func(cmd *cobra.Command, names []string) error {
			ctx := cmd.Context()
			w, r, err := o.read(ctx, names)
			if err != nil {
				return err
			}
			snapshot := w.Check(ctx, r, app.WithTools)
			if ctx.Err() != nil {
				return exitInterrupted
			}
			if asJSON {
				err = output.WriteJSON(os.Stdout, output.NewTools(snapshot))
			} else {
				w.Terminal(os.Stdout).Tools(snapshot)
			}
			w.Terminal(os.Stderr).NoServers(snapshot)
			return cmp.Or(err, exitFor(snapshot, false))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}
