package app

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/monitor/runner"
	"mcptray/internal/output"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/secret"
)

// ErrUnknownName means that no server has a name that the user gave. The user has been told where mcptray looked.
var ErrUnknownName = errors.New("unknown name")

// A Reading is the configs as read once, for a command that then ends.
type Reading struct {
	*roster.Roster
	choices store.Choices
	named   bool // the user has asked for these very servers
}

// Read reads the configs. Given names, it keeps only the servers that they mean. A name may also be an address.
func (w *Workspace) Read(ctx context.Context, namesAndAddresses ...string) (Reading, error) {
	var names, addresses []string
	for _, word := range namesAndAddresses {
		if isAddress(word) {
			addresses = append(addresses, word)
		} else {
			names = append(names, word)
		}
	}
	if len(addresses) == 0 {
		return w.readConfigs(ctx, names)
	}
	direct := w.atAddresses(addresses)
	if len(names) == 0 {
		return Reading{Roster: direct, named: true}, nil
	}
	r, err := w.readConfigs(ctx, names)
	r.Servers = append(r.Servers, direct.Servers...)
	return r, err
}

func isAddress(word string) bool {
	word = strings.ToLower(word)
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// atAddresses gives the servers at addresses that are in no config, as any client would reach them.
func (w *Workspace) atAddresses(addresses []string) *roster.Roster {
	file := settings.File{Path: w.settingsPath, Required: w.options.SettingsFile != ""}
	set, problems := file.Read()
	w.options.Flags(&set)
	set.Servers = nil // they are about the configs' entries
	inventory := spec.Inventory{Problems: problems}
	for _, address := range addresses {
		e := spec.Entry{Client: health.UnknownClient, Launch: spec.Launch{Transport: health.HTTP, URL: address}}
		_, shown := secret.For(secret.Launch{URL: address})
		e.Name = shown.URL
		inventory.Entries = append(inventory.Entries, e)
	}
	return roster.Build(inventory, set, store.Choices{})
}

func (w *Workspace) readConfigs(ctx context.Context, names []string) (Reading, error) {
	choices := w.store.Choices()
	r := Reading{Roster: w.source.Load(ctx, choices), choices: choices, named: len(names) > 0}
	if !r.named {
		return r, nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(r.Servers, func(server *roster.Server) bool { return server.Matches(name) }) {
			output.Complain(w.Say(i18n.TerminalUnknownName, "name", i18n.Path(name)))
			w.Terminal(os.Stderr).Problems(&r.Base)
			w.Terminal(os.Stderr).LookedIn(&r.Base)
			return r, ErrUnknownName
		}
	}
	unnamed := func(server *roster.Server) bool { return !slices.ContainsFunc(names, server.Matches) }
	r.Servers, r.EDT = slices.DeleteFunc(slices.Clone(r.Servers), unnamed), nil
	return r, nil
}

// Entries describes every entry, and why it is not checked if it is not.
func (r Reading) Entries(showSecrets bool) []health.ListedEntry {
	return r.Listing(r.choices, showSecrets)
}

// pause lets a server that is asked for by name be checked even if it is paused.
func (r Reading) pause(server *roster.Server) health.Reason {
	if r.named {
		return health.Reason{}
	}
	return server.Pause(r.choices)
}

// Refusals counts the files and entries that their clients would refuse, but for those that the user has left out.
func (w *Workspace) Refusals(r Reading) (count int) {
	for _, problem := range r.Base.Problems {
		if (problem.Unreadable || problem.Refused) && problem.File != w.settingsPath {
			count++
		}
	}
	for _, place := range r.Places {
		if place.Entry().Standing == spec.Refused && place.Server.Fixed.State.Failing() {
			count++
		}
	}
	return count
}

// RefusedOnceApproved has the faults of a watched project's entries that await approval, as all do in a fresh checkout.
func (r Reading) RefusedOnceApproved() (problems []health.Problem) {
	for _, place := range r.Places {
		e := place.Entry()
		watched := slices.ContainsFunc(r.Base.Projects, func(p health.Project) bool { return p.Dir == e.Project && p.Watched })
		if watched && e.IfApproved.Standing == spec.Refused && !r.Settings.For(e).Ignore {
			reason := e.IfApproved.Reason.Masked(place.Server.Mask)
			problems = append(problems, health.Problem{File: e.Source, Line: e.Line, Project: e.Project, Reason: reason, Unreadable: true})
		}
	}
	return problems
}

// A Depth says how much a round keeps of each server's tools.
type Depth int

// The depths. Each costs more than the one before.
const (
	WithCounts Depth = iota
	WithTools
	WithDefinitions
)

// Check runs one round, and shows its progress on a terminal.
func (w *Workspace) Check(ctx context.Context, r Reading, depth Depth) *health.Snapshot {
	w.checker.KeepTools, w.checker.KeepDefinitions = depth >= WithTools, depth >= WithDefinitions
	// A short run gains nothing from a small heap. The limit keeps enormous lists of tools from taking three times their size.
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(200 << 20)
	due := 0
	for _, server := range r.Servers {
		if server.Checkable() && r.pause(server).IsZero() {
			due++
		}
	}
	step, finish := output.ShowProgress(w.Language(), due)
	defer finish()
	running := diagnose.Clients(w.running.Look(), diagnose.Remembered(store.Lacking(w.store.Results())))
	snapshot := w.checker.Once(ctx, r.Roster, runner.Round{Pause: r.pause, Progress: step})
	w.requestRechecks(r.Servers, snapshot.Servers)
	if depth == WithTools {
		w.addLastTools(snapshot.Servers)
	}
	var monitored []health.Server
	if monitor := w.otherMonitor(); monitor.Current() == nil && monitor.Snapshot.Loaded {
		monitored = monitor.Snapshot.Servers
	}
	r.addClients(snapshot, running, monitored)
	if len(r.Settings.Only) == 0 && inSandbox() {
		diagnose.InSandbox(snapshot, monitored)
	}
	return snapshot
}

// addLastTools gives the paused servers their tools as the monitor last listed them: their clients load them all the same.
func (w *Workspace) addLastTools(rows []health.Server) {
	stored := w.store.Tools()
	for i, row := range rows {
		if row.State == health.Skipped && row.ToolCount == nil {
			rows[i].Tools = stored[row.ID]
		}
	}
}

// requestRechecks has the monitor look again wherever its result differs from ours. It never takes ours, which may be
// from another environment.
func (w *Workspace) requestRechecks(servers []*roster.Server, rows []health.Server) {
	stored := map[string]store.Result{}
	for _, result := range w.store.Results() {
		stored[result.ID] = result
	}
	for i, row := range rows {
		last, known := stored[row.ID]
		sameEntry := known && (last.Definition == 0 || last.Definition == servers[i].Definition())
		agrees := last.State == row.State && last.Reason.Cause == row.Reason.Cause && reflect.DeepEqual(last.ToolCount, row.ToolCount)
		if sameEntry && row.Checked() && row.State != health.Skipped && !agrees {
			_ = w.store.Post(store.Request{Kind: store.Recheck, Name: row.ID}) // a sandbox may forbid it
		}
	}
}

// addClients lets the running clients decide, but not about files that the user has named: those are judged as they are, as in CI.
func (r Reading) addClients(snapshot *health.Snapshot, running diagnose.Running, monitored []health.Server) {
	snapshot.Windows = running.Windows
	for i, server := range r.Servers {
		row := &snapshot.Servers[i]
		own, usage := diagnose.Own{Outcome: row.Outcome, StartsProcess: server.StartsProcess()}, running.Of(server.Identity)
		if known, found := diagnose.SameServer(monitored, server.Identity); found {
			own, usage = diagnose.AsMonitored(own, usage, known)
		}
		if row.Live = usage.Connections; len(r.Settings.Only) == 0 {
			row.Outcome = diagnose.WithClients(own, row.Identity, usage)
		}
	}
}
