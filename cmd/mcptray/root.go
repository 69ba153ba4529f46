package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"mcptray/internal/sys/build"
)

func newRoot(o *options) *cobra.Command {
	cobra.MousetrapHelpText = "" // a double click in Explorer is how many start the tray
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "mcptray",
		Args:          noArguments,
		Version:       build.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := o.open(cmd.Context())
			if err != nil {
				return err
			}
			return w.Tray(cmd.Context())
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError{cause: err, command: cmd} })
	o.addShared(root.PersistentFlags())
	o.addMonitoring(root.Flags())
	root.AddCommand(newCheck(o), newWhy(o), newList(o), newTools(o), newWatch(o), newStatus(o), newRefresh(), newQuit(), newAlerts(o))
	root.AddCommand(newLogin(o), newLogout(o), newAutostart(o), newDSHPlugin(o), &cobra.Command{
		Use:  "version",
		Args: noArguments,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("mcptray %s %s/%s\n", build.Version(), runtime.GOOS, runtime.GOARCH)
		},
	})
	localizeHelp(root, o.language)
	return root
}

func newWatch(o *options) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "watch",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := o.open(cmd.Context())
			if err == nil {
				w.Watch(cmd.Context(), asJSON)
			}
			return err
		},
	}
	o.addMonitoring(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}
