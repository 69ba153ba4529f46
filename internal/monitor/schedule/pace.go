package schedule

import "time"

// The bounds of the automatic interval.
const (
	ShortestAuto = 5 * time.Minute
	LongestAuto  = 6 * time.Hour
)

const (
	// budget is the share of a core that all healthy commands may take together. A quarter of the promised 0.2% leaves room
	// for the checks that edits, losses and the user call for.
	budget = 0.0005
	// spread is how much longer the last command waits than the first, so that they do not start together.
	spread = 0.2
)

// AutoIntervals gives each command the pause between its checks, by the CPU time that one check takes. Each gets the same
// share of the budget, and what a cheap one cannot use goes to the others.
func AutoIntervals(costs []time.Duration) []time.Duration {
	const halvings = 30
	affordable, excessive := 0.0, budget
	for range halvings {
		if share := (affordable + excessive) / 2; load(costs, share) <= budget {
			affordable = share
		} else {
			excessive = share
		}
	}
	intervals := make([]time.Duration, len(costs))
	for i, cost := range costs {
		stretch := 1 + spread*float64(i)/float64(len(costs))
		intervals[i] = time.Duration(pause(cost, affordable) * stretch * float64(time.Second))
	}
	return intervals
}

// pause is in seconds.
func pause(cost time.Duration, share float64) float64 {
	longest := LongestAuto.Seconds() / (1 + spread)
	if cost.Seconds() >= share*longest {
		return longest
	}
	return max(cost.Seconds()/share, ShortestAuto.Seconds())
}

func load(costs []time.Duration, share float64) (total float64) {
	for _, cost := range costs {
		total += cost.Seconds() / pause(cost, share)
	}
	return total
}
