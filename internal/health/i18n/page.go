package i18n

import (
	"math"
	"strconv"
	"time"
)

// Said on the Details page. Its templates name the rest of the catalog's page section by key.
const (
	NeedsKey      Phrase = "page.needs-key"
	NotWebAddress Phrase = "page.not-web-address"
	Uptime        Phrase = "page.uptime"
	UptimeOfPart  Phrase = "page.uptime-of-part"
	StateUntil    Phrase = "page.state-until"
	StateBetween  Phrase = "page.state-between"
	EarlierCount  Phrase = "page.earlier-count"

	today         Phrase = "page.today"
	yesterday     Phrase = "page.yesterday"
	dayLayout     Phrase = "page.day-layout"
	thousandsSign Phrase = "page.thousands-sign"
	memoryInMiB   Phrase = "page.mebibytes"
	memoryInGiB   Phrase = "page.gibibytes"
)

// Day names the day of a moment.
func (l Language) Day(at, now time.Time) string {
	at = at.In(now.Location())
	switch at.Format(time.DateOnly) {
	case now.Format(time.DateOnly):
		return l.Say(today)
	case now.AddDate(0, 0, -1).Format(time.DateOnly):
		return l.Say(yesterday)
	}
	return at.Format(l.Say(dayLayout))
}

// Grouped writes a count with its thousands set apart.
func (l Language) Grouped(count int) string {
	digits := strconv.Itoa(count)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + l.Say(thousandsSign) + digits[i:]
	}
	return digits
}

// Memory is a rounded amount of memory.
func (l Language) Memory(bytes uint64) string {
	mebibytes := math.Ceil(float64(bytes) / (1 << 20))
	if mebibytes < 1024 {
		return l.Say(memoryInMiB, "n", l.Decimal(mebibytes))
	}
	return l.Say(memoryInGiB, "n", l.Decimal(math.Round(mebibytes/1024*10)/10))
}
