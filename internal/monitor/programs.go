package monitor

import (
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

// A fileSet is some files, and how they were on disk.
type fileSet struct {
	paths []string
	stamp uint64
}

func (m *Monitor) look(paths []string) fileSet { return fileSet{paths, m.config.Sensors.Stamp(paths)} }

// programMemory is a command's program and scripts at its last check.
type programMemory struct {
	fileSet
	// restless is set if they changed during that check.
	restless bool
}

// learn keeps the stamp from before the check, so that an edit made meanwhile is not missed. If that happens twice running,
// the command builds itself as it starts, and checking it again would never end.
func (p *programMemory) learn(before, after fileSet) {
	kept := before
	if p.restless {
		kept = after
	}
	*p = programMemory{fileSet: kept, restless: before.stamp != after.stamp}
}

// dependencyMemory is a command's packages as its last check left them.
type dependencyMemory struct {
	fileSet
	rechecks int // that their changes have called for, since they were last calm
}

// heed reports whether a change calls for a check, given the age of the last. Two servers that each touch a shared
// folder as they start would otherwise take turns for ever.
func (d *dependencyMemory) heed(age time.Duration) bool {
	const promptRechecks, calm = 4, 3 * schedule.ShortestAuto
	if age > calm {
		d.rechecks = 0
	}
	if d.rechecks >= promptRechecks && age < schedule.ShortestAuto {
		return false
	}
	d.rechecks++
	return true
}

// installSettle is how long changed packages must stay as they are, so that an install under way is not taken for a failure.
const installSettle = 4 * time.Second

// pollPrograms has a command checked when its program, script or packages have changed. Searching for the program costs more
// than all the rest, so a command that works is looked for only where it was, unless told to search.
func (m *Monitor) pollPrograms(search bool) {
	type watched struct {
		*tracked
		server                *roster.Server
		program, dependencies fileSet
		search                bool
	}
	var commands []watched
	for _, t := range m.servers {
		settled := t.clients.deferred && t.checked.State == health.OK // a change could call for nothing
		if t.Target.Transport == health.Stdio && t.automatic() && !settled && t.checked.Checked() && !t.shown.old && !t.schedule.Running() {
			lost := t.program.paths == nil || t.checked.State != health.OK
			commands = append(commands, watched{t, t.Server, t.program.fileSet, t.dependencies.fileSet, search || lost})
		}
	}
	if len(commands) == 0 {
		return
	}
	m.poll(&m.sensors.pollingPrograms, func() {
		sensors, installing := m.config.Sensors, map[*watched]uint64{}
		for i := range commands {
			c := &commands[i]
			if c.search {
				unknown := c.program.paths == nil // its result is from the last run
				if c.program.paths = sensors.ProgramFiles(c.server); unknown && c.program.paths != nil {
					m.post(func() {
						if c.tracked.program.paths == nil {
							c.tracked.program.paths = c.program.paths
						}
					})
				}
			}
			if sensors.Stamp(c.program.paths) != c.program.stamp {
				m.recheckIf(c.tracked, func(t *tracked) bool { return t.program.stamp == c.program.stamp })
			} else if stamp := sensors.Stamp(c.dependencies.paths); stamp != c.dependencies.stamp {
				installing[c] = stamp
			}
		}
		if len(installing) > 0 {
			select {
			case <-time.After(installSettle):
			case <-m.done:
			}
		}
		for c, stamp := range installing {
			if sensors.Stamp(c.dependencies.paths) == stamp {
				m.recheckIf(c.tracked, func(t *tracked) bool {
					return t.dependencies.stamp == c.dependencies.stamp && t.dependencies.heed(m.age(t))
				})
			}
		}
	})
}

// recheckIf takes a poll's finding, unless a check has overtaken it.
func (m *Monitor) recheckIf(t *tracked, stillDue func(*tracked) bool) {
	m.post(func() {
		if !t.schedule.Running() && stillDue(t) {
			m.advance(t, schedule.Hint{})
			if t.clients.deferred && t.checked.State != health.OK { // it may have been mended, and no check will tell
				m.show(t, t.Unchecked(health.Reason{}), health.Updated)
			}
		}
	})
}
