package i18n

import "mcptray/internal/health"

// Said in the menu.
const (
	UsedBy             Phrase = "menu.used-by"
	CheckedAt          Phrase = "menu.checked-at"
	CheckNow           Phrase = "menu.check-now"
	OpenConfig         Phrase = "menu.open-config"
	SignIn             Phrase = "menu.sign-in"
	CheckAutomatically Phrase = "menu.check-automatically"
	NotifyMe           Phrase = "menu.notify-me"
	NotChecked         Phrase = "menu.not-checked"
	MoreProblems       Phrase = "menu.more-problems"
	OtherServers       Phrase = "menu.other-servers"
	Answering          Phrase = "menu.answering"
	Projects           Phrase = "menu.projects"
	WatchWarning       Phrase = "menu.watch-warning"
	WatchAll           Phrase = "menu.watch-all"
	Details            Phrase = "menu.details"
	Snooze             Phrase = "menu.snooze"
	SnoozedUntil       Phrase = "menu.snoozed-until"
	SnoozeHour         Phrase = "menu.snooze-hour"
	SnoozeTomorrow     Phrase = "menu.snooze-tomorrow"
	SnoozeResume       Phrase = "menu.snooze-resume"
	StartAtLogin       Phrase = "menu.start-at-login"
	EditSettings       Phrase = "menu.edit-settings"
	Options            Phrase = "menu.options"
	OptionsSnoozed     Phrase = "menu.options-snoozed"
	SnoozeForAnHour    Phrase = "menu.snooze-for-an-hour"
	SnoozeForTheDay    Phrase = "menu.snooze-for-the-day"
	EndSnooze          Phrase = "menu.end-snooze"
	MoreOnPage         Phrase = "menu.more-on-page"
	NeedSignIn         Phrase = "menu.need-sign-in"
	LastChecked        Phrase = "menu.last-checked"
	FixToCopy          Phrase = "menu.fix-to-copy"
	signInCount        Phrase = "menu.sign-in-count"
	Quit               Phrase = "menu.quit"
)

// Said by a second launch.
const (
	OpeningPage Phrase = "desktop.opening-page"
	NoAnswer    Phrase = "desktop.no-answer"
)

// MenuSummary is Summary in the menu's own groups: servers that need a sign-in stand apart from those not checked.
func (l Language) MenuSummary(s *health.Snapshot, signIns, unchecked int) string {
	tally := s.Tally()
	tally.Unchecked = unchecked
	return l.summary(tally, signIns, s.Loaded)
}
