package main

import (
	"github.com/spf13/cobra"

	"mcptray/internal/health/i18n"
)

func newAlerts(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:  "alerts",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return newUsageError(cmd, i18n.UsageNeedsArgument, "usage", "alerts test")
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:  "test",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := o.open(cmd.Context())
			if err != nil {
				return err
			}
			switch test := w.TestAlerts(cmd.Context()); {
			case cmd.Context().Err() != nil:
				return exitInterrupted
			case test.Failed > 0:
				return exitFailed
			case test.BadSettings || test.Sent == 0:
				return exitUsage
			}
			return nil
		},
	})
	return cmd
}
