package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

// moment counts seconds from the end of the process that a story is about.
func moment(seconds float64) time.Time {
	return time.Unix(1_800_000_000, 0).Add(time.Duration(seconds * float64(time.Second)))
}

var (
	briskClient   = spec.Habits{Lifetime: spec.UntilQuit, QuitsFast: true} // Claude Code, Gemini
	slowClient    = spec.Habits{Lifetime: spec.UntilQuit}                  // Codex
	sharedDaemon  = spec.Habits{Lifetime: spec.AtWill, Daemon: true}
	wilfulClient  = spec.Habits{Lifetime: spec.AtWill, QuitsFast: true}                      // OpenCode
	retryClient   = spec.Habits{Lifetime: spec.UntilQuit, MaxRestartDelay: 30 * time.Second} // DSH
	unknownClient = spec.Habits{}
)

// A life is a server's process with all that will become of it.
type life struct {
	live.Process
	entry     string
	window    int
	clientEnd time.Time
	log       record.Record
}

func seenAt(seconds float64) life {
	return life{Process: live.Process{PID: 1000 + int(seconds), Seen: moment(seconds), Started: moment(seconds)}, entry: "files", window: 1}
}

func endsBy(ending process.Ending) life { return seenAt(-100).until(0, ending) }

func (l life) until(seconds float64, ending process.Ending) life {
	l.Ended, l.Ending = moment(seconds), ending
	return l
}

func (l life) with(change func(*life)) life {
	change(&l)
	return l
}

func (l life) inSession(session live.Session) life {
	return l.with(func(l *life) { l.Session = session })
}
func (l life) loggedAsDropped() life { return l.with(func(l *life) { l.log.Dropped = l.Ended }) }
func (l life) loggedAsStopped() life { return l.with(func(l *life) { l.log.Stopped = l.Ended }) }
func (l life) ofAnotherServer() life { return l.with(func(l *life) { l.entry = "other" }) }

func (l life) clientEnds(seconds float64) life {
	return l.with(func(l *life) { l.clientEnd = moment(seconds) })
}

func windowServer(id string, transport health.Transport) live.WindowServer {
	return live.WindowServer{ID: id, Entry: &spec.Entry{Launch: spec.Launch{Transport: transport}}, Client: clients.Find("claude-code")}
}

// viewAt hides what has yet to happen.
func viewAt(now time.Time, habits spec.Habits, lives []life) live.View {
	view := live.View{At: now}
	for _, l := range slices.SortedStableFunc(slices.Values(lives), func(a, b life) int { return a.Seen.Compare(b.Seen) }) {
		if l.Ended.After(now) {
			l.Ended, l.Ending, l.log = time.Time{}, process.Untold, record.Record{}
		}
		switch clientGone := !l.clientEnd.IsZero() && !l.clientEnd.After(now); {
		case clientGone && l.Runs():
			view.Leftovers = append(view.Leftovers, live.Leftover{Process: l.Process, ID: l.entry, Since: l.clientEnd})
		case !clientGone && !l.Seen.After(now):
			w := slices.IndexFunc(view.Windows, func(w live.Window) bool { return w.PID == l.window })
			if w < 0 {
				w, view.Windows = len(view.Windows), append(view.Windows, live.Window{
					Window: health.Window{PID: l.window}, Habits: habits, Lazy: habits.Daemon,
					Servers: []live.WindowServer{windowServer("files", health.Stdio), windowServer("other", health.Stdio)},
				})
			}
			s := &view.Windows[w].Servers[slices.Index([]string{"files", "other"}, l.entry)]
			s.Processes, s.Record = append(s.Processes, l.Process), l.log
		}
	}
	return view
}

// changes gives each change of the connections of "files", as a monitor would judge them twice a second.
func changes(seconds float64, viewAt func(time.Time) live.View) string {
	var list []string
	var last string
	var running Running
	for at := 0.0; at < seconds; at += 0.5 {
		running = Clients(viewAt(moment(at)), running)
		var states []string
		for _, c := range running.ByEntry["files"].Connections {
			states = append(states, string(c.State))
		}
		shown := cmp.Or(strings.Join(states, "+"), "none")
		if shown != last {
			list = append(list, fmt.Sprint(at, " ", shown))
		}
		last = shown
	}
	return strings.Join(list, ", ")
}

type endCase struct {
	habits spec.Habits
	lives  []life
	want   string
}

func tellStories(t *testing.T, cases map[string]endCase) {
	for name, c := range cases {
		if got := changes(120, func(now time.Time) live.View { return viewAt(now, c.habits, c.lives) }); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestLosses(t *testing.T) {
	killed := endsBy(process.Killed)
	tellStories(t, map[string]endCase{
		"kill -9":                {briskClient, []life{killed}, "0 stopped, 3 lost"},
		"a crash":                {briskClient, []life{endsBy(process.Crashed)}, "0 stopped, 3 lost"},
		"a failing code":         {slowClient, []life{endsBy(process.Failed)}, "0 stopped, 3 lost"},
		"kill":                   {briskClient, []life{endsBy(process.Terminated)}, "0 stopped, 3 lost"},
		"kill, in a thread":      {slowClient, []life{endsBy(process.Terminated).inSession(live.SessionGoesOn)}, "0 stopped, 3 lost"},
		"kill, under Codex":      {slowClient, []life{endsBy(process.Terminated)}, "0 stopped, 9 lost"},
		"no status":              {briskClient, []life{endsBy(process.Untold)}, "0 stopped, 9 lost"},
		"a clean exit":           {briskClient, []life{endsBy(process.Clean)}, "0 stopped, 9 lost"},
		"two servers at once":    {briskClient, []life{killed, killed.ofAnotherServer()}, "0 stopped, 3 lost"},
		"under a daemon":         {sharedDaemon, []life{killed}, "0 stopped, 3 lost"},
		"in a thread that lives": {sharedDaemon, []life{endsBy(process.Untold).inSession(live.SessionGoesOn)}, "0 stopped, 9 lost"},
		"in OpenCode's log":      {wilfulClient, []life{endsBy(process.Untold).loggedAsDropped()}, "0 stopped, 9 lost"},
		"an editor's, crashed":   {unknownClient, []life{endsBy(process.Crashed)}, "0 stopped, 3 lost"},
		"in an editor's log":     {unknownClient, []life{endsBy(process.Untold).loggedAsDropped()}, "0 stopped, 3 lost"},
		"DSH gives up":           {retryClient, []life{killed}, "0 stopped, 3 lost"},
		"another window has one": {
			briskClient, []life{killed, seenAt(-50).with(func(l *life) { l.window = 2 })}, "0 stopped+connected, 3 lost+connected",
		},
		"another window of a daemon has one": {
			sharedDaemon, []life{killed, seenAt(-50).with(func(l *life) { l.window = 2 })}, "0 stopped+connected, 3 lost+connected",
		},
		"a daemon's finished thread still has one": {
			sharedDaemon, []life{killed.inSession(live.SessionGoesOn), seenAt(-200)}, "0 stopped, 3 lost",
		},
	})
}

func TestWhatClearsALoss(t *testing.T) {
	killed := endsBy(process.Killed)
	tellStories(t, map[string]endCase{
		"a new process":    {briskClient, []life{killed, seenAt(20)}, "0 stopped, 3 lost, 25 connected"},
		"the client's end": {briskClient, []life{killed.clientEnds(20)}, "0 stopped, 3 lost, 20 none"},
		"Codex's /new":     {slowClient, []life{killed.inSession(live.SessionOver)}, "0 stopped"},
		"not Codex's /mcp": {
			slowClient, []life{killed, seenAt(20).until(22, process.Terminated)}, "0 stopped, 3 lost",
		},
		"not a failed start": {
			briskClient, []life{killed, seenAt(1).until(2, process.Failed)}, "0 stopped, 1 connected, 2 stopped, 3 lost",
		},
	})
}

func TestNoFalseAlarms(t *testing.T) {
	neighbour := seenAt(-100).until(-2, process.Clean).ofAnotherServer()
	tellStories(t, map[string]endCase{
		"a quit":                  {briskClient, []life{endsBy(process.Interrupted).clientEnds(1)}, "0 stopped, 1 none"},
		"Codex's slowest quit":    {slowClient, []life{endsBy(process.Terminated).clientEnds(7.5)}, "0 stopped, 7.5 none"},
		"a quit with no status":   {slowClient, []life{endsBy(process.Untold).clientEnds(7.5)}, "0 stopped, 7.5 none"},
		"a quit that has to kill": {slowClient, []life{neighbour.clientEnds(5), endsBy(process.Killed).clientEnds(5)}, "0 stopped, 5 none"},
		"a closed terminal":       {briskClient, []life{endsBy(process.Interrupted).clientEnds(0.5)}, "0 stopped, 0.5 none"},
		"Gemini's reload":         {briskClient, []life{endsBy(process.Clean), seenAt(6)}, "0 stopped, 6 connected"},
		"a reload that has to kill": {
			briskClient, []life{neighbour, endsBy(process.Killed), seenAt(6)}, "0 stopped, 6 connected",
		},
		"a reload that waits to kill another": {
			briskClient, []life{endsBy(process.Terminated), seenAt(-100).until(2, process.Killed).ofAnotherServer(), seenAt(4.5)},
			"0 stopped, 4.5 connected",
		},
		"a reload that starts the new copy first": {briskClient, []life{endsBy(process.Terminated), seenAt(-1)}, "0 connected"},
		"a switch":                  {briskClient, []life{endsBy(process.Killed).with(func(l *life) { l.Withdrawn = true })}, "0 stopped"},
		"a switch in OpenCode":      {wilfulClient, []life{endsBy(process.Clean)}, "0 stopped"},
		"a daemon drops a thread":   {sharedDaemon, []life{endsBy(process.Killed).inSession(live.SessionOver)}, "0 stopped"},
		"a daemon with no sessions": {sharedDaemon, []life{endsBy(process.Terminated)}, "0 stopped"},
		"DSH's restart":             {retryClient, []life{endsBy(process.Killed), seenAt(0.5)}, "0 stopped, 0.5 connected"},
		"DSH's growing delays": {
			retryClient,
			[]life{endsBy(process.Killed), seenAt(2).until(8, process.Killed), seenAt(12).until(18, process.Killed), seenAt(26)},
			"0 stopped, 2 connected, 8 stopped, 12 connected, 18 stopped, 26 connected",
		},
		"an editor's kill":        {unknownClient, []life{endsBy(process.Killed)}, "0 stopped"},
		"an editor's failed one":  {unknownClient, []life{endsBy(process.Failed)}, "0 stopped"},
		"an editor's logged stop": {unknownClient, []life{endsBy(process.Crashed).loggedAsStopped()}, "0 stopped"},
	})
}

func TestLeftovers(t *testing.T) {
	tellStories(t, map[string]endCase{
		"it stays":        {briskClient, []life{seenAt(-100).clientEnds(1)}, "0 connected, 1 none, 4 leftover"},
		"it ends in time": {briskClient, []life{seenAt(-100).clientEnds(1).until(3, process.Clean)}, "0 connected, 1 none"},
		"it is ended":     {briskClient, []life{seenAt(-100).clientEnds(-9).until(5, process.Killed)}, "0 leftover, 5 none"},
	})
}

func TestOnlyAnUnmeantEndIsADeath(t *testing.T) {
	killed := endsBy(process.Killed)
	for name, c := range map[string]struct {
		habits spec.Habits
		life   life
		after  float64
		deaths int
	}{
		"killed under a running client": {slowClient, killed, 3, 1},
		"too early to tell":             {slowClient, killed, 1, 0},
		"still running":                 {slowClient, seenAt(-100), 60, 0},
		"the client quit":               {slowClient, killed.clientEnds(1), 60, 0},
		"switched off":                  {slowClient, killed.with(func(l *life) { l.Withdrawn = true }), 60, 0},
		"stopped, by the log":           {slowClient, killed.loggedAsStopped(), 60, 0},
		"it never started":              {slowClient, seenAt(-1).until(0, process.Failed), 60, 0},
		"under an unknown client":       {unknownClient, killed, 60, 1},
	} {
		if got := Clients(viewAt(moment(c.after), c.habits, []life{c.life}), Running{}).ByEntry["files"].Deaths; len(got) != c.deaths {
			t.Errorf("%s: %d deaths, want %d", name, len(got), c.deaths)
		}
	}
}
