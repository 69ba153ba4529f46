package proc

import (
	"bytes"
	"os"
	"strconv"
	"time"
)

// clockTick is the unit of the times in /proc, whatever the kernel's own rate.
const clockTick = 10 * time.Millisecond

// cpu adds up the processes that are in the command's session now, each with the children that it has waited for.
func (g group) cpu() (total time.Duration) {
	for _, pid := range g.members() {
		total += cpuOf(pid)
	}
	return total
}

func cpuOf(pid int) (total time.Duration) {
	const utime, cstime = 11, 14 // counted from the field after the name, which may hold anything
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= cstime {
		return 0
	}
	for _, field := range fields[utime : cstime+1] {
		ticks, _ := strconv.Atoi(string(field))
		total += time.Duration(ticks) * clockTick
	}
	return total
}
