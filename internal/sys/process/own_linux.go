package process

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// ReleaseOwnCode unmaps the pages of this program's file. Most were needed once, at the start; the rest come back from the
// page cache when they are next used.
func ReleaseOwnCode() {
	for _, pages := range ownCode() {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, pages.start, pages.end-pages.start, unix.MADV_DONTNEED)
	}
}

type pageRange struct{ start, end uintptr }

// ownCode leaves out a mapping that has been written to, as by the loader: unmapping would undo that.
var ownCode = sync.OnceValue(func() (ranges []pageRange) {
	path, _ := os.Readlink("/proc/self/exe")
	maps, _ := os.ReadFile("/proc/self/smaps")
	var mapping pageRange
	var access string
	for line := range strings.Lines(string(maps)) {
		if strings.HasSuffix(line, " "+path+"\n") {
			_, _ = fmt.Sscanf(line, "%x-%x %s", &mapping.start, &mapping.end, &access)
		} else if size, found := strings.CutPrefix(line, "Anonymous:"); found {
			if strings.TrimSpace(size) == "0 kB" && strings.HasPrefix(access, "r-") {
				ranges = append(ranges, mapping)
			}
			access = ""
		}
	}
	return ranges
})
