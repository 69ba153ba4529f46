package monitor

import (
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
)

// sound reports that the last check found nothing wrong with a command, so that the next may wait.
func (t *tracked) sound() bool {
	troubled := t.checked.State.Failing() || t.checked.Reason.Cause == health.CauseInUse
	return t.Target.Transport == health.Stdio && t.automatic() && t.checked.Checked() && !troubled
}

// intervals gives the pause between the checks of each sound command.
func (m *Monitor) intervals() map[*tracked]time.Duration {
	intervals := map[*tracked]time.Duration{}
	var paced []*tracked
	var costs []time.Duration
	for _, t := range m.servers {
		switch {
		case t.sound() && t.AutoInterval:
			paced, costs = append(paced, t), append(costs, t.checked.CPU)
		case t.sound():
			intervals[t] = t.Interval
		}
	}
	for i, interval := range schedule.AutoIntervals(costs) {
		intervals[paced[i]] = interval
	}
	return intervals
}

// age is by the wall clock, since the result may be from before a sleep or a restart.
func (m *Monitor) age(t *tracked) time.Duration {
	return m.config.Sensors.WallClock().Sub(t.checked.At.Round(0))
}

// pace plans the commands' checks anew, after the cost of one has changed.
func (m *Monitor) pace(now time.Time) {
	if !m.paceWanted {
		return
	}
	m.paceWanted = false
	for t, interval := range m.intervals() {
		if t.AutoInterval && !t.shown.old {
			m.advance(t, schedule.Rest{Until: now.Add(interval - max(m.age(t), 0))})
		}
	}
}

// trustFresh spares the commands whose result, from before a restart or a sleep, is still within its interval.
func (m *Monitor) trustFresh(servers []*tracked) {
	intervals := m.intervals()
	for _, t := range servers {
		left := intervals[t] - m.age(t)
		// The router's tools come and go with the IDE.
		if t.checked.State != health.OK || t.EDTRouter || m.age(t) < 0 || left <= 0 {
			continue
		}
		m.advance(t, schedule.Trust{Until: time.Now().Add(left)})
		m.show(t, t.checked, health.Updated)
	}
}
