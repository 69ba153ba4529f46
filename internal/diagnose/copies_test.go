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
	"mcptray/internal/sys/process"
)

// moment counts seconds from the end of the copy that a story is about.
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

// A life is a copy with all that will become of it.
type life live.Copy

func seenAt(seconds float64) life {
	return life{Entry: "files", Client: "claude-code", Seen: moment(seconds), Holder: live.Holder{PID: 1}}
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

func (l life) logged(testimony live.Testimony) life {
	return l.with(func(l *life) { l.Testimony = testimony })
}

func (l life) clientEnds(seconds float64) life {
	return l.with(func(l *life) { l.Holder.Ended = moment(seconds) })
}

func (l life) ofAnotherServer() life { return l.with(func(l *life) { l.Entry = "other" }) }

// viewAt hides what has yet to happen.
func viewAt(now time.Time, habits spec.Habits, lives []life) (view live.View) {
	for _, l := range lives {
		if l.Ended.After(now) {
			l.Ended, l.Ending, l.Testimony = time.Time{}, process.Untold, live.Silent
		}
		if l.Holder.Ended.After(now) {
			l.Holder.Ended = time.Time{}
		}
		if l.Holder.Habits = habits; !l.Seen.After(now) {
			view.Copies = append(view.Copies, live.Copy(l))
		}
	}
	return view
}

// story gives each change of the server's states over two minutes. It also holds Copies to its word on when to ask again.
func story(t *testing.T, habits spec.Habits, lives []life) string {
	var changes []string
	var last string
	var lastView live.View
	var promised time.Time
	for seconds := 0.0; seconds < 120; seconds += 0.5 {
		now := moment(seconds)
		view := viewAt(now, habits, lives)
		byEntry, again := Copies(view, now)
		var states []string
		for _, c := range byEntry["files"] {
			states = append(states, string(c.State))
		}
		shown := cmp.Or(strings.Join(states, "+"), "none")
		if shown != last {
			changes = append(changes, fmt.Sprint(seconds, " ", shown))
			if slices.Equal(view.Copies, lastView.Copies) && (promised.IsZero() || promised.After(now)) {
				t.Errorf("it became %s at %v s, unannounced", shown, seconds)
			}
		}
		last, lastView, promised = shown, view, again
	}
	return strings.Join(changes, ", ")
}

type copyCase struct {
	habits spec.Habits
	lives  []life
	want   string
}

func tellStories(t *testing.T, cases map[string]copyCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := story(t, c.habits, c.lives); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestLosses(t *testing.T) {
	killed := endsBy(process.Killed)
	tellStories(t, map[string]copyCase{
		"kill -9":                {briskClient, []life{killed}, "0 stopped, 3 lost"},
		"a crash":                {briskClient, []life{endsBy(process.Crashed)}, "0 stopped, 3 lost"},
		"a failing code":         {slowClient, []life{endsBy(process.Failed)}, "0 stopped, 3 lost"},
		"kill":                   {briskClient, []life{endsBy(process.Terminated)}, "0 stopped, 3 lost"},
		"kill, in a thread":      {slowClient, []life{endsBy(process.Terminated).logged(live.SessionGoesOn)}, "0 stopped, 3 lost"},
		"kill, under Codex":      {slowClient, []life{endsBy(process.Terminated)}, "0 stopped, 9 lost"},
		"no status":              {briskClient, []life{endsBy(process.Untold)}, "0 stopped, 9 lost"},
		"a clean exit":           {briskClient, []life{endsBy(process.Clean)}, "0 stopped, 9 lost"},
		"two servers at once":    {briskClient, []life{killed, killed.ofAnotherServer()}, "0 stopped, 3 lost"},
		"under a daemon":         {sharedDaemon, []life{killed}, "0 stopped, 3 lost"},
		"in a thread that lives": {sharedDaemon, []life{endsBy(process.Untold).logged(live.SessionGoesOn)}, "0 stopped, 9 lost"},
		"in OpenCode's log":      {wilfulClient, []life{endsBy(process.Untold).logged(live.Unexpected)}, "0 stopped, 9 lost"},
		"an editor's, crashed":   {unknownClient, []life{endsBy(process.Crashed)}, "0 stopped, 3 lost"},
		"in an editor's log":     {unknownClient, []life{endsBy(process.Untold).logged(live.Unexpected)}, "0 stopped, 3 lost"},
		"DSH gives up":           {retryClient, []life{killed}, "0 stopped, 3 lost"},
		"another window has one": {
			briskClient, []life{killed, seenAt(-50).with(func(l *life) { l.Holder.PID = 2 })}, "0 stopped+connected, 3 lost+connected",
		},
		"another window of a daemon has one": {
			sharedDaemon, []life{killed, seenAt(-50).with(func(l *life) { l.Window = 2 })}, "0 stopped+connected, 3 lost+connected",
		},
		"only its wrapper was killed": {
			briskClient, []life{killed, seenAt(-100).with(func(l *life) { l.Abandoned = true })}, "0 stopped, 3 lost",
		},
	})
}

func TestWhatClearsALoss(t *testing.T) {
	killed := endsBy(process.Killed)
	tellStories(t, map[string]copyCase{
		"a new copy":       {briskClient, []life{killed, seenAt(20)}, "0 stopped, 3 lost, 20 lost+connected, 24 connected"},
		"the client's end": {briskClient, []life{killed.clientEnds(20)}, "0 stopped, 3 lost, 20 none"},
		"Codex's /new":     {slowClient, []life{killed.with(func(l *life) { l.Superseded = true })}, "0 stopped"},
		"not Codex's /mcp": {
			slowClient, []life{killed, seenAt(20).until(22, process.Terminated)}, "0 stopped, 3 lost, 20 lost+connected, 22 lost",
		},
		"not a failed start": {
			briskClient, []life{killed, seenAt(1).until(2, process.Failed)}, "0 stopped, 1 connected, 2 stopped, 3 lost",
		},
	})
}

func TestNoFalseAlarms(t *testing.T) {
	neighbour := seenAt(-100).until(-2, process.Clean).ofAnotherServer()
	tellStories(t, map[string]copyCase{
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
		"a daemon drops a thread":   {sharedDaemon, []life{endsBy(process.Killed).logged(live.Deliberate)}, "0 stopped"},
		"a daemon with no sessions": {sharedDaemon, []life{endsBy(process.Terminated)}, "0 stopped"},
		"a daemon's closed window":  {sharedDaemon, []life{endsBy(process.Killed).with(func(l *life) { l.WindowClosed = true })}, "0 none"},
		"DSH's restart":             {retryClient, []life{endsBy(process.Killed), seenAt(0.5)}, "0 stopped, 0.5 connected"},
		"DSH's growing delays": {
			retryClient,
			[]life{endsBy(process.Killed), seenAt(2).until(8, process.Killed), seenAt(12).until(18, process.Killed), seenAt(26)},
			"0 stopped, 2 connected, 8 stopped, 12 connected, 18 stopped, 26 connected",
		},
		"an editor's kill":        {unknownClient, []life{endsBy(process.Killed)}, "0 stopped"},
		"an editor's failed one":  {unknownClient, []life{endsBy(process.Failed)}, "0 stopped"},
		"an editor's logged stop": {unknownClient, []life{endsBy(process.Crashed).logged(live.Deliberate)}, "0 stopped"},
	})
}

func TestLeftovers(t *testing.T) {
	tellStories(t, map[string]copyCase{
		"it stays":        {briskClient, []life{seenAt(-100).clientEnds(1)}, "0 connected, 1 none, 4 leftover"},
		"it ends in time": {briskClient, []life{seenAt(-100).clientEnds(1).until(3, process.Clean)}, "0 connected, 1 none"},
		"it is ended":     {briskClient, []life{seenAt(-100).clientEnds(-9).until(5, process.Killed)}, "0 leftover, 5 none"},
	})
}

func TestALossWarnsUnlessTheServerIsDeadOrOff(t *testing.T) {
	copies := []health.Copy{
		{Client: "codex", State: health.Connected}, {Client: "gemini", State: health.Lost, Reconnect: clients.Find("gemini").Reconnect},
	}
	got := WithCopies(health.Verdict{State: health.OK}, "files", copies)
	if got.State != health.Warn || got.Reason.Cause != health.CauseClientLost || got.Remedy.Advice != health.AdviceReloadCommand {
		t.Errorf("got %+v", got)
	}
	for _, state := range []health.State{health.Dead, health.Off} {
		if got := WithCopies(health.Verdict{State: state}, "files", copies); got.State != state {
			t.Errorf("%s became %s", state, got.State)
		}
	}
	for _, state := range []health.CopyState{health.Connected, health.Stopped, health.Leftover} {
		if got := WithCopies(health.Verdict{State: health.OK}, "files", []health.Copy{{State: state}}); got.State != health.OK {
			t.Errorf("a %s copy gave %s", state, got.State)
		}
	}
}
