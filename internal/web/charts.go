package web

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// A period is the time that a strip covers.
type period struct{ length, cell time.Duration }

var (
	lastDay  = period{24 * time.Hour, 30 * time.Minute}
	lastWeek = period{health.HistoryLength, 3 * time.Hour}
)

// A strip is a period cut into equal cells, each in the worst state that it saw, so that
// a short failure cannot vanish.
type strip struct {
	Uptime string
	Cell   time.Duration
	Cells  int
	Runs   []run
}

// A run is neighbouring cells in one state; "" where mcptray was not watching.
type run struct {
	First, Cells int
	State        health.State
	Title        string // when that state really held, which may be for a second of the cells' time
}

func newStrip(language i18n.Language, past health.Timeline, p period, now time.Time) strip {
	from := now.Truncate(p.cell).Add(p.cell - p.length)
	states := make([]health.State, p.length/p.cell)
	for _, span := range past.Spans(from, now) {
		for i := span.From.Sub(from) / p.cell; i <= max(span.To.Sub(from)-1, span.From.Sub(from))/p.cell; i++ {
			if !states[i].Judged() || span.State.Judged() && span.State.WorseThan(states[i]) {
				states[i] = span.State
			}
		}
	}
	s := strip{Uptime: uptime(language, past, p, now), Cell: p.cell, Cells: len(states)}
	for i, state := range states {
		if i == 0 || state != states[i-1] {
			s.Runs = append(s.Runs, run{First: i, State: state})
		}
		s.Runs[len(s.Runs)-1].Cells++
	}
	all := stretchesOf(past)
	for i, r := range s.Runs {
		start := from.Add(time.Duration(r.First) * p.cell)
		cells := health.Span{From: start, To: start.Add(time.Duration(r.Cells) * p.cell), State: r.State}
		s.Runs[i].Title = describeStretches(language, all, cells, now)
	}
	return s
}

// uptime says how much time it rests on, unless that is nearly the whole period.
func uptime(language i18n.Language, past health.Timeline, p period, now time.Time) string {
	share, judged := health.Uptime(past.Spans(now.Add(-p.length), now))
	if judged < time.Second || past.Unstored {
		return language.State("")
	}
	percent := language.Decimal(math.Floor(share*1000) / 10) // rounded down: 100% means that it never failed
	if judged < p.length-p.cell {
		return language.Say(i18n.PageUptimeOfPart, "share", percent, "time", language.Duration(judged.Truncate(time.Second)))
	}
	return language.Say(i18n.PageUptime, "share", percent)
}

// stretchesOf covers all time, the unknown too. The first stretch has no beginning, and the last no end.
func stretchesOf(past health.Timeline) []health.Span {
	stretches := []health.Span{{}}
	for _, next := range past.Transitions {
		if last := &stretches[len(stretches)-1]; next.State != last.State {
			last.To = time.Unix(next.At, 0)
			stretches = append(stretches, health.Span{From: last.To, State: next.State})
		}
	}
	return stretches
}

// describeStretches has a line for each stretch that gave some cells their state, newest first.
func describeStretches(language i18n.Language, all []health.Span, cells health.Span, now time.Time) string {
	const linesShown = 5
	var lines []string
	earlier := 0
	for _, stretch := range slices.Backward(all) {
		endedBefore := !stretch.To.IsZero() && !stretch.To.After(cells.From) && stretch.From.Before(cells.From)
		if stretch.State != cells.State || !stretch.From.Before(cells.To) || endedBefore {
			continue
		}
		if len(lines) < linesShown {
			lines = append(lines, describeStretch(language, stretch, now))
		} else {
			earlier++
		}
	}
	if earlier > 0 {
		lines = append(lines, language.Say(i18n.PageEarlierCount, "n", strconv.Itoa(earlier)))
	}
	return strings.Join(lines, "\n")
}

func describeStretch(language i18n.Language, stretch health.Span, now time.Time) string {
	state, from, to := language.State(stretch.State), language.Moment(stretch.From, now), language.Moment(stretch.To, now)
	switch {
	case stretch.From.IsZero() && stretch.To.IsZero():
		return state
	case stretch.From.IsZero():
		return language.Say(i18n.PageStateUntil, "state", state, "time", to)
	case stretch.To.IsZero():
		return language.Say(i18n.Since, "state", state, "time", from)
	}
	length := language.Duration(stretch.To.Sub(stretch.From))
	return language.Say(i18n.PageStateBetween, "state", state, "from", from, "to", to, "length", length)
}

// A plot has a bar for each hour, as SVG paths in a box of Hours by 100.
type plot struct {
	Hours         int
	Mean, Longest string
	From          time.Time
	Top           time.Duration
}

func newPlot(responses []health.Response, now time.Time) plot {
	if len(responses) == 0 {
		return plot{}
	}
	thisHour := now.Truncate(time.Hour)
	hours := min(max(int(thisHour.Sub(responses[0].Hour)/time.Hour)+1, 24), int(health.HistoryLength/time.Hour))
	from, top := thisHour.Add(-time.Duration(hours-1)*time.Hour), time.Millisecond
	for _, response := range responses {
		top = max(top, response.Longest)
	}
	var mean, longest strings.Builder
	for _, response := range responses {
		bar := func(path *strings.Builder, took time.Duration) {
			fmt.Fprintf(path, "M%d 100v-%dh.8V100z", response.Hour.Sub(from)/time.Hour, max(2, 100*took/top))
		}
		bar(&mean, response.Mean)
		bar(&longest, response.Longest)
	}
	return plot{Hours: hours, Mean: mean.String(), Longest: longest.String(), From: from, Top: top}
}
