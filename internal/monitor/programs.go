package monitor

import (
	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/roster"
)

// programMemory is how a command's files were on disk at its last check.
type programMemory struct {
	stamp uint64
	// restless is set if they changed during that check.
	restless bool
}

// learn keeps the stamp from before the check, so that an edit made meanwhile is not missed. If that happens twice running,
// the command builds itself as it starts, and checking it again would never end.
func (p *programMemory) learn(before, after uint64) {
	stamp := before
	if p.restless {
		stamp = after
	}
	*p = programMemory{stamp: stamp, restless: before != after}
}

// pollPrograms has a command checked when its program or script has changed.
func (m *Monitor) pollPrograms() {
	type watched struct {
		server *roster.Server
		stamp  uint64
	}
	commands := map[*tracked]watched{}
	for _, t := range m.servers {
		if t.Target.Transport == health.Stdio && t.automatic() && t.checked.Checked() && !t.shown.old && !t.schedule.Running() {
			commands[t] = watched{server: t.Server, stamp: t.program.stamp}
		}
	}
	if len(commands) == 0 {
		return
	}
	m.poll(&m.sensors.pollingPrograms, func() {
		for t, known := range commands {
			if m.config.Sensors.ProgramStamp(known.server) == known.stamp {
				continue
			}
			m.post(func() {
				if t.program.stamp == known.stamp && !t.schedule.Running() {
					m.advance(t, schedule.Hint{})
				}
			})
		}
	})
}
