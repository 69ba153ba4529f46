package i18n

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/safetext"
)

const (
	// mostNamed is how many changes, or windows, a notification spells out.
	mostNamed = 5
	// A desktop shows some 600 characters, and what to do must be among them.
	longestBody, longestQuote = 580, 160
)

// Alert words one notification, with whatever the alert has of a server's own words. See health.Alert.For.
func (l Language) Alert(alert health.Alert) (title, body string) {
	if len(alert) == 1 {
		title, lines := l.change(alert[0])
		return title, strings.Join(lines, "\n")
	}
	groups := map[Phrase]health.Alert{}
	for _, c := range alert {
		groups[headingOf(c)] = append(groups[headingOf(c)], c)
	}
	var titles []string
	var ordered health.Alert
	for _, heading := range []Phrase{AlertManyDown, AlertManyLost, AlertManyWarn, AlertManyBack, AlertManyOther} {
		failing := heading != AlertManyBack && heading != AlertManyOther
		if group := groups[heading]; len(group) > 0 && (failing || len(titles) == 0) {
			titles = append(titles, l.Count(heading, len(group), "names", list(group, l.nameOf)))
		}
		ordered = append(ordered, groups[heading]...)
	}
	saysNoMore := func(c health.Change) bool { return headingOf(c) == AlertManyBack && len(c.Windows) == 0 }
	if len(slices.DeleteFunc(slices.Clone(alert), saysNoMore)) == 0 {
		return titles[0], l.Say(AlertReconnect)
	}
	return strings.Join(titles, "; "), l.summaryLines(ordered)
}

// headingOf gives the title under which a summary counts a change.
func headingOf(c health.Change) Phrase {
	switch {
	case c.Kind != health.StateChanged, c.Ending == health.ClientQuit, c.Ending == health.Unwatched:
		return AlertManyOther
	case c.State == health.Dead:
		return AlertManyDown
	case c.Reason.Cause.InClient() && c.Reason.Cause != health.CauseCallsFailing:
		return AlertManyLost
	case c.State == health.Warn:
		return AlertManyWarn
	}
	return AlertManyBack
}

// list names the first few items, each once.
func list[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items {
		if !slices.Contains(names, name(item)) {
			names = append(names, name(item))
		}
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "…")
	}
	return strings.Join(names, ", ")
}

func (l Language) summaryLines(changes health.Alert) string {
	var lines []string
	named := changes[:min(len(changes), mostNamed)]
	for _, c := range named {
		headline, details := l.change(c)
		if c.Kind == health.StateChanged && c.State.Failing() { // the title has said what is the matter
			headline = l.nameOf(c)
		}
		lines = append(lines, safetext.Cut(headline+" — "+strings.Join(details, "; "), longestBody/len(named)))
	}
	if len(changes) > mostNamed {
		lines = append(lines, l.More(len(changes)-mostNamed))
	}
	return strings.Join(lines, "\n")
}

// nameOf quotes a server's name, which may be any word.
func (l Language) nameOf(c health.Change) string {
	if c.Kind == health.ConfigUnreadable {
		return shortPath(c.Label)
	}
	return l.Say(AlertQuoted, "name", c.Label)
}

// shortPath keeps the folder, since many clients call their file mcp.json.
func shortPath(path string) string {
	return Path(filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)))
}

func (l Language) change(c health.Change) (title string, body []string) {
	named := func(p Phrase) string { return l.Say(p, "name", l.nameOf(c), "client", c.Reason.Arg("client")) }
	c.Reason.Quote = safetext.Cut(c.Reason.Quote, longestQuote)
	switch {
	case c.Kind == health.Flapping:
		return named(AlertFlappingTitle), []string{l.Say(AlertFlappingBody)}
	case c.Kind == health.ConfigUnreadable:
		problem := l.Problem(health.Problem{Line: c.Line, Reason: c.Reason})
		return named(AlertUnreadableTitle), []string{l.Say(AlertUnreadableBody, "detail", problem)}
	case c.Kind == health.AutoPaused:
		return named(AlertPausedTitle), []string{l.Note(c.Reason)}
	case c.Kind == health.SignedOut:
		return named(AlertSignedOutTitle), []string{l.Note(health.Reason{Cause: health.CauseSignedOut})}
	case c.Kind == health.ToolsChanged && c.ToolsBefore == c.Tools:
		return named(AlertToolsTitle), []string{l.Say(AlertSeeDetails)}
	case c.Kind == health.ToolsChanged:
		return l.nameOf(c) + ": " + strconv.Itoa(c.ToolsBefore) + " → " + l.Tools(c.Tools), []string{l.Say(AlertSeeDetails)}
	case c.State == health.Dead:
		return named(AlertDownTitle), l.failure(c)
	case headingOf(c) == AlertManyLost:
		return named(AlertLostTitle), l.failure(c)
	case c.State == health.Warn:
		return named(AlertWarnTitle), l.failure(c)
	case c.Ending == health.Unwatched:
		return named(AlertPausedTitle), []string{l.Say(AlertUnwatchedBody)}
	case c.Ending == health.ClientQuit:
		return named(AlertQuitTitle), l.recovery(c, AlertQuitBody)
	}
	return named(AlertBackTitle), l.recovery(c, AlertReconnectedBody)
}

func (l Language) windows(windows []health.WindowNews) string {
	return list(windows, func(w health.WindowNews) string { return l.Window(w.Window) })
}

// failure says where it has happened and why, and then what to do.
func (l Language) failure(c health.Change) []string {
	detail, hint := l.Explain(health.Outcome{Verdict: c.Verdict()})
	var others []string
	switch {
	case len(c.Windows) == 0:
	case !c.Reason.Cause.InClient():
		detail = l.windows(c.Windows) + ": " + detail
	default:
		if c.From == health.Dead && headingOf(c) == AlertManyLost {
			detail = l.Window(c.Windows[0].Window) + ": " + l.Say(AlertReconnectNow)
		} else if c.Reason.Cause == health.CauseClientLost {
			detail = l.Window(c.Windows[0].Window) + ": " + cmp.Or(l.Symptom(c.Windows[0].Symptom), l.Say(AlertGaveUp))
		}
		for _, w := range c.Windows[1:] {
			others = append(others, l.Say(AlertAlsoIn, "window", l.Window(w.Window), "how", l.Remedy(w.Reconnect)))
		}
	}
	return slices.DeleteFunc(append([]string{detail, hint}, others...), func(line string) bool { return line == "" })
}

// recovery names the windows in which a failure has ended, and those in which it may not have.
func (l Language) recovery(c health.Change, ended Phrase) (lines []string) {
	var over []health.WindowNews
	for _, w := range c.Windows {
		if w.Reconnect.Advice == "" {
			over = append(over, w)
		} else {
			lines = append(lines, l.Say(AlertMayLack, "window", l.Window(w.Window), "how", l.Remedy(w.Reconnect)))
		}
	}
	if len(over) > 0 {
		return append([]string{l.Say(ended, "windows", l.windows(over))}, lines...)
	}
	if len(lines) == 0 {
		return []string{l.Say(AlertReconnect)}
	}
	return lines
}

// More ends a list that is cut short.
func (l Language) More(count int) string {
	return l.Say(AlertAndMore, "n", strconv.Itoa(count))
}
