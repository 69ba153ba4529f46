package diagnose

import (
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/live"
	"mcptray/internal/sys/process"
)

func TestOnlyAnUnmeantEndIsADeath(t *testing.T) {
	end := time.Unix(1_800_000_000, 0)
	tests := []struct {
		name   string
		change func(*live.Copy)
		after  time.Duration
		deaths int
	}{
		{"killed under a running client", func(*live.Copy) {}, 3 * time.Second, 1},
		{"too early to tell", func(*live.Copy) {}, time.Second, 0},
		{"still running", func(c *live.Copy) { c.Ended = time.Time{} }, time.Minute, 0},
		{"the client quit", func(c *live.Copy) { c.Holder.Ended = end.Add(time.Second) }, time.Minute, 0},
		{"switched off", func(c *live.Copy) { c.Withdrawn = true }, time.Minute, 0},
		{"stopped, by the log", func(c *live.Copy) { c.Testimony = live.Deliberate }, time.Minute, 0},
		{"it never started", func(c *live.Copy) { c.Seen, c.Ending = end.Add(-time.Second), process.Failed }, time.Minute, 0},
		{"unexplained, under a client whose ways are unknown", func(c *live.Copy) { c.Holder.Habits = spec.Habits{} }, time.Minute, 1},
	}
	for _, test := range tests {
		ended := live.Copy{
			Entry: "files", Seen: end.Add(-time.Hour), Ended: end, Ending: process.Killed,
			Holder: live.Holder{PID: 1, Habits: spec.Habits{Lifetime: spec.UntilQuit}},
		}
		test.change(&ended)
		deaths, _ := Deaths(live.View{Copies: []live.Copy{ended}}, end.Add(test.after))
		if len(deaths) != test.deaths {
			t.Errorf("%s: %d deaths, want %d", test.name, len(deaths), test.deaths)
		}
	}
}
