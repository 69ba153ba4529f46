package proc

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Its times are in units of 100 ns.
type accounting struct {
	user, kernel int64
	_            [2]int64
	_            [2]uint32
	active       uint32
	_            uint32
}

func (g group) accounting() (counts accounting) {
	_ = windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&counts)), uint32(unsafe.Sizeof(counts)), nil) // zeros say "unknown" well enough
	return counts
}

// cpu is that of every process that has ever been in the job.
func (g group) cpu() time.Duration {
	counts := g.accounting()
	return time.Duration(counts.user+counts.kernel) * 100 * time.Nanosecond
}
