package live

import (
	"slices"
	"strings"
	"sync"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/sys/process"
)

// A holder is a running process of a client. Most have no copies: launchers, helpers, and the windows of a daemon.
type holder struct {
	id      process.ID
	program *program
	habits  Habits
	folder  string
	profile string // DSH's
	environ func() []string

	seen, ended time.Time
	reread      time.Time // last; zero if it was read only once
	awaited     bool
	// rollCall is when to look for the servers that it should have started; zero if that is not to be done.
	rollCall time.Time
	sessions sessions
}

// readHolder gives nil for a process that is no client of this user's.
func readHolder(pid process.PID, now time.Time) *holder {
	args := pid.Args()
	if len(args) == 0 {
		return nil
	}
	program := recognise(pid.Executable(), args)
	if program == nil || !pid.Ours() {
		return nil
	}
	id, runs := pid.Identify()
	if !runs {
		return nil
	}
	h := &holder{id: id, program: program, habits: program.habits, folder: pid.Folder(), environ: sync.OnceValue(pid.Environ), seen: now}
	if program.daemonWord != "" && slices.Contains(args, program.daemonWord) {
		h.habits = Habits{Keeping: AtWill, Daemon: true}
	}
	if program.client == "dsh" {
		h.profile = dshProfile(args)
	}
	return h
}

// dshProfile is "" if the arguments name none.
func dshProfile(args []string) string {
	for i, arg := range args {
		if name, found := strings.CutPrefix(arg, "--profile="); found {
			return name
		}
		if arg == "--profile" && i+1 < len(args) {
			return args[i+1]
		}
	}
	if slices.Contains(args, "web") {
		return "web"
	}
	return ""
}

// mayLoad reports whether the entry is one of this client's. A file of unknown origin may be anyone's.
func (h *holder) mayLoad(c *candidate) bool {
	if c.Client == h.program.client {
		return h.profile == "" || c.Profile == "" || c.Profile == h.profile || strings.HasPrefix(c.Profile, "preset/")
	}
	return c.Client == health.UnknownClient || slices.Contains(h.program.guests, c.Client)
}

// worksOn reports whether the entry applies in the holder's folder.
func (h *holder) worksOn(c *candidate) bool { return c.Project == "" || within(h.folder, c.project()) }

func (h *holder) runs() bool { return h.ended.IsZero() }
