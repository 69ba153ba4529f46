package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
)

func newList(o *options) *cobra.Command {
	var asJSON, showSecrets, strict bool
	cmd := &cobra.Command{
		Use:  "list",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, r, err := o.read(cmd.Context(), nil)
			if err != nil {
				return err
			}
			if strict {
				r.Base.Problems = append(r.Base.Problems, r.RefusedOnceApproved()...)
			}
			list := output.NewList(r.Entries(showSecrets), &r.Base)
			if asJSON {
				err = output.WriteJSON(os.Stdout, list)
			} else {
				w.Terminal(os.Stdout).List(list, &r.Base)
			}
			if len(r.Servers) == 0 {
				w.Terminal(os.Stderr).NoServers(&r.Base)
			}
			if refusals := w.Refusals(r); strict && refusals > 0 {
				output.Complain(w.Language().Count(i18n.TerminalWouldRefuse, refusals))
				return exitFailed
			}
			// In CI, a mistyped --project must not pass.
			noProject := slices.ContainsFunc(r.Base.Problems, func(p health.Problem) bool { return p.Reason.Cause == health.CauseNoProject })
			if err == nil && (r.Base.Unreadable() || strict && noProject) {
				return exitUsage
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	cmd.Flags().BoolVar(&showSecrets, "show-secrets", false, "")
	cmd.Flags().BoolVar(&strict, "strict", false, "")
	return cmd
}
