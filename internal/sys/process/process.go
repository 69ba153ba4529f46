// Package process reads the system's process table, and waits for the end of processes that are not our children.
package process

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
)

func init() {
	// Without it, a step of the clock would change every start time on Linux.
	psutil.EnableBootTimeCache(true)
}

// A PID is a process id. Its methods give a zero value if the process is gone or may not be read.
type PID int

func (pid PID) handle() *psutil.Process { return &psutil.Process{Pid: int32(pid)} }

// All lists every process.
func All() (pids []PID) {
	all, _ := psutil.Pids()
	for _, pid := range all {
		pids = append(pids, PID(pid))
	}
	return pids
}

// Parent is the process's parent now.
func (pid PID) Parent() PID {
	parent, _ := pid.handle().Ppid()
	return PID(parent)
}

// Args is the command line, or whatever title the process has put in its place.
func (pid PID) Args() []string {
	args, _ := pid.handle().CmdlineSlice()
	return args
}

// Executable is the path of the running program, even if an update has removed it.
func (pid PID) Executable() string {
	path, _ := pid.handle().Exe()
	return strings.TrimSuffix(path, " (deleted)")
}

// Folder is the working folder.
func (pid PID) Folder() string {
	folder, _ := pid.handle().Cwd()
	if folder == "" {
		return ""
	}
	return filepath.Clean(folder) // Windows ends it with a backslash, which a client's own record of it lacks
}

// Memory is the resident size in bytes.
func (pid PID) Memory() uint64 {
	memory, err := pid.handle().MemoryInfo()
	if err != nil {
		return 0
	}
	return memory.RSS
}

// An Input is a process's standard input, such as "pipe:[4711]"; "" if the system does not show it.
type Input string

// IsDevice reports a terminal or /dev/null, on which no client talks to a server.
func (i Input) IsDevice() bool { return strings.HasPrefix(string(i), "/dev/") }

// IsPath also reports a file, which is what a service has for its input.
func (i Input) IsPath() bool { return strings.HasPrefix(string(i), "/") }

// An ID names one process for good: a pid alone is given out again.
type ID struct {
	PID     PID
	started int64 // Unix milliseconds
}

// Identify gives the ID of the process that has the pid now.
func (pid PID) Identify() (ID, bool) {
	started, err := pid.handle().CreateTime()
	return ID{pid, started}, err == nil
}

// Started is when the process began. On Linux it may be up to a second early.
func (id ID) Started() time.Time { return time.UnixMilli(id.started) }

// StartedBefore orders processes by age, and those of one clock tick by pid.
func (id ID) StartedBefore(other ID) bool {
	return id.started < other.started || id.started == other.started && id.PID < other.PID
}

// Runs reports whether this very process has yet to end.
func (id ID) Runs() bool { return id.holdsItsPID() && !id.PID.Defunct() }

func (id ID) holdsItsPID() bool {
	current, ok := id.PID.Identify()
	return ok && current == id
}

// Signal sends a signal to this very process, and does nothing if it has ended.
func (id ID) Signal(signal os.Signal) error {
	// Found first and checked second: where the system has handles, the pid cannot change hands in between.
	found, err := os.FindProcess(int(id.PID))
	if err == nil {
		defer func() { _ = found.Release() }()
	}
	if !id.Runs() {
		return nil
	}
	if err != nil {
		return err
	}
	return found.Signal(signal)
}
