//go:build unix

package read

import (
	"os"
	"syscall"
)

// openShared does not wait, should a pipe have taken the file's place just now.
func openShared(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
