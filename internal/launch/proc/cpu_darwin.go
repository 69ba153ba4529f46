package proc

import (
	"sync"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// usage is rusage_info_v1. Its times are in ticks of the processor's time base.
type usage struct {
	_                      [16]byte
	user, system           uint64
	_                      [8]uint64
	childUser, childSystem uint64
	_                      [4]uint64
}

const usageVersion = 1

var procPidRusage = sync.OnceValue(func() (call func(pid, version int32, into *usage) int32) {
	if library, err := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY); err == nil {
		purego.RegisterLibFunc(&call, library, "proc_pid_rusage")
	}
	return call
})

// cpu adds up the processes that are in the group now, each with the children that it has waited for.
func (g group) cpu() time.Duration {
	ticksPerSecond, _ := unix.SysctlUint64("hw.tbfrequency")
	read := procPidRusage()
	if read == nil || ticksPerSecond == 0 {
		return 0
	}
	var ticks uint64
	for _, pid := range g.members() {
		var used usage
		if read(int32(pid), usageVersion, &used) == 0 {
			ticks += used.user + used.system + used.childUser + used.childSystem
		}
	}
	return time.Duration(float64(ticks) / float64(ticksPerSecond) * float64(time.Second))
}
