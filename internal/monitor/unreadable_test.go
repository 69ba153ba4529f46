package monitor

import (
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

func TestAConfigThatStaysUnreadableIsToldOnce(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		told := func(want int) {
			t.Helper()
			w.locked(func() {
				if len(w.alerts) != want {
					t.Errorf("notified %q, want %d", w.alerts, want)
				}
				w.alerts = nil
			})
		}
		typo := []health.Problem{{File: "mcp.json", Line: 3, Unreadable: true, Reason: health.Reason{Cause: health.CauseNotAFile}}}
		w.start()
		w.edit(func() { w.problems = typo })
		w.edit(func() { w.problems = nil })
		w.pass(time.Minute)
		told(0)

		w.edit(func() { w.problems = typo })
		w.pass(5 * time.Second)
		told(1)
		w.edit(func() { w.problems[0].Line = 4 })
		w.start()
		w.pass(time.Hour)
		told(0)

		w.edit(func() { w.problems = nil })
		w.edit(func() { w.problems = typo })
		w.pass(time.Minute)
		told(1)
	})
}
