package rules

import (
	"strconv"
	"testing"
	"time"

	"mcptray/internal/health"
)

func numbered(count int) (ids []string) {
	for i := range count {
		ids = append(ids, strconv.Itoa(i))
	}
	return ids
}

func TestARollingRestartMakesAtMostFourAlerts(t *testing.T) {
	for _, downFor := range []int{2, 3, 5, 15, 25} {
		ids := numbered(10)
		u := newUser(ids...)
		for second := range 20 + downFor {
			for i, id := range ids {
				switch second - 2*i {
				case 0:
					u.see(id, health.Dead)
				case downFor:
					u.see(id, health.OK)
				}
			}
			u.wait(time.Second)
			if second == 4 && len(u.alerts) != burstAlerts {
				t.Errorf("down for %d s: %d alerts in the first 5 s", downFor, len(u.alerts))
			}
		}
		u.wait(time.Hour)
		if len(u.alerts) > 4 {
			t.Errorf("down for %d s: %d alerts", downFor, len(u.alerts))
		}
		for _, id := range ids {
			if len(u.Told(id)) > 0 {
				t.Errorf("down for %d s: the recovery of %s was not told", downFor, id)
			}
		}
	}
}

func TestAStormThatNeverCalmsIsSummedUpEachMinute(t *testing.T) {
	ids := numbered(100)
	u := newUser(ids...)
	for _, id := range ids {
		u.see(id, health.Dead)
		u.wait(2 * time.Second)
	}
	if len(u.alerts) != burstAlerts+3 {
		t.Errorf("%d alerts in 200 s", len(u.alerts))
	}
	u.wait(burstGap)
	u.alerts = nil
	u.see("0", health.OK)
	u.wait(Gather)
	if len(u.alerts) != 1 {
		t.Errorf("after the storm, news gave %d alerts at once", len(u.alerts))
	}
}
