package i18n

import (
	"math"
	"strconv"
	"time"
)

// Day names the day of a moment.
func (l Language) Day(at, now time.Time) string {
	at = at.In(now.Location())
	switch at.Format(time.DateOnly) {
	case now.Format(time.DateOnly):
		return l.Say(PageToday)
	case now.AddDate(0, 0, -1).Format(time.DateOnly):
		return l.Say(PageYesterday)
	}
	return at.Format(l.Say(PageDayLayout))
}

// Grouped writes a count with its thousands set apart.
func (l Language) Grouped(count int) string {
	digits := strconv.Itoa(count)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + l.Say(PageThousandsSign) + digits[i:]
	}
	return digits
}

// Memory is a rounded amount of memory.
func (l Language) Memory(bytes uint64) string {
	mebibytes := math.Ceil(float64(bytes) / (1 << 20))
	if mebibytes < 1024 {
		return l.Say(PageMebibytes, "n", l.Decimal(mebibytes))
	}
	return l.Say(PageGibibytes, "n", l.Decimal(math.Round(mebibytes/1024*10)/10))
}
