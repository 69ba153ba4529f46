package output

import (
	"strconv"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// Delivery prints what became of a test alert, by the destination's line in the settings. The failure is zero if it arrived.
func (t Terminal) Delivery(label string, line int, failure health.Reason) {
	state, outcome, hint := health.OK, t.Language.Say(i18n.AlertDelivered), ""
	switch {
	case failure.Cause == health.CauseUndelivered: // its hint speaks of retries, and a test has none
		state, outcome = health.Dead, t.Language.Say(i18n.AlertNotDelivered, "why", failure.Text)
	case !failure.IsZero():
		state, outcome, hint = health.Dead, t.Language.Detail(failure), t.Language.Hint(failure)
	}
	name := t.Language.Say(i18n.DestinationAt, "kind", label, "line", strconv.Itoa(line))
	t.grid([]row{{cells: []cell{{text: i18n.Mark(state) + " " + name, ink: stateInks[state]}, {text: outcome}}, below: t.hint(hint)}})
}
