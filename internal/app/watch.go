package app

import (
	"context"
	"os"
	"slices"
	"time"

	"mcptray/internal/app/demo"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
)

// Watch runs the monitor in a terminal until ctx ends. With asJSON, stdout gets the events and nothing else.
func (w *Workspace) Watch(ctx context.Context, asJSON bool) {
	if w.store.Lock() != nil {
		output.Complain(w.Say(i18n.TerminalNotStoring))
		if advice := w.otherMonitor().otherVersion(w.Language()); advice != "" {
			output.Complain(advice)
		}
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	out := w.Terminal(os.Stdout)
	if asJSON {
		out = w.Terminal(os.Stderr)
	}
	if w.options.Demo {
		out.Line(w.Say(i18n.TerminalDemoIntro) + "\n")
	}
	s := w.startService(ctx, audience{
		announce: func(_ context.Context, language i18n.Language, alert health.Alert) (err error) {
			if asJSON {
				err = output.WriteJSONLine(os.Stdout, output.NewEvent(alert, time.Now()))
			} else {
				output.To(os.Stdout, language).News(alert, time.Now())
			}
			if w.options.Demo && slices.ContainsFunc(alert, isFlakyBack) {
				out.Line("\n" + w.Say(i18n.TerminalDemoEnd))
				quit()
			}
			return err
		},
		listening: out.Line,
		trouble:   func(detail, hint string) { output.Complain(detail + "; " + hint) },
	})
	defer s.stop()

	feed := output.Feed{Terminal: out, OnlyProblems: asJSON}
	s.follow(func(snapshot *health.Snapshot) { feed.Show(snapshot, time.Now()) })
}

func isFlakyBack(change health.Change) bool {
	return change.Name == demo.Flaky && change.State == health.OK
}
