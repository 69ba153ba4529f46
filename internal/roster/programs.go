package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mcptray/internal/launch/proc"
)

// Stamp changes when one of the files or folders does on disk.
func Stamp(paths []string) uint64 {
	var stamps []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps = append(stamps, fmt.Sprint(filepath.Base(path), info.Size(), info.ModTime().UnixNano(), info.Mode()))
		}
	}
	return digest(stamps...)
}

// ProgramFiles are a command's program and scripts, of which some may not be there.
func (s *Server) ProgramFiles() (paths []string) {
	if s.Target.Command == "" {
		return nil
	}
	for _, launch := range s.Launches {
		if program, err := proc.LookPath(s.Target.Command, launch.Environ, launch.Dir); err == nil {
			paths = append(paths, program)
		}
		paths = append(paths, parse(s.Target.Command, s.Target.Args, launch).Files()...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() // it changes with every file in it
	})
}
