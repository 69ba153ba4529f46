package schedule

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestCheapCommandsKeepFiveMinutesBesideCostlyOnes(t *testing.T) {
	got := AutoIntervals([]time.Duration{5 * time.Millisecond, 2 * time.Second, 0})
	if got[0] != ShortestAuto || got[1] < time.Hour || got[1] > 2*time.Hour || got[2] > 6*time.Minute {
		t.Errorf("got %v", got)
	}
}

func TestAutoIntervalsStayWithinBoundsAndBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		costs := make([]time.Duration, 1+random.IntN(30))
		scale := time.Millisecond << random.IntN(13)
		var total time.Duration
		for i := range costs {
			costs[i] = time.Duration(random.Int64N(int64(scale)))
			total += costs[i]
		}
		intervals, used := AutoIntervals(costs), 0.0
		for i, interval := range intervals {
			used += costs[i].Seconds() / interval.Seconds()
		}
		if slices.Min(intervals) < ShortestAuto || slices.Max(intervals) > LongestAuto {
			t.Fatalf("costs %v give %v", costs, intervals)
		}
		if total <= 36*time.Second && used > 0.002 {
			t.Fatalf("costs %v take %.2f%% of a core", costs, 100*used)
		}
	}
}

func TestEqualCommandsAreSpreadOut(t *testing.T) {
	intervals := AutoIntervals(slices.Repeat([]time.Duration{2 * time.Second}, 14))
	for i := 1; i < len(intervals); i++ {
		if intervals[i]-intervals[i-1] < time.Minute {
			t.Fatalf("got %v", intervals)
		}
	}
}
