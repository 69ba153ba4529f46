// Package livetest follows a running `mcptray watch` as a script would: by its route and its events.
package livetest

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

// patience only ends a broken test: on a busy machine a client takes a minute to start its servers.
const patience = 2 * time.Minute

// A Copy is an element of a server's live array.
type Copy struct {
	Client, State, Folder string
	PID, ClientPID        int
	MemoryBytes           uint64
}

// A Row is a server of the JSON.
type Row struct {
	Name, State, Cause, Hint string
	Tools                    int
	Notes                    []string
	Live                     []Copy
}

// Summary is the server's state, then those of its copies: "warn lost connected".
func (r Row) Summary() string {
	words := []string{r.State}
	for _, c := range r.Live {
		words = append(words, c.State)
	}
	return strings.Join(words, " ")
}

// A Watch is a running monitor.
type Watch struct {
	*apptest.Process
	Address string
	t       testing.TB
}

// Command prepares the monitor, for Start.
func Command(user *apptest.User) *exec.Cmd {
	return user.Command(user.Program, "watch", "--json", "--no-edt", "--listen", "127.0.0.1:0")
}

// Start runs the monitor until the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Watch {
	t.Helper()
	process := apptest.Start(t, cmd)
	return &Watch{Process: process, Address: process.Await(`http://(127\.0\.0\.1:\d+)/`), t: t}
}

// StartTray runs the tray until the test ends. The user must be on a desktop.
func StartTray(t testing.TB, user *apptest.User) *Watch {
	t.Helper()
	address := mcptest.FreeAddress(t)
	process := user.Start("--no-edt", "--listen", address)
	apptest.AwaitPort(t, address)
	return &Watch{Process: process, Address: address, t: t}
}

// Rows is empty until the first round has ended.
func (w *Watch) Rows() []Row {
	w.t.Helper()
	rows, err := w.fetch()
	if err != nil {
		w.t.Fatal(err)
	}
	return rows
}

func (w *Watch) fetch() ([]Row, error) {
	response, err := http.Get("http://" + w.Address + "/plugin/mcp-status")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct{ Data struct{ Servers []Row } }
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer.Data.Servers, err
}

// Lacks holds the moment at which a window was first seen to lack a server, by keys such as "files lost".
type Lacks struct{ sync.Map }

// Record adds to lacks for as long as the monitor runs. It sees what lasts too short a time for a notification.
func (w *Watch) Record(lacks *Lacks) {
	go func() {
		for ; w.Running(); time.Sleep(200 * time.Millisecond) {
			rows, _ := w.fetch() // fails while it stops
			for _, row := range rows {
				for _, c := range row.Live {
					if c.State == "lost" || c.State == "missing" || c.State == "failing" {
						lacks.LoadOrStore(row.Name+" "+c.State, time.Now())
					}
				}
			}
		}
	}()
}

// Row is the zero value if no server has the name. Of several, it prefers one that a client runs.
func (w *Watch) Row(name string) Row {
	w.t.Helper()
	rows := w.Rows()
	if rows = slices.DeleteFunc(rows, func(r Row) bool { return r.Name != name }); len(rows) == 0 {
		return Row{}
	}
	return slices.MaxFunc(rows, func(a, b Row) int { return len(a.Live) - len(b.Live) })
}

// Await waits until a server has that Summary.
func (w *Watch) Await(name, summary string) Row {
	w.t.Helper()
	return w.AwaitRow(name, summary, func(r Row) bool { return r.Summary() == summary })
}

// AwaitNew waits until a sound server's only copy is another than the one that it had.
func (w *Watch) AwaitNew(old Row) Row {
	w.t.Helper()
	renewed := func(r Row) bool { return r.Summary() == "ok connected" && r.Live[0].PID != old.Live[0].PID }
	return w.AwaitRow(old.Name, "with a new copy", renewed)
}

// AwaitRow waits until a server fits, and with -v logs how long that took.
func (w *Watch) AwaitRow(name, what string, fits func(Row) bool) Row {
	w.t.Helper()
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		row := w.Row(name)
		if fits(row) {
			if testing.Verbose() {
				w.t.Logf("%s is %s after %.1f s", name, what, time.Since(began).Seconds())
			}
			return row
		}
		if time.Since(began) > patience {
			w.t.Fatalf("%s is never %s: %+v", name, what, row)
		}
	}
}

// Alarms lists the failures that have been announced, each as "name cause".
func (w *Watch) Alarms() (alarms []string) {
	for line := range strings.Lines(w.Output()) {
		var event struct {
			Changes []struct{ Name, To, Cause string }
		}
		_ = json.Unmarshal([]byte(line), &event) // the other lines are stderr
		for _, change := range event.Changes {
			if change.To == "warn" || change.To == "dead" {
				alarms = append(alarms, change.Name+" "+change.Cause)
			}
		}
	}
	return alarms
}

// WantAlarms fails the test unless exactly these have been announced. It waits for those that are on their way.
func (w *Watch) WantAlarms(want ...string) {
	w.t.Helper()
	for began := time.Now(); len(w.Alarms()) < len(want) && time.Since(began) < patience; {
		time.Sleep(100 * time.Millisecond)
	}
	if got := w.Alarms(); !slices.Equal(got, want) {
		w.t.Fatalf("the alarms are %q, want %q", got, want)
	}
}

// OutwaitLoss lets more time pass than any end takes to become a loss.
func OutwaitLoss() { time.Sleep(12 * time.Second) }

// Signal sends a signal to a copy.
func (w *Watch) Signal(c Copy, signal os.Signal) {
	w.t.Helper()
	process, err := os.FindProcess(c.PID)
	if err == nil {
		err = process.Signal(signal)
	}
	if err != nil {
		w.t.Fatal(err)
	}
}
