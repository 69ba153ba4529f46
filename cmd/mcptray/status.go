package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mcptray/internal/app"
	"mcptray/internal/clients"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
)

func newStatus(o *options) *cobra.Command {
	format := output.StatusText
	cmd := &cobra.Command{
		Use:  "status",
		Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			running := app.FindRunning()
			if err := running.Current(); err != nil && format == output.StatusRoute {
				return cmp.Or[error](output.WriteJSONLine(os.Stdout, output.Envelope{Error: new(err.Error())}), exitNoMonitor)
			}
			snapshot := running.Snapshot
			if snapshot == nil {
				return cmp.Or[error](output.WriteStatus(os.Stdout, format, nil, o.language()), exitNoMonitor)
			}
			if len(o.clients) > 0 {
				snapshot = diagnose.ForClients(snapshot, o.clients, clients.OwnerOf)
			}
			err := output.WriteStatus(os.Stdout, format, snapshot, i18n.Choose(snapshot.Language))
			if err == nil && snapshot.Overall() == health.Dead {
				return exitFailed
			}
			return err
		},
	}
	cmd.Flags().Func("format", "", func(text string) error {
		format = output.StatusFormat(text)
		public := []output.StatusFormat{output.StatusText, output.StatusJSON, output.StatusWaybar, output.StatusRoute}
		if !slices.Contains(public, format) && format != output.StatusPill {
			return i18n.NewError(i18n.UsageWantOneOf, "choices", "text, json, waybar, route")
		}
		return nil
	})
	return cmd
}
