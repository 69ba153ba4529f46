package record

import (
	"maps"
	"slices"
	"time"

	"mcptray/internal/clients/spec"
)

// A Terminal is what a daemon has logged for one of those that it serves.
type Terminal struct {
	ID      string    // the daemon's own
	First   time.Time // of its first line
	Records map[string]Record
}

// Terminals divides what Read has given among the terminals, the oldest first.
func (r *Reader) Terminals() (list []Terminal) {
	for _, t := range r.terminals {
		list = append(list, Terminal{t.id, t.first, r.recordsOf(t.states)})
	}
	return list
}

type terminal struct {
	id       string
	first    time.Time
	sessions []string
	states   states
}

// terminals are the latest that a log has named.
type terminals []*terminal

const mostTerminals = 100

func (list terminals) of(l line) *terminal {
	for _, t := range slices.Backward(list) { // another may have resumed the session
		if t.id == l.terminal || l.terminal == "" && slices.Contains(t.sessions, l.session) {
			return t
		}
	}
	return nil
}

// note learns whose a session is, as most lines name only one of the two.
func (list *terminals) note(l line) {
	if l.terminal == "" {
		return
	}
	t := list.of(l)
	if t == nil {
		t = &terminal{id: l.terminal, first: l.time, states: states{}}
		*list = append((*list)[max(0, len(*list)-mostTerminals):], t)
	}
	if l.session != "" && !slices.Contains(t.sessions, l.session) {
		t.sessions = append(t.sessions, l.session)
		// The terminal has left its session of before, though the daemon keeps that for a while.
		maps.DeleteFunc(t.states, func(_ string, s *state) bool { return s.session != "" || l.time.Sub(s.seen) > sessionLead })
	}
}

// apply gives all of them a success whose terminal is not known: an alarm must be able to clear.
func (list terminals) apply(server string, l line) {
	own := list.of(l)
	for _, t := range list {
		s := t.states[server]
		if t == own || own == nil && s != nil && s.failed() && l.has(spec.LogConnected|spec.LogRetracted) {
			t.states.apply(server, l)
		}
	}
}
