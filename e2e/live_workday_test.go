//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/kerneltest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// clientsOnly is a variable that the clients' shell has and mcptray lacks, and that even Codex passes on.
const clientsOnly = "TZ"

// A workday is a real client beside a monitor.
type workday struct {
	*livetest.Watch
	t      *testing.T
	rig    *clienttest.Rig
	client clienttest.Client
	kernel kerneltest.Kernel // "" for this machine's own
	lacks  livetest.Lacks
	starts map[string]*mcptest.Witness // of each command, by a client or by a check
}

// inWorkday runs a story in isolation.
func inWorkday(t *testing.T, client clienttest.Client, story func(*workday)) {
	if !clienttest.Isolated(t) {
		return
	}
	d := &workday{t: t, rig: clienttest.New(t, newUser(t)), client: client, starts: map[string]*mcptest.Witness{}}
	d.rig.Env = []string{clientsOnly + "=UTC"}
	d.rig.User.WriteSettings("loginShell: false\n")
	story(d)
	d.wantNoMarker()
}

// command is the entry of a sound server.
func (d *workday) command(name string) apptest.Entry {
	d.starts[name] = mcptest.NewWitness(d.t)
	return apptest.Entry{
		Command: mcptest.Command(), Args: []string{name},
		Env: map[string]string{mcptest.BehaviourVariable: "healthy", mcptest.WitnessVariable: d.starts[name].Address},
	}
}

// commandIf is the entry of a server that starts only if a shell command succeeds.
func (d *workday) commandIf(name, condition string) apptest.Entry {
	e := d.command(name)
	e.Command, e.Args = "sh", []string{"-c", condition + " && exec " + e.Command + " " + name}
	return e
}

// refusing is a URL that answers 401 to mcptray alone, or to all but mcptray. It notes when it last did.
func (d *workday) refusing(mcptray bool, last *atomic.Int64) apptest.Entry {
	server := mcptest.NewStreamingServer(d.t, func(e mcptest.Exchange) bool {
		if strings.HasPrefix(e.HTTP.UserAgent(), "mcptray/") != mcptray {
			return false
		}
		last.Store(time.Now().UnixNano())
		return mcptest.Unauthorized(e)
	})
	return apptest.Entry{URL: server.URL, Headers: map[string]string{"Authorization": "Bearer dummy"}}
}

func (d *workday) startMonitor() {
	cmd := livetest.Command(d.rig.User)
	if d.kernel != "" {
		cmd = d.kernel.Wrap(cmd)
	}
	d.Watch = livetest.Start(d.t, cmd)
	d.Record(&d.lacks)
}

// stopMonitor wants that it has repeated nothing private.
func (d *workday) stopMonitor() {
	d.t.Helper()
	if d.Stop(); strings.Contains(d.Output(), clienttest.Marker) {
		d.t.Error("the monitor has printed the marker")
	}
}

// mcptray runs a command, and gives its output.
func (d *workday) mcptray(args ...string) string {
	d.t.Helper()
	ending := d.rig.User.Run(args...)
	if strings.Contains(ending.Stdout+ending.Stderr, clienttest.Marker) || args[0] == "refresh" && ending.Code != 0 {
		d.t.Errorf("%v: %+v", args, ending)
	}
	return ending.Stdout
}

// check gives the rows of check --json by name.
func (d *workday) check() map[string]livetest.Row {
	d.t.Helper()
	var report struct{ Servers []livetest.Row }
	d.must(json.Unmarshal([]byte(d.mcptray("check", "--json", "--no-edt")), &report))
	rows := map[string]livetest.Row{}
	for _, row := range report.Servers {
		rows[row.Name] = row
	}
	return rows
}

// awaitWarning waits for a summary with a cause.
func (d *workday) awaitWarning(name, summary, cause string) livetest.Row {
	d.t.Helper()
	return d.AwaitRow(name, summary+" "+cause, func(r livetest.Row) bool { return r.Summary() == summary && r.Cause == cause })
}

func (d *workday) awaitState(name, state string) {
	d.t.Helper()
	d.AwaitRow(name, state, func(r livetest.Row) bool { return r.State == state })
}

// lose ends the copy of the oldest window, and waits for the warning.
func (d *workday) lose(row livetest.Row, signal os.Signal) livetest.Row {
	d.t.Helper()
	at := time.Now()
	d.lacks.Delete(row.Name + " lost") // of an earlier window
	d.Signal(row.Live[0], signal)
	lost := d.awaitWarning(row.Name, strings.Replace(row.Summary(), "ok connected", "warn lost", 1), "client-lost")
	if was, is := row.Live[0], lost.Live[0]; is.PID != was.PID || is.ClientPID != was.ClientPID || is.Folder != was.Folder {
		d.t.Errorf("%+v is lost as %+v", was, is)
	}
	d.logDelay(row.Name+" lost", at)
	return lost
}

// logDelay reports how long after some moment a lack was first shown.
func (d *workday) logDelay(lack string, since time.Time) {
	d.t.Helper()
	d.rig.Eventually(lack, func() bool {
		at, seen := d.lacks.Load(lack)
		if seen {
			d.t.Logf("delay of %q: %.1f s", lack, at.(time.Time).Sub(since).Seconds())
		}
		return seen
	})
}

func (d *workday) wantCall(terminal *clienttest.Terminal, server, tool string, answered bool) {
	d.t.Helper()
	if outcome := terminal.Call(server, tool); (outcome == clienttest.Answered) != answered {
		d.t.Errorf("a call to %s: %s", server, outcome)
	}
}

// wantLacksOnly fails the test if a window has ever seemed to lack another server than these.
func (d *workday) wantLacksOnly(names ...string) {
	d.t.Helper()
	for lack, at := range d.lacks.Range {
		if name, _, _ := strings.Cut(lack.(string), " "); !slices.Contains(names, name) {
			d.t.Errorf("a false alarm: %s at %v", lack, at)
		}
	}
}

// wantNoMarker searches all that mcptray has printed and stored.
func (d *workday) wantNoMarker() {
	d.t.Helper()
	d.mcptray("status", "--json")
	d.mcptray("why")
	d.stopMonitor()
	stored, home := 0, os.DirFS(d.rig.User.Home)
	d.must(fs.WalkDir(home, ".", func(path string, file fs.DirEntry, _ error) error {
		if file != nil && file.Type().IsRegular() && slices.Contains(strings.Split(filepath.Dir(path), "/"), "mcptray") {
			content, _ := fs.ReadFile(home, path)
			if stored++; bytes.Contains(content, []byte(clienttest.Marker)) {
				d.t.Errorf("%s has the marker", path)
			}
		}
		return nil
	}))
	if stored < 2 {
		d.t.Error("no stored file was found beside the settings")
	}
}

func (d *workday) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}
