package roster

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mcptray/internal/clients"
	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/read"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/secret"
)

// RunningClients knows which projects are in use. See live.Watcher.
type RunningClients interface {
	Folders() []spec.ClientFolder
	Follow(entries []spec.Entry, folders bool) spec.ProjectsInUse
}

// A Source reads a fresh roster from this machine. It is not for concurrent use.
type Source struct {
	File settings.File
	// Flags lays the command line over the file's settings.
	Flags func(*settings.Settings)
	// LacksShell says that we were started without a terminal, and so perhaps without
	// the user's PATH and variables.
	LacksShell bool
	// SystemRoot goes before machine-wide paths such as /etc. It is "" outside tests.
	SystemRoot string
	// Running may be nil.
	Running RunningClients

	loader   clients.Loader
	edtFiles read.Cache
	shell    loginShell
	login    windowsLogin
}

// RereadEnvironment has the next Load ask for the user's environment again.
func (s *Source) RereadEnvironment() { s.shell.current, s.login.current = false, false }

// Settings reads the settings alone.
func (s *Source) Settings() (settings.Settings, []health.Problem) {
	set, problems := s.File.Read()
	if s.Flags != nil {
		s.Flags(&set)
	}
	return set, problems
}

// Load reads the settings and every config.
func (s *Source) Load(ctx context.Context, choices store.Choices) *Roster {
	set, problems := s.Settings()
	inventory := s.inventoryInUse(ctx, set)
	inventory.Problems = slices.Concat(problems, missingProjects(set.Projects), inventory.Problems)
	roster := Build(inventory, set, choices)
	if s.File.Path != "" {
		roster.SettingsFile, roster.Consulted = s.File.Path, append(roster.Consulted, s.File.Path)
	}
	s.addEDT(roster, choices)
	for _, server := range roster.Servers {
		server.ShellPath = s.shell.onlyWayTo(server)
	}
	return roster
}

func missingProjects(folders []string) (problems []health.Problem) {
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			problems = append(problems, health.Problem{File: folder, Reason: health.Reason{Cause: health.CauseNoProject}})
		}
	}
	return problems
}

// inventoryInUse also looks where clients run, unless the user has named the files to read.
func (s *Source) inventoryInUse(ctx context.Context, set settings.Settings) spec.Inventory {
	if s.Running == nil {
		return s.inventory(ctx, set, nil)
	}
	var folders []spec.ClientFolder
	discovers := !set.NoClientWatch && len(set.Only) == 0
	if discovers {
		folders = s.Running.Folders()
	}
	inventory := s.inventory(ctx, set, folders)
	followed := inventory.Entries
	if set.NoClientWatch {
		followed = nil
	}
	if inventory.InUse = s.Running.Follow(followed, discovers); discovers {
		inventory.InUse.Folders = folders
	}
	return inventory
}

func (s *Source) inventory(ctx context.Context, set settings.Settings, running []spec.ClientFolder) spec.Inventory {
	load := func() spec.Inventory {
		home, _ := os.UserHomeDir()
		env := os.Environ()
		if folder := standInFolder(set); folder != "" && os.Getenv("PWD") != "" { // an entry may name ${PWD}
			env = append(slices.DeleteFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "PWD=") }), "PWD="+folder)
		}
		return s.loader.Load(clients.Options{
			Home: home, GOOS: runtime.GOOS, Environ: env, SystemRoot: s.SystemRoot,
			Only: set.Only, Extra: set.Configs, Profile: set.Profile, Clients: set.Clients, Projects: set.Projects, Running: running,
		})
	}
	s.login.follow()
	if runtime.GOOS == "windows" || !s.LacksShell || set.NoLoginShell || s.shell.current {
		return load()
	}
	// A login shell can take seconds, so it is spared when it could change nothing.
	if len(set.Only) > 0 && len(set.Alerts) == 0 {
		inventory := load()
		if !slices.ContainsFunc(inventory.Entries, needsEnvironment) && !slices.ContainsFunc(inventory.Read, mayNameVariables) {
			return inventory
		}
	}
	s.shell.ask(ctx)
	return load()
}

func (s *Source) addEDT(roster *Roster, choices store.Choices) {
	var routers []spec.Entry
	for _, server := range roster.Servers {
		// An unwatched project must not get to choose the roots.
		if server.EDTRouter && server.Fixed.State != health.Off && server.Fixed.Reason.Cause != health.CauseUnwatched {
			routers = append(routers, server.Entries[0])
		}
	}
	home, _ := os.UserHomeDir()
	machine := read.Machine{Home: home, GOOS: runtime.GOOS}
	files := s.edtFiles.Begin(machine)
	roster.AddEDT(edt.Discover(files, machine, routers, roster.Settings.EDT), choices)
	found := files.Finish()
	roster.Consulted = append(roster.Consulted, found.Consulted...)
	for _, problem := range found.Problems {
		problem.Unreadable = false // nothing about EDT colours the icon or changes the exit code
		problem.Reason = problem.Reason.Masked(secret.Mask{})
		roster.Base.Problems = append(roster.Base.Problems, problem)
	}
}

func samePath(a, b string) bool {
	if runtime.GOOS == "windows" {
		return strings.EqualFold(filepath.Clean(a), filepath.Clean(b))
	}
	return filepath.Clean(a) == filepath.Clean(b)
}
