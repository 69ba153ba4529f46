package proc

import (
	"unsafe"

	psutil "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// members are the processes that are in the job now.
func (g group) members() (pids []int) {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, count uint32
		pids     [256]uintptr
	}
	_ = windows.QueryInformationJobObject(windows.Handle(g), windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil) // a longer list is cut
	for _, pid := range list.pids[:list.count] {
		pids = append(pids, int(pid))
	}
	return pids
}

func allPIDs() (pids []int) {
	all, _ := psutil.Pids()
	for _, pid := range all {
		pids = append(pids, int(pid))
	}
	return pids
}

func environOf(pid int) []string {
	environ, _ := inspect(pid).Environ()
	return environ
}

// findGroup has nothing to find: the keeper gets the job before the command is started.
func findGroup(string) group { return 0 }
