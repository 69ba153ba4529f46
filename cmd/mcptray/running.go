package main

import (
	"github.com/spf13/cobra"

	"mcptray/internal/app"
)

func newRefresh() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use: "refresh [NAME...]",
		RunE: func(cmd *cobra.Command, names []string) error {
			return app.FindRunning().Refresh(cmd.Context(), names, wait)
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "")
	return cmd
}

func newQuit() *cobra.Command {
	return &cobra.Command{
		Use:  "quit",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return app.FindRunning().Quit(cmd.Context()) },
	}
}
