package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/sys/autostart"
)

func newAutostart(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:       "autostart on|off|status",
		ValidArgs: []string{"on", "off", "status"},
		Args:      oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := o.open(cmd.Context())
			if err != nil {
				return err
			}
			if o.demo {
				return errors.New(w.Say(i18n.TerminalNoDemo))
			}
			if args[0] != "status" {
				err = w.SetStartAtLogin(args[0] == "on")
			}
			switch {
			case err != nil:
				output.Complain(err.Error())
				return exitFailed
			case autostart.Enabled():
				fmt.Println("on (" + autostart.Place() + ")")
			default:
				fmt.Println("off")
			}
			return nil
		},
	}
	o.addMonitoring(cmd.Flags())
	return cmd
}
