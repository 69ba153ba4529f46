package web

import (
	"cmp"
	"slices"

	"mcptray/internal/health"
)

// running is the head of the Clients tab.
type running struct {
	Windows   []window
	Uncounted int // servers whose tools one click would count
}

// A window is a running client, with what it has of the servers.
type window struct {
	health.Window
	Lacks, Has, Stopped []windowServer
	Unknown             []windowServer // it is configured to load them, and nothing shows whether it has
}

// A windowServer leaves out the rest of the row, so that a check which changes nothing here renders nothing.
type windowServer struct {
	RowID, Name string
	ToolCount   *int
	State       health.ConnectionState
	Symptom     health.Symptom
	Reconnect   health.Remedy
}

// newRunning puts the windows that lack a server first.
func newRunning(snapshot *health.Snapshot) running {
	r, entries := running{Uncounted: len(snapshot.Uncounted())}, health.EntriesByClient(snapshot.Servers)
	for _, w := range snapshot.Windows {
		r.Windows = append(r.Windows, newWindow(w, entries[w.Client]))
	}
	slices.SortFunc(r.Windows, func(a, b window) int {
		return cmp.Or(cmp.Compare(min(len(b.Lacks), 1), min(len(a.Lacks), 1)),
			alphabetically(a.Client.Title(), b.Client.Title()), alphabetically(a.Folder, b.Folder), cmp.Compare(a.PID, b.PID))
	})
	return r
}

func newWindow(client health.Window, entries []health.Entry) window {
	w, known := window{Window: client}, map[string]bool{}
	for _, e := range entries {
		for _, c := range e.Server.Live {
			if c.Entry != e.ID || !c.Window.Same(client) || c.State == health.Leftover {
				continue
			}
			known[e.Name] = true
			server := windowServer{RowID: e.Server.ID, Name: showableName(e.Name), State: c.State, Symptom: c.Symptom}
			switch {
			case c.Lacks():
				server.Reconnect = c.Remedy(server.Name)
				w.Lacks = append(w.Lacks, server)
			case c.Holds():
				server.ToolCount = e.Server.ToolCount
				w.Has = append(w.Has, server)
			default:
				w.Stopped = append(w.Stopped, server)
			}
		}
	}
	for _, e := range health.LoadedIn(entries, "", client.Folder) {
		if !known[e.Name] {
			w.Unknown = append(w.Unknown, windowServer{RowID: e.Server.ID, Name: showableName(e.Name)})
		}
	}
	return w
}
