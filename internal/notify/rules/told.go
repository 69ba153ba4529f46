package rules

import (
	"cmp"
	"slices"

	"mcptray/internal/health"
)

// A track compares a server's latest event with the failures that the destination has been told of.
type track struct {
	health.Event
	told         []health.Failure
	judged       health.State // the latest state that judged it, as it counts for flapping; "" before the first
	changes      []change
	flapping     bool
	toldFlapping bool
}

// failuresOf is for a state of which no more is known.
func failuresOf(state health.State) []health.Failure {
	if !state.Failing() {
		return nil
	}
	return []health.Failure{{State: state}}
}

// believed is the state in which the destination takes the server to be.
func believed(told []health.Failure) health.State {
	state := health.OK // users assume that their servers work
	for _, f := range told {
		if !f.Dormant && f.State.WorseThan(state) {
			state = f.State
		}
	}
	return state
}

// failures gives what is wrong now: what the check has found, and each window that lacks the server.
func (t *track) failures() (current []health.Failure) {
	if !t.Server.Reason.Cause.InClient() {
		current = failuresOf(t.Server.State)
	}
	for _, lack := range t.Lacks {
		current = append(current, lack.Failure())
	}
	return current
}

// unverified reports that a failed check was told, and that none has been made since to set against it.
func (t *track) unverified() bool {
	return t.Server.Reason.Cause.InClient() && !t.Server.Checked() && slices.ContainsFunc(t.told, health.Failure.ByCheck)
}

// newLacks gives the windows in which the user has to act, and has not been told so.
func (t *track) newLacks() []health.Lack {
	mended := t.Server.Reason.Cause.InClient() && t.Server.Checked() && slices.ContainsFunc(t.told, health.Failure.ByCheck)
	return slices.DeleteFunc(slices.Clone(t.Lacks), func(lack health.Lack) bool {
		switch f := lack.Failure(); {
		case mended && !t.flapping:
			return false
		case slices.ContainsFunc(t.told, f.Same):
			return true
		case t.unverified():
			return f.Lack.State == health.Missing || slices.ContainsFunc(t.told, f.SameLack)
		case t.flapping:
			return f.Lack.State == health.Failing // calls may get through again by themselves
		}
		return !lack.Verdict.Reason.Cause.InClient() // the check's failure is the news, as reconnecting would not help yet
	})
}

// ending says what has become of a told failure that is not among the current ones; "" if that is not known.
func (t *track) ending(f health.Failure) health.Ending {
	reconnected := func(c health.Connection) bool {
		since := c.Window.Same(f.Lack.Window) || c.Window.Started.After(f.Lack.Since) || c.Since.After(f.Lack.Since)
		return c.Entry == f.Lack.Entry && c.Works() && since
	}
	switch {
	case f.ByCheck():
	case !f.Dormant && !slices.ContainsFunc(t.Windows, f.Lack.Window.Same):
		return health.ClientQuit
	case slices.ContainsFunc(t.Server.Live, reconnected):
		return health.Reconnected
	case f.Dormant && !t.Server.State.Failing():
		return ""
	}
	switch {
	case t.Server.Reason.Cause == health.CauseUnwatched:
		return health.Unwatched
	case t.Server.State.Judged() && !t.unverified():
		return health.Recovered
	}
	return ""
}

// markTold takes the present as told. A failure that is only out of sight is remembered, to be no news when it shows again.
func (t *track) markTold() {
	current := t.failures()
	var dormant []health.Failure
	for _, f := range t.told {
		if i := slices.IndexFunc(current, f.Same); i >= 0 {
			current[i].WasDormant = f.WasDormant
			continue
		}
		switch ending := t.ending(f); {
		case ending == "", t.flapping && slices.ContainsFunc(current, f.SameLack):
			dormant = append(dormant, f)
		case ending == health.Unwatched && f.ByCheck(), ending == health.ClientQuit && f.Lack.State == health.Missing:
			f.Dormant, f.WasDormant = true, true
			dormant = append(dormant, f)
		}
	}
	if t.unverified() { // what a window lacks becomes news once a check has passed
		current = slices.DeleteFunc(current, func(f health.Failure) bool { return f.Lack.State == health.Missing })
	}
	t.told = slices.Concat(current, dormant)
}

// newlyWrong reports a failure that has come about while mcptray was not running.
func (t *track) newlyWrong() bool {
	onlyState := !slices.ContainsFunc(t.told, func(f health.Failure) bool { return !f.ByCheck() })
	return slices.ContainsFunc(t.failures(), func(f health.Failure) bool {
		if f.ByCheck() || onlyState {
			return f.State.WorseThan(believed(t.told))
		}
		return !slices.ContainsFunc(t.told, f.SameLack)
	})
}

// news gives what the destination has yet to be told, if anything.
func (t *track) news(remote bool) (news health.Change, found bool) {
	row, current, lacks := t.Server, t.failures(), t.newLacks()
	news = health.Change{ID: row.ID, Name: row.Name, Label: row.Label, From: believed(t.told), State: row.State}
	lacked := slices.ContainsFunc(t.told, func(f health.Failure) bool { return !f.Dormant && f.Lack.NeedsReconnect() })
	untold := len(current) > 0 && current[0].ByCheck() && !slices.ContainsFunc(t.told, current[0].Same)
	settled := t.toldFlapping && !t.flapping
	switch {
	case t.Held:
		return news, false
	case len(lacks) > 0 && (t.flapping || !untold):
		return failure(news, lacks[0].Verdict, windowsOf(lacks)), true
	case t.flapping && (!lacked || len(current) > 0):
		news.Kind = health.Flapping
		return failure(news, row.Verdict, nil), !t.toldFlapping && !lacked && row.State.Judged()
	case untold, settled && row.State.Failing():
		return failure(news, row.Verdict, t.affected()), true
	case len(current) > 0, t.Retrying:
		return news, false
	}
	news = t.recovery(news, remote)
	return news, news.Ending != "" || settled && row.State == health.OK
}

func failure(news health.Change, v health.Verdict, windows []health.WindowNews) health.Change {
	news.Reason, news.Mistake, news.Remedy, news.Then, news.Windows = v.Reason, v.Mistake, v.Remedy, v.Then, windows
	if v.State.WorseThan(health.OK) {
		news.State = v.State
	}
	return news
}

// recovery says how the told failures have ended. Whoever sits at this machine knows that they have closed a window or left a project.
func (t *track) recovery(news health.Change, remote bool) health.Change {
	for _, f := range t.told {
		ending := t.ending(f)
		left := ending == health.ClientQuit || ending == health.Unwatched
		if ending == "" || f.Dormant || left && (!remote || f.WasDormant) {
			continue
		}
		if news.Ending == "" || ending == health.Reconnected && news.Ending != ending {
			news.Ending, news.Windows = ending, nil
		}
		window := health.WindowNews{Window: f.Lack.Window}
		if ending == news.Ending && ending != health.Recovered && !f.ByCheck() && !slices.Contains(news.Windows, window) {
			news.Windows = append(news.Windows, window)
		}
	}
	if news.From == health.Dead || t.toldFlapping {
		news.Windows = append(news.Windows, t.Unaware...)
	}
	if news.State != health.OK {
		news.Reason = t.Server.Reason
	}
	return news
}

func windowsOf(lacks []health.Lack) (windows []health.WindowNews) {
	for _, lack := range lacks {
		reconnect := cmp.Or(lack.Verdict.Then, lack.Verdict.Remedy)
		windows = append(windows, health.WindowNews{Window: lack.Window, Symptom: lack.Symptom, Reconnect: reconnect})
	}
	return windows
}

// affected gives the windows that have a failing entry or, for a client that is not running, the entry's project.
func (t *track) affected() []health.WindowNews {
	windows := windowsOf(t.Lacks)
	running := slices.Clone(t.Unaware)
	for _, c := range t.Server.Live {
		if c.State == health.Connected {
			running = append(running, health.WindowNews{Window: c.Window})
		}
	}
	for _, use := range t.Server.Uses {
		ofClient := func(w health.WindowNews) bool { return w.Client == use.Client }
		if t.Server.VerdictOf(use.ID).State != t.Server.State || use.Client == health.UnknownClient || slices.ContainsFunc(windows, ofClient) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(running), func(w health.WindowNews) bool { return !ofClient(w) })
		if len(own) == 0 {
			own = append(own, health.WindowNews{Window: health.Window{Client: use.Client, Folder: use.Project}})
		}
		windows = append(windows, own...)
	}
	return windows
}
