package process

import (
	"strconv"
	"strings"
	"syscall"
)

// addNewest reads only the pids that were given out since the last update, as listing all of /proc is most of what an idle
// monitor would cost. It reports false if a listing is due.
func (t *Table) addNewest(stamp string) (fresh []PID, ok bool) {
	const mostProbed, listEvery = 100, 30
	const parent, exitSignal = 1, 35
	_, text, _ := strings.Cut(strings.TrimSpace(stamp), " ")
	number, _ := strconv.Atoi(text)
	// A process that was still being created at the last update is looked for once more.
	again, known, last := t.lastPIDs[0], t.lastPIDs[1], PID(number)
	t.lastPIDs = [2]PID{known, last}
	if again == 0 || known < again || last < known || last-again > mostProbed || t.round%listEvery == 0 {
		return nil, false
	}
	for pid := again + 1; pid <= last; pid++ {
		if _, listed := t.rows[pid]; listed && pid <= known || !pid.exists() {
			continue
		}
		if fields := pid.stat(); len(fields) > exitSignal && fields[exitSignal] != "-1" { // a thread has none
			number, _ := strconv.Atoi(fields[parent])
			fresh, t.rows[pid] = append(fresh, pid), row{PID(number), t.round}
		}
	}
	return fresh, true
}

func (pid PID) exists() bool { return syscall.Kill(int(pid), 0) != syscall.ESRCH }
