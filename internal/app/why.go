package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/output"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/sys/process"
)

// Why gives the running monitor's answer, and starts nothing. It checks once if none runs, or if the flags or the names
// mean servers that the monitor does not have.
func (w *Workspace) Why(ctx context.Context, names []string) (output.Why, error) {
	why := output.Why{Named: len(names) > 0}
	var flags settings.Settings
	w.options.Flags(&flags)
	monitor := w.otherMonitor()
	otherServers := len(flags.Only)+len(flags.Projects) > 0 || flags.Profile != "" ||
		w.options.SettingsFile != "" && w.options.SettingsFile != monitor.Settings
	if monitor.Snapshot != nil && monitor.Version != store.UnknownVersion && !otherServers {
		if len(flags.Clients) > 0 {
			monitor.Snapshot = diagnose.ForClients(monitor.Snapshot, flags.Clients, clients.OwnerOf)
		}
		if rows, err := monitor.Named(names); err == nil {
			if why.Snapshot, why.FromMonitor = monitor.Snapshot, true; why.Named {
				why.Servers = rows
			}
			if monitor.Current() != nil {
				why.Caveat = i18n.WhyOldMonitor
			}
			return why, nil
		}
	}
	r, err := w.Read(ctx, names...)
	if err != nil {
		return why, err
	}
	if why.Snapshot = w.Check(ctx, r, WithCounts); inSandbox() {
		why.Caveat = i18n.WhySandbox
		diagnose.InSandbox(why.Snapshot, nil)
	}
	return why, ctx.Err()
}

// inSandbox reports that a client runs this command with a view of the network, the files and the processes that is not
// the user's. On Linux, the first process is then the sandbox's own.
func inSandbox() bool {
	isSet := func(variable string) bool { return os.Getenv(variable) != "" }
	if slices.ContainsFunc(clients.All(), func(c *spec.Client) bool { return slices.ContainsFunc(c.SandboxVariables, isSet) }) {
		return true
	}
	first := process.PID(1).Args()
	return len(first) > 0 && (filepath.Base(first[0]) == "bwrap" || strings.HasSuffix(first[0], "-sandbox"))
}

// LostHere gives the servers that the client which has started this process lacks, by the running monitor.
// Their verdicts come from the connections alone, and so have none of the servers' words.
func LostHere() (lost []health.Server) {
	monitor := FindRunning()
	if monitor.Snapshot == nil {
		return nil
	}
	client := process.PID(os.Getppid())
	for seen := map[process.PID]bool{}; client > 0 && !seen[client]; client = client.Parent() {
		if seen[client] = true; slices.ContainsFunc(monitor.Snapshot.Windows, func(w health.Window) bool { return w.PID == int(client) }) {
			break
		}
	}
	for _, row := range monitor.Snapshot.Servers {
		lacking := slices.DeleteFunc(row.Live, func(c health.Connection) bool { return !c.Lacks() || c.Window.PID != int(client) })
		if len(lacking) > 0 {
			row.Outcome = diagnose.WithClients(diagnose.Own{}, row.Identity, diagnose.Usage{Connections: lacking})
			lost = append(lost, row)
		}
	}
	return lost
}
