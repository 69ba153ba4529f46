package i18n

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/health"
)

// mostNamed is how many changes a notification spells out.
const mostNamed = 5

// Alert words one notification.
func (l Language) Alert(alert health.Alert) (title, body string) {
	if len(alert) == 1 {
		return l.change(alert[0])
	}
	down, warn, back := entered(alert, health.Dead), entered(alert, health.Warn), entered(alert, health.OK)
	if len(back) == len(alert) {
		return l.naming(AlertManyBack, back), l.afterRecovery(back...)
	}
	failing := slices.Concat(down, warn)
	atStart := slices.ContainsFunc(failing, func(c health.Change) bool { return c.AtStart })
	if !atStart && len(failing) < len(alert) {
		return l.naming(AlertManyChanged, alert), l.lines(alert)
	}
	// At the start nothing is known to have changed, so the title says only what is wrong.
	var titles []string
	if len(down) > 0 {
		titles = append(titles, l.naming(AlertManyDown, down))
	}
	if len(warn) > 0 {
		titles = append(titles, l.naming(AlertManyWarn, warn))
	}
	others := slices.DeleteFunc(slices.Clone(alert), func(c health.Change) bool { return c.Kind == health.StateChanged && c.State.Failing() })
	return strings.Join(titles, "; "), l.lines(slices.Concat(failing, others))
}

// entered gives the changes of the servers that have entered a state.
func entered(alert health.Alert, state health.State) health.Alert {
	return slices.DeleteFunc(slices.Clone(alert), func(c health.Change) bool { return c.Kind != health.StateChanged || c.State != state })
}

func (l Language) naming(heading Phrase, changes health.Alert) string {
	var names []string
	for _, change := range changes[:min(len(changes), mostNamed)] {
		names = append(names, nameOf(change))
	}
	if len(changes) > mostNamed {
		names = append(names, "…")
	}
	return l.Count(heading, len(changes), "names", strings.Join(names, ", "))
}

func (l Language) lines(changes health.Alert) string {
	var lines []string
	for _, change := range changes[:min(len(changes), mostNamed)] {
		headline, detail := l.change(change)
		lines = append(lines, headline+": "+detail)
	}
	if len(changes) > mostNamed {
		lines = append(lines, l.More(len(changes)-mostNamed))
	}
	return strings.Join(lines, "\n")
}

func nameOf(c health.Change) string {
	if c.Kind == health.ConfigUnreadable {
		return shortPath(c.Label)
	}
	return c.Label
}

// shortPath keeps the folder, since many clients call their file mcp.json.
func shortPath(path string) string {
	return Path(filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)))
}

func (l Language) change(c health.Change) (title, body string) {
	named := func(p Phrase) string { return l.Say(p, "name", nameOf(c)) }
	c.Reason = c.Reason.For(health.Remote) // a server's own words have no place on a lock screen
	switch {
	case c.Kind == health.Flapping:
		return named(AlertFlappingTitle), l.Say(AlertFlappingBody)
	case c.Kind == health.ConfigUnreadable:
		return named(AlertUnreadableTitle), l.Say(AlertUnreadableBody, "detail", l.Problem(health.Problem{Line: c.Line, Reason: c.Reason}))
	case c.Kind == health.AutoPaused:
		return named(AlertPausedTitle), l.Note(c.Reason)
	case c.Kind == health.SignedOut:
		return named(AlertSignedOutTitle), l.Note(health.Reason{Cause: health.CauseSignedOut})
	case c.Kind == health.ToolsChanged && c.ToolsBefore == c.Tools:
		return named(AlertToolsTitle), l.Say(AlertSeeDetails)
	case c.Kind == health.ToolsChanged:
		return c.Label + ": " + strconv.Itoa(c.ToolsBefore) + " → " + l.Tools(c.Tools), l.Say(AlertSeeDetails)
	case c.State == health.Dead:
		return named(AlertDownTitle), l.Detail(c.Reason)
	case c.Reason.Cause == health.CauseClientLost:
		return l.Say(AlertLostTitle, "name", c.Label, "client", c.Reason.Arg("client")), l.howToReconnect(c)
	case c.State == health.Warn:
		return named(AlertWarnTitle), l.Detail(c.Reason)
	}
	return named(AlertBackTitle), l.afterRecovery(c)
}

// afterRecovery does not ask for reconnecting when that is what has just happened.
func (l Language) afterRecovery(changes ...health.Change) string {
	if slices.ContainsFunc(changes, func(c health.Change) bool { return !c.AfterLoss }) {
		return l.Say(AlertReconnect)
	}
	return l.Say(AlertLossOver)
}

// More ends a list that is cut short.
func (l Language) More(count int) string {
	return l.Say(AlertAndMore, "n", strconv.Itoa(count))
}

func (l Language) howToReconnect(c health.Change) string {
	if c.Remedy.Advice == "" {
		return l.Hint(c.Reason)
	}
	return l.Remedy(c.Remedy)
}
