package diagnose

import (
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/live/record"
	"mcptray/internal/sys/process"
)

// A step changes the window, or its server "files", from some second on.
type step struct {
	at     float64
	change func(w *live.Window, s *live.WindowServer)
}

func records(at float64, status record.Status) step {
	return step{at, func(_ *live.Window, s *live.WindowServer) {
		s.Record.Status, s.Record.Since = status, moment(at)
		s.Record.WasConnected = s.Record.WasConnected || status == record.Connected
	}}
}

func callsFail(at float64, fault record.CallFault, count int) step {
	return step{at, func(_ *live.Window, s *live.WindowServer) {
		s.Record.Fault, s.Record.Faults, s.Record.LastCall = fault, count, moment(at)
	}}
}

func has(l life) step {
	return step{l.Seen.Sub(moment(0)).Seconds(), func(_ *live.Window, s *live.WindowServer) { s.Processes = append(s.Processes, l.Process) }}
}

func always(change func(*live.Window, *live.WindowServer)) step { return step{-1000, change} }

var holdsAnother = always(func(w *live.Window, _ *live.WindowServer) { w.Servers[1].Processes = []live.Process{seenAt(1).Process} })

func windowAt(now time.Time, transport health.Transport, steps []step) live.View {
	w := live.Window{Window: health.Window{PID: 1}, Seen: moment(0), Habits: briskClient}
	w.Servers = []live.WindowServer{windowServer("files", transport), windowServer("other", health.Stdio)}
	w.Servers[0].Wanted = moment(0)
	for _, s := range steps {
		if !moment(s.at).After(now) {
			s.change(&w, &w.Servers[0])
		}
	}
	return live.View{At: now, Windows: []live.Window{w}}
}

func TestWhatAWindowHasAndLacks(t *testing.T) {
	const url, command = health.HTTP, health.Stdio
	connected := records(-50, record.Connected)
	droppedEarlier := always(func(_ *live.Window, s *live.WindowServer) {
		s.Record.Since, s.Record.Dropped = moment(-20), moment(-20)
	})
	daemonFor := func(folder string) step {
		return always(func(w *live.Window, _ *live.WindowServer) {
			w.Folder, w.Habits = folder, spec.Habits{Lifetime: spec.AtWill, Daemon: true}
		})
	}
	suspended := seenAt(-50).with(func(l *life) { l.Suspended = moment(0) })
	for name, c := range map[string]struct {
		transport health.Transport
		steps     []step
		want      string
	}{
		"nothing is known of a URL": {url, []step{holdsAnother}, "0 none"},
		"given up at the start":     {url, []step{records(0, record.GaveUp)}, "0 none, 3 missing"},
		"tried again in time": {
			url, []step{records(0, record.GaveUp), records(2, record.Trying), records(9, record.Connected)}, "0 none, 9 connected",
		},
		"given up later": {url, []step{connected, records(10, record.GaveUp)}, "0 connected, 10 none, 13 lost"},
		"a sign-in": {
			url, []step{records(0, record.NeedsSignIn), records(20, record.Connected)}, "0 none, 3 missing, 20 connected",
		},
		"a reconnect that fails": {
			url, []step{records(-5, record.GaveUp), records(10, record.Trying), records(16, record.GaveUp)}, "0 missing",
		},
		"a failure that is unsure": {url, []step{records(0, record.MayHaveGivenUp)}, "0 none"},
		"a log that falls silent":  {url, []step{records(-5, record.GaveUp), records(9, record.Unknown)}, "0 missing, 9 none"},

		"two refused calls":   {url, []step{connected, callsFail(5, record.Refused, 2)}, "0 connected"},
		"three refused calls": {url, []step{connected, callsFail(5, record.Refused, 3)}, "0 connected, 5 failing, 605 connected"},
		"two timeouts": {
			url, []step{connected, callsFail(5, record.TimedOut, 2), callsFail(9, record.NoFault, 0)}, "0 connected, 5 failing, 9 connected",
		},
		"SIGSTOP": {command, []step{has(suspended)}, "0 connected, 1 failing"},
		"Ctrl-Z": {
			command, []step{has(suspended), always(func(w *live.Window, _ *live.WindowServer) { w.Suspended = true })}, "0 connected",
		},

		"a start that hangs": {
			command, []step{has(seenAt(0)), records(0, record.Trying), records(30, record.GaveUp)}, "0 none, 33 missing",
		},
		"a success that is not logged": {command, []step{records(-5, record.GaveUp), has(seenAt(10))}, "0 missing, 15 connected"},
		"a loss before mcptray began":  {command, []step{connected}, "0 lost"},
		"a process that fits no entry": {
			command, []step{connected, always(func(w *live.Window, _ *live.WindowServer) { w.Unmatched = []time.Time{moment(-51)} })}, "0 connected",
		},
		"a new session that has not needed it": {
			command, []step{connected, always(func(w *live.Window, _ *live.WindowServer) { w.NewestSession = moment(-9) })}, "0 none",
		},
		"a new session after a loss that was not seen": {
			command, []step{connected, {9, func(w *live.Window, _ *live.WindowServer) { w.NewestSession = moment(9) }}}, "0 lost, 9 none",
		},
		"a drop alone, before mcptray began": {command, []step{droppedEarlier}, "0 lost"},
		"a drop, and then a strange child": {
			command, []step{droppedEarlier, always(func(w *live.Window, _ *live.WindowServer) { w.Unmatched = []time.Time{moment(-9)} })}, "0 none",
		},
		"the session that has started it": {
			command, []step{connected, always(func(w *live.Window, _ *live.WindowServer) { w.NewestSession = moment(-49) })}, "0 lost",
		},
		"a daemon's own copy, gone unseen":     {command, []step{connected, daemonFor("")}, "0 none"},
		"a terminal's copy in it, gone unseen": {command, []step{connected, daemonFor("/shop")}, "0 lost"},
		"a failed start, seen":                 {command, []step{has(seenAt(0).until(0, process.Failed))}, "0 stopped, 3 missing"},

		"no trace, beside another server": {command, []step{holdsAnother}, "0 none, 10 missing"},
		"no trace of any server":          {command, nil, "0 none"},
		"no trace, but a strange child": {
			command, []step{holdsAnother, always(func(w *live.Window, _ *live.WindowServer) { w.Unmatched = []time.Time{moment(1)} })}, "0 none",
		},
		"no trace in a client that would leave one": {
			command, []step{holdsAnother, always(func(w *live.Window, _ *live.WindowServer) { w.Servers[1].Record.WasConnected = true })}, "0 none",
		},
		"no trace in a client that logs only failures": {
			command, []step{holdsAnother, always(func(w *live.Window, _ *live.WindowServer) { w.Servers[1].Record.Status = record.GaveUp })},
			"0 none, 10 missing",
		},
		"no trace of an entry that came later": {
			command, []step{holdsAnother, always(func(_ *live.Window, s *live.WindowServer) { s.Wanted = time.Time{} })}, "0 none",
		},
	} {
		if got := changes(700, func(now time.Time) live.View { return windowAt(now, c.transport, c.steps) }); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAClientThatHasStartedNothingYetIsStillStarting(t *testing.T) {
	for second, want := range map[float64]bool{25: true, 61: false} {
		if u := Clients(windowAt(moment(second), health.Stdio, nil), Running{}).ByEntry["files"]; u.Starting != want || u.Absent == want {
			t.Errorf("after %v s: %+v", second, u)
		}
	}
}

func TestAStoredLossHoldsOnlyForItsOwnWindow(t *testing.T) {
	for pid, want := range map[int]int{1: 1, 2: 0} {
		before := Remembered([]health.Connection{{Entry: "files", Window: health.Window{PID: pid}, State: health.Lost}})
		if got := Clients(windowAt(moment(60), health.Stdio, nil), before).ByEntry["files"].Lacking(); len(got) != want {
			t.Errorf("stored for process %d: %+v", pid, got)
		}
	}
}

func TestTheRunningClientDecides(t *testing.T) {
	check := func(state health.State, cause health.Cause) health.Outcome {
		reason := health.Reason{Cause: cause, Stage: health.StageHandshake}
		return health.Outcome{Verdict: health.Verdict{State: state, Reason: reason}, At: moment(0)}
	}
	passed, crashed := health.Outcome{Verdict: health.Verdict{State: health.OK}}, check(health.Dead, health.CauseExited)
	badTool := check(health.Warn, health.CauseToolName)
	badTool.ToolCount = new(3)
	waiting := Own{Outcome: health.Unchecked(health.Skipped, health.CausePending), StartsProcess: true, Deferred: true}
	counted := waiting
	counted.Counted = new(3)
	command := func(outcome health.Outcome) Own { return Own{Outcome: outcome, StartsProcess: true} }
	lost := health.Connection{State: health.Lost, Reconnect: health.AdviceReconnectCommand}
	retried := lost
	retried.RetriedAt = moment(5)
	mended := command(passed)
	mended.PassingSince = moment(9)
	runs, proven := health.Connection{State: health.Connected, Settled: true}, health.Connection{State: health.Connected, Proven: true}
	for name, c := range map[string]struct {
		own        Own
		connection health.Connection
		want       string // the state, the cause, the advice, what to do then, and the first note
	}{
		"lost, and sound":       {command(passed), lost, "warn client-lost reconnect-command"},
		"lost, and not checked": {waiting, lost, "warn client-lost reconnect-command"},
		"lost, and broken":      {command(crashed), lost, "dead exited then reconnect-command"},
		"lost, and never ours": {
			Own{Outcome: crashed, FailedBeside: health.CauseExited, StartsProcess: true}, lost,
			"warn client-lost reconnect-command note exited",
		},
		"lost, and reconnect failed": {command(passed), retried, "warn client-lost compare-start then reconnect-command"},
		"lost, and mended since":     {mended, retried, "warn client-lost reconnect-command"},
		"lost, and we saw it go first": {
			Own{Outcome: check(health.Dead, health.CauseRefused), FailedBeside: health.CauseRefused}, lost,
			"dead refused then reconnect-command",
		},
		"lost, and never open to us": {
			Own{Outcome: check(health.Dead, health.CauseUnauthorized), FailedBeside: health.CauseUnauthorized}, lost,
			"warn client-lost reconnect-command note unauthorized",
		},
		"lost, and switched off": {command(health.Unchecked(health.Off, health.CauseDisabled)), lost, "off disabled"},
		"missing":                {command(passed), health.Connection{State: health.Missing}, "warn client-missing reconnect-restart"},
		"not signed in": {
			Own{Outcome: passed}, health.Connection{State: health.Missing, Symptom: health.WantsSignIn},
			"warn client-sign-in sign-in-in-client",
		},
		"failing":                   {Own{Outcome: passed}, health.Connection{State: health.Failing}, "warn calls-failing reconnect-restart"},
		"stopped":                   {command(passed), health.Connection{State: health.Stopped}, "ok"},
		"held, never counted":       {waiting, runs, "skipped not-counted"},
		"held, once counted":        {counted, runs, "ok"},
		"held, and recorded":        {waiting, proven, "ok"},
		"held, cannot start afresh": {command(crashed), runs, "ok note fresh-start-fails"},
		"only just started":         {command(crashed), health.Connection{State: health.Connected}, "dead exited"},
		"held, with a bad tool":     {command(badTool), runs, "warn tool-name"},
		"connected, and we get 401": {Own{Outcome: check(health.Dead, health.CauseUnauthorized)}, proven, "ok note works-in-client"},
		"connected, and signed out": {Own{Outcome: check(health.Skipped, health.CauseSignIn)}, proven, "ok note works-in-client"},
		"connected, by its own ways": {
			Own{Outcome: health.Unchecked(health.Skipped, health.CauseClientValue)}, proven, "ok note works-in-client",
		},
		"connected, and now down": {Own{Outcome: check(health.Dead, health.CauseRefused)}, proven, "dead refused"},
		"a bridge that waits":     {Own{Outcome: check(health.Skipped, health.CauseSignIn)}, runs, "skipped sign-in"},
	} {
		c.connection.Entry = "mine"
		row := WithClients(c.own, health.Identity{Uses: []health.Use{{ID: "mine"}}}, Usage{Connections: []health.Connection{c.connection}})
		words := []string{string(row.State), string(row.Reason.Cause), string(row.Remedy.Advice)}
		if row.Then.Advice != "" {
			words = append(words, "then", string(row.Then.Advice))
		}
		if len(row.Notes) > 0 {
			words = append(words, "note", string(row.Notes[0].Cause))
		}
		if got := strings.Join(strings.Fields(strings.Join(words, " ")), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAClosedClientsDoubtHidesNoWorkingOne(t *testing.T) {
	server := health.Identity{Uses: []health.Use{{ID: "closed", Client: "cursor"}, {ID: "open", Client: "claude-code"}}}
	usage := Usage{Connections: []health.Connection{{Entry: "open", State: health.Connected, Proven: true}}}
	row := WithClients(Own{Outcome: health.Unchecked(health.Skipped, health.CauseSignIn)}, server, usage)
	if row.State != health.OK || !row.VerdictOf("closed").WantsSignIn() {
		t.Errorf("got %+v", row)
	}
}
