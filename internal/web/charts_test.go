package web

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

var (
	noon   = time.Date(2026, 3, 2, 12, 10, 0, 0, time.UTC)
	hourly = period{length: 24 * time.Hour, cell: time.Hour}
)

func beforeNoon(d time.Duration) int64 { return noon.Add(-d).Unix() }

func TestAShortFailureShowsInTheStrip(t *testing.T) {
	strip := newStrip(i18n.English, health.Timeline{Transitions: []health.Transition{
		{At: beforeNoon(10 * time.Hour), State: health.OK},
		{At: beforeNoon(8 * time.Hour), State: health.Dead},
		{At: beforeNoon(8*time.Hour - time.Second), State: health.OK},
		{At: beforeNoon(5 * time.Hour)},
		{At: beforeNoon(time.Hour), State: health.Skipped},
		{At: beforeNoon(time.Second), State: health.Warn},
	}}, hourly, noon)
	var got string
	for _, r := range strip.Runs {
		got += fmt.Sprintf("%d %q, ", r.Cells, r.State)
	}
	want := `13 "", 2 "ok", 1 "dead", 3 "ok", 3 "", 1 "skipped", 1 "warn", 99.9% up in the 5 h watched`
	if got+strip.Uptime != want {
		t.Errorf("got %s%s, want %s", got, strip.Uptime, want)
	}
}

func TestATooltipGivesTheTimesOfTheStateAndNotOfItsCells(t *testing.T) {
	strip := newStrip(i18n.English, health.Timeline{Transitions: []health.Transition{
		{At: beforeNoon(10 * time.Hour), State: health.OK},
		{At: beforeNoon(8 * time.Hour), State: health.Dead},
		{At: beforeNoon(8*time.Hour - 3*time.Minute), State: health.OK},
	}}, hourly, noon)
	var got []string
	for _, r := range strip.Runs {
		got = append(got, r.Title)
	}
	want := []string{"unknown until 02:10", "ok 02:10 – 04:10 (2 h)", "dead 04:10 – 04:13 (3 min)", "ok since 04:13"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThePlotIsScaledToTheLongestCheck(t *testing.T) {
	hour := noon.Truncate(time.Hour)
	got := newPlot([]health.Response{
		{Hour: hour.Add(-3 * time.Hour), Mean: 100 * time.Millisecond, Longest: 400 * time.Millisecond},
		{Hour: hour, Mean: 0, Longest: 200 * time.Millisecond},
	}, noon)
	want := plot{Hours: 24, Top: 400 * time.Millisecond, From: hour.Add(-23 * time.Hour),
		Mean: "M20 100v-25h.8V100zM23 100v-2h.8V100z", Longest: "M20 100v-100h.8V100zM23 100v-50h.8V100z"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
