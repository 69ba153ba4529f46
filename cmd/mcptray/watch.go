package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"mcptray/internal/check"
	"mcptray/internal/demo"
	"mcptray/internal/report"
	"mcptray/internal/status"
	"mcptray/internal/web"
	"mcptray/internal/words"
)

func newWatch(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Keep checking in a terminal, or as a service",
		Long:  "Run the monitor without a tray: print the table, then a line for each change.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := openWorkspace(cmd.Context(), o)
			if err == nil {
				watch(cmd.Context(), w, o)
			}
			return err
		},
	}
	o.addMonitoring(cmd.Flags())
	return cmd
}

func watch(ctx context.Context, w *workspace, o *options) {
	if w.store.Lock() != nil {
		complain(w.say(words.NotStoring))
	}
	out := w.terminal(os.Stdout)
	if o.demo {
		out.Line(w.say(words.DemoIntro) + "\n")
	}
	s := startService(ctx, w, o, audience{
		announce:     func(words.Language, status.Alert) {}, // each change gets its line anyway
		listening:    w.printAddresses,
		cannotListen: func(detail, hint string) { complain(detail + "; " + hint) },
	})
	defer s.stop()

	ctx, end := context.WithCancel(ctx)
	defer end()
	feed, demoFailed := report.Feed{Terminal: out}, false
	s.follow(ctx, func(snapshot *status.Snapshot) {
		feed.Show(snapshot, time.Now())
		if !o.demo {
			return
		}
		if demoFailed = demoFailed || flakyIs(snapshot, check.Dead); demoFailed && flakyIs(snapshot, check.OK) {
			out.Line("\n" + w.say(words.DemoEnd))
			end()
		}
	})
}

func flakyIs(snapshot *status.Snapshot, state check.State) bool {
	return slices.ContainsFunc(snapshot.Servers, func(server status.Server) bool { return server.Name == demo.Flaky && server.State == state })
}

func (w *workspace) printAddresses(server *web.Server) {
	route, page := server.Addresses()
	w.terminal(os.Stdout).Line(w.say(words.StatusAt, "url", route) + "\n" + w.say(words.DetailsAt, "url", page))
}
