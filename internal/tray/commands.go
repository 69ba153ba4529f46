package tray

import (
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

func (b builder) commands(s *health.Snapshot) []Item {
	refresh := Item{Key: "refresh", Label: b.Say(i18n.RefreshNow), Do: b.actions.Refresh}
	if s.Refreshing {
		refresh.Label = b.Say(i18n.Checking)
	}
	return []Item{refresh, b.page(b.Say(i18n.Details), "")}
}

func (b builder) options(snoozedUntil time.Time, demo bool) []Item {
	label := b.Say(i18n.Options)
	submenu := &Submenu{Rows: []Item{
		{Label: b.Say(i18n.SnoozeForAnHour), Do: func() { b.actions.Snooze(time.Now().Add(time.Hour)) }},
		{Label: b.Say(i18n.SnoozeForTheDay), Do: func() { b.actions.Snooze(nextMorning(time.Now())) }},
	}}
	if !snoozedUntil.IsZero() {
		label = b.Say(i18n.OptionsSnoozed, "time", b.Moment(snoozedUntil, b.now))
		submenu.Rows = append(submenu.Rows, Item{Label: b.Say(i18n.EndSnooze), Do: func() { b.actions.Snooze(time.Time{}) }})
	}
	if !demo {
		startAtLogin := func(on bool) { _ = b.actions.SetStartAtLogin(on) }
		submenu.Ticks = []Item{checkbox(b.Say(i18n.StartAtLogin), b.actions.StartsAtLogin(), startAtLogin)}
		submenu.Last = []Item{{Label: b.Say(i18n.EditSettings), Do: func() { _ = b.actions.EditSettings() }}}
	}
	return []Item{{Label: label, Submenu: submenu}}
}

// nextMorning is 8:00 after the coming night; someone up at 2:00 has not had theirs yet.
func nextMorning(now time.Time) time.Time {
	year, month, day := now.Add(-4 * time.Hour).Date()
	return time.Date(year, month, day+1, 8, 0, 0, 0, now.Location())
}
