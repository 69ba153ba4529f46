package live

import (
	"os"
	"slices"
	"strings"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/environ"
	"mcptray/internal/sys/process"
	"mcptray/internal/sys/repository"
)

// A holder is a running process of a client. Many are no window: launchers, helpers and daemons.
type holder struct {
	id      process.ID
	program *program
	habits  spec.Habits
	args    []string
	environ []string
	// scripted is set if an interpreter runs it.
	scripted bool
	// ownFiles is set if its home or its arguments give it other entries than we have read. Only its processes then count.
	ownFiles bool
	// folder is its working folder. If that lies in a repository, root is the top of its checkout, and main that of the main one.
	folder, root, main string

	seen, ended time.Time
	reread      time.Time // last; zero if it was read only once
	awaited     bool
	moved       bool // since its entries were chosen
	sessions    sessions

	entries   map[string]*loadedEntry // by id; nil until they are first needed
	unmatched []process.ID            // its children that may be servers, and fit no entry

	reader     *record.Reader
	records    map[string]record.Record // by name
	shared     map[string]record.Record // those that its daemon has written for it
	served     map[string]*holder       // a daemon's terminals, by its own ids for them
	unreadable bool
}

// readHolder gives nil for a process that is no client of this user's.
func (list programs) readHolder(pid process.PID, now time.Time) *holder {
	if !pid.Ours() {
		return nil
	}
	args := pid.Args()
	if len(args) == 0 {
		return nil
	}
	executable := pid.Executable()
	program := list.recognise(executable, args)
	if program == nil {
		return nil
	}
	id, runs := pid.Identify()
	h := &holder{
		id: id, program: program, habits: program.Habits, args: args, environ: pid.Environ(), seen: now,
		scripted: isInterpreter(programName(executable)), served: map[string]*holder{}, sessions: sessions{first: map[process.ID]string{}},
	}
	if !runs {
		return nil
	}
	if h.hasArgument(program.DaemonArgument) {
		h.habits = spec.Habits{Lifetime: spec.AtWill, Daemon: true}
	}
	h.ownFiles = !isInOurHome(h.environ) || h.hasArgument(program.ChoosingArguments...)
	h.moveTo(pid.Folder())
	return h
}

// moveTo takes a new working folder. Its entries are then chosen anew.
func (h *holder) moveTo(folder string) {
	if folder != h.folder && folder != "" {
		h.folder, h.root, h.moved = folder, repository.Root(folder), true
		h.main = realPath(repository.MainCheckout(h.root))
	}
}

func isInOurHome(variables []string) bool {
	theirs, ours := environ.Home(variables), environ.Home(os.Environ())
	return theirs == "" || ours == "" || within(realPath(theirs), realPath(ours))
}

func (h *holder) hasArgument(wanted ...string) bool {
	return slices.ContainsFunc(h.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name != "" && (slices.Contains(wanted, arg) || slices.Contains(wanted, name))
	})
}

// mayLoad reports whether the entry is one of this client's. A file of unknown origin may be anyone's.
func (h *holder) mayLoad(c *candidate) bool {
	if c.Client == h.program.client.ID {
		return c.Profile == "" || h.program.LoadsProfile == nil || h.program.LoadsProfile(h.args, c.Profile)
	}
	return c.Client == health.UnknownClient || h.program.RunsExtensions && c.Declared().IsExtension
}

// worksOn reports whether the entry applies in the holder's folder. A worktree has its own files, but shares what the user
// has added for the main checkout.
func (h *holder) worksOn(c *candidate) bool {
	switch project := c.project(); {
	case c.Project == "":
		return true
	case !h.hasFolder():
		return false
	case within(h.folder, project):
		return within(project, h.root)
	default:
		return c.Scope == spec.Local && within(project, h.main) && within(h.main, project)
	}
}

// switchFolder is the folder whose switches count.
func (h *holder) switchFolder() string {
	if h.main != h.root {
		return h.main
	}
	return h.folder
}

// hasFolder is false where the working folder says nothing about the project.
func (h *holder) hasFolder() bool { return !h.program.Graphical && !h.habits.Daemon && h.folder != "" }

func (h *holder) runs() bool { return h.ended.IsZero() }
