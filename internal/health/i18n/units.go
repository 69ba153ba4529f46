package i18n

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Duration is a short, rounded length of time.
func (l Language) Duration(d time.Duration) string {
	amount, unit := d.Milliseconds(), UnitMilliseconds
	switch {
	case d >= 2*time.Hour:
		minutes := int64(d.Round(time.Minute) / time.Minute)
		hours := strconv.FormatInt(minutes/60, 10) + " " + l.Say(UnitHours)
		if minutes%60 == 0 {
			return hours
		}
		return hours + " " + strconv.FormatInt(minutes%60, 10) + " " + l.Say(UnitMinutes)
	case d >= 2*time.Minute:
		amount, unit = int64(d.Round(time.Minute)/time.Minute), UnitMinutes
	case d > 0 && d < time.Millisecond:
		return "<1 " + l.Say(unit)
	case d >= time.Second:
		return l.Decimal(d.Round(100*time.Millisecond).Seconds()) + " " + l.Say(UnitSeconds)
	}
	return strconv.FormatInt(amount, 10) + " " + l.Say(unit)
}

// Moment is a time of day, with the date unless it is today's.
func (l Language) Moment(at, now time.Time) string {
	at = at.In(now.Location())
	if at.YearDay() == now.YearDay() && at.Year() == now.Year() {
		return at.Format("15:04")
	}
	return at.Format(l.Say(StatusDateLayout))
}

// Decimal writes a number with the language's decimal sign.
func (l Language) Decimal(number float64) string {
	return strings.Replace(strconv.FormatFloat(number, 'f', -1, 64), ".", l.Say(StatusDecimalSign), 1)
}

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
