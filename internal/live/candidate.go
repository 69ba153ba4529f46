package live

import (
	"cmp"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch"
	"mcptray/internal/launch/proc"
	"mcptray/internal/sys/environ"
)

// A candidate is an entry that a running client may have. What takes the disk is worked out when a process first calls for it.
type candidate struct {
	spec.Entry
	id    string
	forms func() []form
	// project is Project as processes report their folders: with its links followed.
	project func() string
	// written is when its file was last changed. It is read after the file, and so is never too early.
	written func() time.Time
}

func candidatesOf(entries []spec.Entry) (candidates []*candidate) {
	for _, e := range entries {
		if e.Transport != health.Stdio {
			e.Command = ""
		}
		if e.Command == "" && e.Client == health.UnknownClient { // no record names it
			continue
		}
		c := &candidate{Entry: e, id: e.ID()}
		c.forms = sync.OnceValue(func() []form { return formsOf(c.launch().Parse()) })
		c.project = sync.OnceValue(func() string { return realPath(c.Project) })
		c.written = sync.OnceValue(func() time.Time {
			info, err := os.Stat(c.Source)
			if err != nil {
				return time.Now()
			}
			return info.ModTime()
		})
		candidates = append(candidates, c)
	}
	return candidates
}

func (c *candidate) startsLike(other *candidate) bool {
	sameCommand := c.Command == other.Command && c.Cwd == other.Cwd && slices.Equal(c.Args, other.Args) && maps.Equal(c.Env, other.Env)
	return sameCommand && c.URL == other.URL && maps.Equal(c.Headers, other.Headers)
}

// enabledIn reports whether a client that works in the folder wants the server.
func (c *candidate) enabledIn(folder string) bool {
	home, _ := os.UserHomeDir()
	return c.Standing != spec.SwitchedOff && !slices.ContainsFunc(c.OffIn, func(off string) bool {
		// A switch holds for a whole repository, but not for all that lies in the home folder.
		return within(folder, realPath(off)) && (!within(home, off) || within(realPath(off), folder))
	})
}

// launch has only the variables that lead to files. The client's others may differ from our guess, and stay open.
func (c *candidate) launch() launch.Launch {
	l := launch.Launch{Line: launch.Line{Command: c.Command, Args: c.Args}, Dir: c.folder()}
	for _, name := range []string{"PATH", "HOME"} {
		if value := cmp.Or(c.Env[name], environ.Get(c.Inherited, name)); value != "" {
			l.Environ = append(l.Environ, name+"="+value)
		}
	}
	return l
}

// locate gives the file that a program's name leads to, or "".
func (c *candidate) locate(program string) string {
	file, _ := proc.LookPath(program, c.launch().Environ, c.folder())
	return file
}

func (c *candidate) folder() string {
	if filepath.IsAbs(c.Cwd) {
		return c.Cwd
	}
	return filepath.Join(c.DefaultCwd, c.Cwd)
}

// headOf gives as much of a regular file as a wrapper script takes.
func headOf(file string) string {
	const longestScript = 16 << 10
	return readPart(file, 0, longestScript)
}

// readPart gives "" for what is not a regular file: opening a pipe would block.
func readPart(name string, offset, length int64) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.NewSectionReader(file, offset, length))
	return string(text)
}

// interpreterOf names the program on a script's #! line, or gives "".
func interpreterOf(text string) string { return programName(launch.Shebang(text)) }

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return resolved
	}
	return path
}

// within reports whether path is the folder or lies in it.
func within(path, folder string) bool {
	if runtime.GOOS != "linux" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	relative, err := filepath.Rel(folder, path)
	return err == nil && path != "" && folder != "" && filepath.IsLocal(relative)
}
