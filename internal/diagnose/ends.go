package diagnose

import (
	"slices"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/live"
	"mcptray/internal/sys/process"
)

// How long a client may run on without a server's process before that is a loss. Each is longer than a quit or reload
// that ends a server that way.
const (
	afterViolence = 3 * time.Second
	afterAnyEnd   = 9 * time.Second // Codex has taken 7.2 s to quit, and Gemini 6 s to reload
)

// isViolent reports an end that a client brings about only when a server resists.
func isViolent(ending process.Ending) bool {
	return ending == process.Killed || ending == process.Failed || ending == process.Crashed
}

func failedToStart(p live.Process) bool {
	return p.Ending == process.Failed && p.Ended.Sub(p.Seen) < settleAfter
}

var endSymptoms = map[process.Ending]health.Symptom{
	process.Clean: health.ProcessExited, process.Failed: health.ProcessFailed, process.Killed: health.ProcessKilled,
	process.Interrupted: health.ProcessSignalled, process.Terminated: health.ProcessSignalled, process.Crashed: health.ProcessCrashed,
}

// runningProcess gives the newest that runs. A daemon keeps a finished session's process for a minute, of no use to the next.
func (j *serverJudge) runningProcess() (live.Process, bool) {
	for _, p := range slices.Backward(j.Processes) {
		if p.Runs() || j.window.Lazy && p.Session != live.NoSessions && isViolent(p.Ending) && !failedToStart(p) {
			return p, p.Runs()
		}
	}
	return live.Process{}, false
}

func (j *serverJudge) endedBefore(moment time.Time) bool {
	return !slices.ContainsFunc(j.Processes, func(p live.Process) bool { return p.Ended.After(moment) })
}

// lastEnd gives the end that counts: that of the last process which worked, and not those of the failed tries after it.
func (j *serverJudge) lastEnd() live.Process { return j.Processes[j.lastEndIndex()] }

func (j *serverJudge) lastEndIndex() int {
	i := len(j.Processes) - 1
	for i > 0 && failedToStart(j.Processes[i]) && !j.Processes[i-1].Runs() && !j.isDeliberate(j.Processes[i-1]) {
		i--
	}
	return i
}

// byEnd judges a command whose processes have all ended.
func (j *serverJudge) byEnd() health.Connection {
	p := j.lastEnd()
	c := health.Connection{State: health.Stopped, Since: p.Ended, PID: p.PID, Started: p.Started}
	switch {
	case j.isDeliberate(p):
		return c
	case j.isAlarming(p) && j.passed(p.Ended, j.lossWait(p)+j.restartDelay()):
		c.State, c.Symptom = health.Lost, endSymptoms[p.Ending]
		if failedToStart(p) && !j.Record.WasConnected {
			c.State = health.Missing
		}
		if newest := j.Processes[len(j.Processes)-1]; newest != p {
			c.RetriedAt = newest.Ended
		}
		return c
	}
	j.usage.Starting = j.usage.Starting || !j.passed(p.Ended, afterAnyEnd+j.restartDelay())
	j.usage.Absent = j.usage.Absent || failedToStart(p)
	if j.lacked.Lacks() && p.Ended.Sub(p.Seen) < settleAfter {
		return j.lacked
	}
	return c
}

// loggedAbout reports whether a line of the client's log can be about the end of a process.
func loggedAbout(line time.Time, p live.Process) bool {
	return line.After(p.Seen) && line.Before(p.Ended.Add(afterAnyEnd))
}

func (j *serverJudge) isDeliberate(p live.Process) bool {
	return p.Withdrawn || p.Session == live.SessionOver || loggedAbout(j.Record.Stopped, p)
}

// isAlarming says whether an end is a loss, if neither a new process nor the client's own end follows.
func (j *serverJudge) isAlarming(p live.Process) bool {
	logged := loggedAbout(j.Record.Dropped, p)
	switch j.window.Habits.Lifetime {
	case spec.UnknownLifetime:
		return logged || p.Ending == process.Crashed
	case spec.AtWill:
		return logged || isViolent(p.Ending) || p.Session == live.SessionGoesOn
	}
	return true
}

func (j *serverJudge) lossWait(p live.Process) time.Duration {
	habits := j.window.Habits
	switch {
	case p.Ending != process.Crashed && j.amidWindDown(p):
		return afterAnyEnd
	case isViolent(p.Ending),
		habits.Lifetime == spec.UnknownLifetime, // its log has called the end unexpected
		p.Ending == process.Terminated && (habits.QuitsFast || p.Session == live.SessionGoesOn):
		return afterViolence
	}
	return afterAnyEnd
}

// amidWindDown reports that the client let another server go at about that time. In a quit or a reload,
// one that resists is killed, and one that takes the end of its input badly fails. After its own SIGTERM,
// a client may also be waiting to kill another.
func (j *serverJudge) amidWindDown(p live.Process) bool {
	letGo := func(other live.Process) bool {
		gentle := !other.Runs() && !isViolent(other.Ending) && other.Ending != process.Untold
		lead := p.Ended.Sub(other.Ended)
		return (gentle || p.Ending == process.Terminated && other.Ending == process.Killed) && lead < 5*time.Second && -lead < afterViolence
	}
	return slices.ContainsFunc(j.window.Servers, func(s live.WindowServer) bool {
		return s.ID != j.ID && slices.ContainsFunc(s.Processes, letGo)
	})
}

// restartDelay is at least the client's next delay: twice the time that it went without the server before its last
// process. It is 0 for a client that restarts nothing.
func (j *serverJudge) restartDelay() time.Duration {
	i, longest := j.lastEndIndex(), j.window.Habits.MaxRestartDelay
	p := j.Processes[i]
	if i == 0 || j.Processes[i-1].Runs() || p.Ended.Sub(p.Seen) >= longest {
		return 0
	}
	return min(2*max(p.Seen.Sub(j.Processes[i-1].Ended), 0), longest)
}

// deaths leaves out an end that a new process has followed: the user has reconnected it, unless the client does that by itself.
func (j *serverJudge) deaths(c health.Connection) (times []time.Time) {
	for i, p := range j.Processes {
		unexplained := i == len(j.Processes)-1 || j.window.Habits.MaxRestartDelay > 0
		certain := c.State == health.Lost && c.PID == p.PID || unexplained && j.passed(p.Ended, afterAnyEnd)
		if certain && !p.Runs() && !j.isDeliberate(p) && !failedToStart(p) {
			times = append(times, p.Ended)
		}
	}
	return times
}
