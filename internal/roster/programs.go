package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/launch/cmdline"
	"mcptray/internal/launch/proc"
)

var (
	// Other files among the arguments may be databases or logs, which change all the time.
	scriptExtensions = []string{
		".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".py", ".pyz", ".rb", ".php", ".pl", ".lua", ".os", ".go",
		".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat", ".jar", ".dll", ".exe",
	}
	interpreters = []string{"node", "deno", "bun", "python", "python3", "ruby", "perl", "php", "sh", "bash", "zsh"}
	// folderFlags tell a launcher where to look for the script.
	folderFlags = []string{"--directory", "--project", "--prefix", "--cwd", "--dir", "-C"}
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
		paths = append(paths, scriptsOf(s.Target.Command, s.Target.Args, launch.Dir)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// scriptsOf may name files that are not there.
func scriptsOf(command string, args []string, dir string) (paths []string) {
	before := command
	for _, arg := range args {
		path := arg
		if !filepath.IsAbs(arg) {
			path = filepath.Join(dir, arg)
		}
		switch {
		case slices.Contains(folderFlags, before):
			dir = path
		case slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(arg))), slices.Contains(interpreters, cmdline.Program(before)):
			paths = append(paths, path)
		}
		if words := cmdline.Split(arg); len(words) > 1 && isShellFlag(before) {
			paths = append(paths, scriptsOf("sh", words, dir)...)
		}
		before = arg
	}
	return paths
}

func isShellFlag(arg string) bool {
	return slices.Contains([]string{"-c", "-lc", "-ic", "/c"}, strings.ToLower(arg))
}
