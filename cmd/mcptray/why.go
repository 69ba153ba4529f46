package main

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcptray/internal/app"
	"mcptray/internal/output"
)

func newWhy(o *options) *cobra.Command {
	var asJSON, strict, lost bool
	cmd := &cobra.Command{
		Use: "why [NAME...]",
		RunE: func(cmd *cobra.Command, names []string) error {
			if lost {
				if err := noArguments(cmd, names); err != nil {
					return err
				}
				output.To(os.Stdout, o.language()).Lost(app.LostHere())
				return nil
			}
			w, err := o.open(cmd.Context())
			if err != nil {
				return err
			}
			why, err := w.Why(cmd.Context(), names)
			if err != nil {
				return err
			}
			if asJSON {
				err = output.WriteJSON(os.Stdout, why.Data())
			} else {
				w.Terminal(os.Stdout).Why(why, time.Now())
			}
			w.Terminal(os.Stderr).NoServers(why.Snapshot)
			return cmp.Or(err, exitFor(why.Snapshot, strict))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	cmd.Flags().BoolVar(&strict, "strict", false, "")
	cmd.Flags().BoolVar(&lost, "lost", false, "")
	return cmd
}
