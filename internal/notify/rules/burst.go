package rules

import "time"

const (
	// burstAlerts come at once; the rest of a burst waits, to be told as one summary.
	burstAlerts = 3
	// A burst is over when nothing has happened for burstCalm. It outlasts a server's restart.
	burstCalm = 12 * time.Second
	// longestBurstWait keeps a storm that never calms from silencing everything.
	longestBurstWait = time.Minute
)

// A burst is a run of news with no calm in between, as when servers are restarted one after another.
type burst struct {
	alerts   int
	lastNews time.Time
	firstID  string
	several  bool // one restless server alone is left to the rule for flapping
}

func (b *burst) noteNews(id string, now time.Time) {
	if now.Sub(b.lastNews) >= burstCalm {
		*b = burst{firstID: id}
	}
	b.lastNews, b.several = now, b.several || id != b.firstID
}

// releases gives the time at which news that began to wait at since is told.
func (b *burst) releases(since time.Time) time.Time {
	if b.alerts < burstAlerts || !b.several {
		return since.Add(Gather)
	}
	return since.Add(max(Gather, min(b.lastNews.Add(burstCalm).Sub(since), longestBurstWait)))
}
