//go:build unix

package runner

import "syscall"

// fileLimit is how many files this process may have open.
func fileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return ampleFileLimit
	}
	return int(min(limit.Cur, ampleFileLimit))
}
