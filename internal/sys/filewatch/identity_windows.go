package filewatch

import (
	"io/fs"
	"syscall"
)

// identity makes do with the time of creation: a file's number is to be had only by opening it.
func identity(info fs.FileInfo) uint64 {
	if system, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return uint64(system.CreationTime.HighDateTime)<<32 | uint64(system.CreationTime.LowDateTime)
	}
	return 0
}
