package runner

import (
	"context"
	"math/rand/v2"
	"time"

	"mcptray/internal/check"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
)

const (
	triesWhenStalled = 3
	// The pauses after a shortage double from the first, and add up to about 10 s.
	triesWhenShort = 7
	firstPause     = 100 * time.Millisecond
)

// runFairly repeats a check that failed through our own shortage or stall, and names that if it lasts.
func runFairly(ctx context.Context, target check.Target) check.Result {
	var cpu time.Duration
	for stalls, shortages := 0, 0; ; {
		result := runOnce(ctx, target)
		cpu += result.CPU
		result.CPU = cpu
		again := false
		switch {
		case result.SlotTaken():
			again = target.Slot.Acquire(ctx)
		case result.Failure.Cause == health.CauseShortage:
			pause := firstPause << shortages
			shortages++
			again = shortages < triesWhenShort && sleep(ctx, pause+rand.N(pause)) // or all would come back together
		case result.Failure.Cause == health.CauseStalled:
			stalls++
			again = stalls < triesWhenStalled
		default:
			return result
		}
		if ctx.Err() != nil {
			return check.Result{Failure: health.Reason{Cause: health.CauseCancelled}}
		}
		if !again {
			return result
		}
	}
}

func runOnce(ctx context.Context, target check.Target) check.Result {
	watch := watchForStalls(min(shortestStall, target.Timeout/2))
	result := check.Run(ctx, target)
	return diagnose.AllowForOwnFaults(result, watch.stop(), fileLimit() < usualFileLimit)
}

func sleep(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
