package live

import (
	"slices"
	"sync"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/process"
)

// A holder is a running process of a client. Most have no copies: launchers, helpers, and the windows of a daemon.
type holder struct {
	id      process.ID
	program *program
	habits  spec.Habits
	folder  string
	args    []string // kept only if they choose a profile
	environ func() []string

	seen, ended time.Time
	reread      time.Time // last; zero if it was read only once
	awaited     bool
	// rollCall is when to look for the servers that it should have started; zero if that is not to be done.
	rollCall time.Time
	sessions sessions
}

// readHolder gives nil for a process that is no client of this user's.
func (list programs) readHolder(pid process.PID, now time.Time) *holder {
	args := pid.Args()
	if len(args) == 0 {
		return nil
	}
	program := list.recognise(pid.Executable(), args)
	if program == nil || !pid.Ours() {
		return nil
	}
	id, runs := pid.Identify()
	if !runs {
		return nil
	}
	h := &holder{id: id, program: program, habits: program.Habits, folder: pid.Folder(), environ: sync.OnceValue(pid.Environ), seen: now}
	if program.DaemonArgument != "" && slices.Contains(args, program.DaemonArgument) {
		h.habits = spec.Habits{Lifetime: spec.AtWill, Daemon: true}
	}
	if program.LoadsProfile != nil {
		h.args = args
	}
	return h
}

// mayLoad reports whether the entry is one of this client's. A file of unknown origin may be anyone's.
func (h *holder) mayLoad(c *candidate) bool {
	if c.Client == h.program.client.ID {
		return c.Profile == "" || h.program.LoadsProfile == nil || h.program.LoadsProfile(h.args, c.Profile)
	}
	return c.Client == health.UnknownClient || h.program.RunsExtensions && c.Declared().IsExtension
}

// worksOn reports whether the entry applies in the holder's folder.
func (h *holder) worksOn(c *candidate) bool { return c.Project == "" || within(h.folder, c.project()) }

func (h *holder) runs() bool { return h.ended.IsZero() }
