package diagnose

import (
	"cmp"
	"slices"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/live/record"
)

const (
	// retryGap is how long a client may pause between two tries.
	retryGap = 3 * time.Second
	// settleAfter is how long a process must run to be more than an attempt. Codex's /mcp starts servers for 2 s.
	settleAfter = 4 * time.Second
	// outliveAfter gives a server time to notice that its client is gone.
	outliveAfter = 3 * time.Second
	// shortestStartUp is how long any client has to start its servers, slowestStartUp how long one that has started none yet,
	// and longestTrying how long one may keep trying.
	shortestStartUp = 10 * time.Second
	slowestStartUp  = time.Minute
	longestTrying   = 3 * time.Minute
	// failingLapses is how long failed calls count while no other call is made.
	failingLapses = 10 * time.Minute
)

// Running is what the running clients have and lack.
type Running struct {
	Windows []health.Window
	ByEntry map[string]Usage // by id
}

// Usage is what the running clients make of an entry, or of all the entries of a server.
type Usage struct {
	Connections []health.Connection
	// Starting is set while a client may be about to start the command, and Absent once one should have, and has not.
	Starting, Absent bool
	// AddedLater has the windows that were opened before the entry was written.
	AddedLater []health.Connection
	// Unaware has the windows that would keep a dead session after an outage, and leave no record of it.
	Unaware []health.WindowNews
	// Deaths are when its processes ended with no sign that their client meant it.
	Deaths []time.Time
}

// Of joins the usage of a server's entries.
func (r Running) Of(server health.Identity) (all Usage) {
	for _, use := range server.Uses {
		u := r.ByEntry[use.ID]
		all.Connections, all.AddedLater = append(all.Connections, u.Connections...), append(all.AddedLater, u.AddedLater...)
		all.Unaware = append(all.Unaware, u.Unaware...)
		all.Starting, all.Absent, all.Deaths = all.Starting || u.Starting, all.Absent || u.Absent, append(all.Deaths, u.Deaths...)
	}
	return all
}

// Held reports that a client runs the server, or is connected to it.
func (u Usage) Held() bool { return slices.ContainsFunc(u.Connections, health.Connection.Holds) }

// Works reports that it does so for certain.
func (u Usage) Works() bool { return slices.ContainsFunc(u.Connections, health.Connection.Works) }

// Lacking gives the connections that do not work.
func (u Usage) Lacking() []health.Connection {
	return slices.DeleteFunc(slices.Clone(u.Connections), func(c health.Connection) bool { return !c.Lacks() })
}

// Remembered gives a Running from the connections that an earlier run of mcptray has stored.
func Remembered(lacking []health.Connection) Running {
	r := Running{ByEntry: map[string]Usage{}}
	for _, c := range lacking {
		r.ByEntry[c.Entry] = Usage{Connections: append(r.ByEntry[c.Entry].Connections, c)}
	}
	return r
}

// Clients judges each entry in each running client. A server that a client lacked before stays so until there is news.
func Clients(view live.View, before Running) Running {
	running := Running{ByEntry: map[string]Usage{}}
	for _, w := range view.Windows {
		running.Windows = append(running.Windows, w.Window)
		for _, s := range w.Servers {
			j := serverJudge{WindowServer: s, window: w, now: view.At, usage: running.ByEntry[s.ID]}
			for _, c := range before.ByEntry[s.ID].Connections {
				if c.Window.Same(w.Window) && (c.State == health.Lost || c.State == health.Missing) {
					j.lacked = c
				}
			}
			j.judge()
			running.ByEntry[s.ID] = j.usage
		}
	}
	for _, l := range view.Leftovers {
		if view.At.Sub(l.Since) >= outliveAfter {
			u := running.ByEntry[l.ID]
			u.Connections = append(u.Connections, health.Connection{
				Entry: l.ID, Window: health.Window{Client: l.Client}, State: health.Leftover, Since: l.Started,
				PID: l.PID, Started: l.Started, MemoryBytes: l.Memory,
			})
			running.ByEntry[l.ID] = u
		}
	}
	return running
}

// A serverJudge judges one entry in one window, and adds what it finds to the entry's usage.
type serverJudge struct {
	live.WindowServer
	window live.Window
	now    time.Time
	lacked health.Connection // the last judgement, if that was lost or missing
	usage  Usage
}

func (j *serverJudge) passed(moment time.Time, wait time.Duration) bool {
	return j.now.Sub(moment) >= wait
}

func (j *serverJudge) isCommand() bool { return j.Entry.Transport == health.Stdio }

func (j *serverJudge) judge() {
	c := j.connection()
	c.Entry, c.Window, c.Reconnect = j.ID, j.window.Window, j.Client.Reconnect
	c.Window.Client = j.Client.ID // an extension in an editor is a client of its own
	if c.Lacks() && c.State != health.Failing && j.lacked.Lacks() {
		c.RetriedAt = j.lacked.RetriedAt
		if c.Since.Sub(j.lacked.Since) > retryGap {
			c.RetriedAt = c.Since
		}
		c.State, c.Since, c.PID, c.Started = j.lacked.State, j.lacked.Since, j.lacked.PID, j.lacked.Started
		c.Symptom = cmp.Or(c.Symptom, j.lacked.Symptom)
	}
	switch {
	case c.State != "":
		j.usage.Connections = append(j.usage.Connections, c)
	case j.AddedLater:
		j.usage.AddedLater = append(j.usage.AddedLater, c)
	case j.Client.KeepsDeadSession && !j.isCommand() && j.Entry.Standing == spec.Loaded:
		j.usage.Unaware = append(j.usage.Unaware, health.WindowNews{Window: c.Window, Reconnect: reconnectIn(c, j.Entry.Name)})
	}
	keepsTrying := c.Lacks() && j.window.Habits.MaxRestartDelay > 0 && !j.passed(c.Since, longestTrying)
	j.usage.Starting = j.usage.Starting || keepsTrying
	j.usage.Deaths = append(j.usage.Deaths, j.deaths(c)...)
}

// connection goes by the latest evidence. It has no state where nothing is known.
func (j *serverJudge) connection() health.Connection {
	r := j.Record
	current, runs := j.runningProcess()
	switch {
	case j.hasGivenUp(current, runs):
		return j.givenUp()
	case r.Status == record.Trying && !j.passed(r.Since, longestTrying):
		return j.undecided()
	case runs:
		return j.byProcess(current)
	case r.Status == record.Connected && !j.isCommand() && !r.Stopped.After(r.Since):
		return j.byCalls(health.Connection{State: health.Connected, Proven: true})
	case j.isCommand() && r.Status == record.Connected && j.endedBefore(r.Since),
		j.isCommand() && len(j.Processes) == 0 && (r.WasConnected || !r.Dropped.IsZero()):
		return j.byRecordAlone()
	case len(j.Processes) > 0:
		return j.byEnd()
	case !j.isCommand() || r != record.Record{}:
	case j.lacked.Lacks() && !j.window.NewestSession.After(latest(j.lacked.Since, j.lacked.RetriedAt)):
		return j.lacked
	default:
		return j.byAbsence()
	}
	return health.Connection{}
}

// undecided is for a client that is still trying. What it lacked before, it lacks until it has succeeded.
func (j *serverJudge) undecided() health.Connection {
	j.usage.Starting = true
	return j.lacked
}

// hasGivenUp is false once a later process shows that the client has tried again, as not all clients record a success.
func (j *serverJudge) hasGivenUp(current live.Process, runs bool) bool {
	r := j.Record
	startedSince := func(p live.Process) bool { return p.Started.Add(time.Second).After(r.Since) && !failedToStart(p) }
	failed := r.Status == record.GaveUp || r.Status == record.NeedsSignIn || r.Status == record.MayHaveGivenUp && j.isCommand() && !runs
	switch {
	case !failed, r.Stopped.After(r.Since.Add(retryGap)):
		return false
	case runs:
		return !startedSince(current) && !j.window.Lazy
	}
	return !slices.ContainsFunc(j.Processes, func(p live.Process) bool { return startedSince(p) && p.Ended.Sub(p.Seen) >= settleAfter })
}

func (j *serverJudge) givenUp() health.Connection {
	r := j.Record
	if !j.passed(r.Since, retryGap) || r.Status == record.MayHaveGivenUp && !j.passed(r.Since, afterAnyEnd) {
		return j.undecided()
	}
	c := health.Connection{State: health.Missing, Since: r.Since}
	switch {
	case r.Status == record.NeedsSignIn:
		c.Symptom = health.WantsSignIn
	case r.WasConnected:
		c.State = health.Lost
	}
	if c.State == health.Lost && len(j.Processes) > 0 {
		c.PID, c.Started = j.lastEnd().PID, j.lastEnd().Started
	}
	return c
}

func (j *serverJudge) byProcess(p live.Process) health.Connection {
	c := health.Connection{
		State: health.Connected, Since: p.Started, PID: p.PID, Started: p.Started, MemoryBytes: p.Memory,
		Proven:  j.Record.Status == record.Connected && !j.Record.Since.Before(p.Started.Add(-time.Second)),
		Settled: j.passed(p.Started, settleAfter+time.Second), // a start time may be a second early
	}
	switch {
	case j.lacked.Lacks() && !c.Works():
		return j.undecided()
	case !p.Suspended.IsZero() && !j.window.Suspended && j.passed(p.Suspended, time.Second):
		c.State, c.Since, c.Symptom = health.Failing, p.Suspended, health.ProcessSuspended
		return c
	}
	return j.byCalls(c)
}

// byCalls allows for the odd failure: one slow query rightly times out, and a tool rightly reports another site's 401.
func (j *serverJudge) byCalls(c health.Connection) health.Connection {
	r, enough := j.Record, 3
	if r.Fault == record.TimedOut {
		enough = 2
	}
	if r.Faults >= enough && !j.passed(r.LastCall, failingLapses) {
		c.State, c.Since, c.Symptom = health.Failing, r.LastCall, callSymptoms[r.Fault]
	}
	return c
}

var callSymptoms = map[record.CallFault]health.Symptom{
	record.Refused: health.CallsRefused, record.Unreachable: health.CallsUnreachable, record.TimedOut: health.CallsTimedOut,
}

// byRecordAlone judges a command that the client has connected to, and whose process was never seen.
func (j *serverJudge) byRecordAlone() health.Connection {
	r, w := j.Record, j.window
	// A session may be recorded just after its own servers have connected.
	begunSince := func(moment time.Time) bool { return w.NewestSession.Sub(moment) > retryGap }
	// A daemon keeps those of a terminal's session, which the record is about.
	keepsServers := w.Habits.Lifetime == spec.UntilQuit || w.Habits.Daemon && w.Folder != ""
	calledSince := r.Faults == 0 && r.LastCall.After(w.Seen)
	switch {
	case j.lacked.Lacks() && !r.Since.After(j.lacked.Since) && !begunSince(j.lacked.Since):
		return j.lacked
	case !r.Stopped.Before(r.Since), begunSince(r.Since):
		return health.Connection{}
	case r.Status == record.Connected && (calledSince || slices.ContainsFunc(w.Unmatched, r.Since.Add(time.Second).After)):
		return j.byCalls(health.Connection{State: health.Connected, Proven: true})
	case !keepsServers && r.Dropped.Before(r.Since),
		r.Status != record.Connected && slices.ContainsFunc(w.Unmatched, r.Since.Before):
		return health.Connection{}
	case !j.passed(r.Since, afterViolence):
		return j.undecided()
	}
	return health.Connection{State: health.Lost, Since: r.Since}
}

// byAbsence judges a command of which there is no trace. That is an alarm only where the client would leave none.
func (j *serverJudge) byAbsence() health.Connection {
	w := j.window
	if w.Lazy || j.Wanted.IsZero() || j.Entry.Standing != spec.Loaded {
		return health.Connection{}
	}
	var siblingStarted time.Time
	recordsOthers := w.RecordsUnreadable
	for _, other := range w.Servers {
		recordsOthers = recordsOthers || other.Record.WasConnected // a log of failures alone leaves no trace of a success
		for _, p := range other.Processes {
			if p.Runs() && other.Entry.Profile == j.Entry.Profile {
				siblingStarted = latest(siblingStarted, p.Started)
			}
		}
	}
	startUp := shortestStartUp
	if siblingStarted.IsZero() && !recordsOthers {
		startUp = slowestStartUp
	}
	if !j.passed(j.Wanted, max(startUp, j.Entry.Traits.StartupTimeout)) || !j.passed(siblingStarted, settleAfter+time.Second) {
		return j.undecided()
	}
	j.usage.Absent = true
	mayBeIt := slices.ContainsFunc(w.Unmatched, func(started time.Time) bool { return started.Sub(j.Wanted) < longestTrying })
	if recordsOthers || siblingStarted.IsZero() || mayBeIt || w.Habits.Lifetime != spec.UntilQuit {
		return health.Connection{}
	}
	return health.Connection{State: health.Missing, Since: j.now}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
