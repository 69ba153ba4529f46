// Package app builds the whole from the other packages, and offers one set of actions to the menu and the page.
package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"mcptray/internal/app/demo"
	"mcptray/internal/check/signin"
	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health/i18n"
	"mcptray/internal/live"
	"mcptray/internal/monitor"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/output"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/autostart"
)

// Options are what the command line has said.
type Options struct {
	SettingsFile string // "" for the usual place
	// Flags lays the command line over the file's settings.
	Flags   func(*settings.Settings)
	Demo    bool
	AtLogin bool
	// LoginArgs give these same options at login.
	LoginArgs []string
	// SystemRoot goes before machine-wide paths such as /etc. It is "" outside tests.
	SystemRoot string
}

// A Workspace is what every command starts from: the user's files, or the demo's servers.
type Workspace struct {
	options      Options
	source       monitor.Source
	store        *store.Store
	signIns      *signin.Manager // nil where nothing can be stored
	checker      *runner.Checker
	running      *live.Watcher
	settingsPath string
	language     string // as set at the start; "" for the system's
}

// Open reads the settings, and nothing else yet.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	w := &Workspace{options: options, checker: runner.New(), settingsPath: cmp.Or(options.SettingsFile, settings.DefaultPath())}
	w.running = live.NewWatcher(clients.All())
	source := &roster.Source{
		Running:    w.running,
		File:       settings.File{Path: w.settingsPath, Required: options.SettingsFile != ""},
		Flags:      options.Flags,
		SystemRoot: options.SystemRoot,
		LacksShell: !slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, output.IsTerminal),
	}
	set, _ := source.Settings() // its problems come with each roster
	w.language = set.Language
	if options.Demo {
		inventory, err := demo.Start(ctx)
		set = settings.Settings{Language: set.Language}
		options.Flags(&set)
		w.source, w.store = demoSource{inventory, set}, store.Open("")
		return w, err
	}
	dir := store.DefaultDir()
	w.source, w.store = source, store.Open(dir)
	if dir != "" {
		w.signIns = signin.NewManager(dir)
		w.checker.Tokens = w.signIns
	}
	return w, nil
}

// LanguageIn gives the user's language by a settings file, which is "" for the usual one.
func LanguageIn(settingsFile string) i18n.Language {
	file := settings.File{Path: cmp.Or(settingsFile, settings.DefaultPath())}
	set, _ := file.Read()
	return i18n.Choose(set.Language)
}

type demoSource struct {
	inventory spec.Inventory
	settings  settings.Settings
}

func (d demoSource) Load(_ context.Context, choices store.Choices) *roster.Roster {
	return roster.Build(d.inventory, d.settings, choices)
}

func (demoSource) RereadEnvironment() {}

// Language is the user's, as set at the start.
func (w *Workspace) Language() i18n.Language { return i18n.Choose(w.language) }

// Say words a phrase in the user's language.
func (w *Workspace) Say(phrase i18n.Phrase, pairs ...string) string {
	return w.Language().Say(phrase, pairs...)
}

// Terminal writes to a file in the user's language.
func (w *Workspace) Terminal(out *os.File) output.Terminal { return output.To(out, w.Language()) }

// SetStartAtLogin has the tray start at login with this run's options, or stops that.
func (w *Workspace) SetStartAtLogin(on bool) error {
	if w.options.Demo {
		return errors.New(w.Say(i18n.TerminalNoDemo))
	}
	if !on {
		return autostart.Disable()
	}
	err := autostart.Enable(w.options.LoginArgs)
	switch {
	case errors.Is(err, autostart.ErrTemporary):
		return errors.New(w.Say(i18n.DesktopTemporaryBuild))
	case errors.Is(err, autostart.ErrTranslocated):
		return errors.New(w.Say(i18n.DesktopTranslocated))
	}
	return err
}
