//go:build unix

package filewatch

import (
	"io/fs"
	"syscall"
)

func identity(info fs.FileInfo) uint64 {
	if system, ok := info.Sys().(*syscall.Stat_t); ok {
		return system.Ino
	}
	return 0
}
