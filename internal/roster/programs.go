package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mcptray/internal/launch/proc"
)

// ProgramStamp changes when a command's program or script does on disk. It is 0 for a server that is reached by URL.
func (s *Server) ProgramStamp() uint64 {
	if s.Target.Command == "" {
		return 0
	}
	var stamps []string
	for _, path := range s.programFiles() {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			stamps = append(stamps, fmt.Sprint(filepath.Base(path), info.Size(), info.ModTime().UnixNano(), info.Mode()))
		}
	}
	return digest(stamps...)
}

func (s *Server) programFiles() (paths []string) {
	for _, launch := range s.Launches {
		if program, err := proc.LookPath(s.Target.Command, launch.Environ, launch.Dir); err == nil {
			paths = append(paths, program)
		}
		paths = append(paths, parse(s.Target.Command, s.Target.Args, launch).Files()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
