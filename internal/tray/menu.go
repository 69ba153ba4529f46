package tray

import (
	"slices"
	"strconv"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
	"mcptray/internal/sys/safetext"
)

// Sizes that keep the menu on a laptop's screen. GNOME opens a submenu inside the menu, in the height that is left.
const (
	topRows    = 14
	signInRows = 3
	mostListed = 40 // in one submenu; the page has the rest
	rowWidth   = 72
)

type builder struct {
	i18n.Language
	actions health.Actions
	now     time.Time
}

// Build gives the menu for a snapshot. A demo has no rows that would store something.
func Build(s *health.Snapshot, actions health.Actions, now time.Time, demo bool) Menu {
	b := builder{Language: i18n.Choose(s.Language), actions: actions, now: now}
	servers := groupServers(s)
	summary := b.MenuSummary(s, len(servers.signIn), len(servers.unchecked)+len(s.CommentedOut))
	menu := Menu{
		Icon: s.Overall(), Tooltip: "mcptray: " + summary, Waiting: s.Tally().Waiting,
		Notices: b.notices(s, summary), NotChecked: b.notChecked(s, servers.unchecked), Projects: b.projects(s), EDT: b.edt(s.EDT),
		Commands: b.commands(s), Options: b.options(s.SnoozedUntil, demo), Quit: []Item{{Label: b.Say(i18n.MenuQuit), Do: actions.Quit}},
	}
	if len(servers.failing) > 0 {
		menu.Tooltip += "\n" + safetext.Line(b.serverLabel(servers.failing[0]), rowWidth)
	}

	// Problems take their rows first, but leave a row for the servers that work.
	b.addProblems(&menu, topRows-len(menu.rows())-min(len(servers.working), 1), s.Problems, servers)
	if len(servers.working) <= topRows-len(menu.rows()) {
		menu.Servers = b.serverRows(servers.working)
	} else {
		menu.Folded = b.folded(s, servers.working)
	}
	return menu
}

// serverGroups has each server once.
type serverGroups struct {
	failing, failedBefore, signIn, unchecked []health.Server
	working                                  []health.Server // or yet to be checked; in config order
}

func groupServers(s *health.Snapshot) (groups serverGroups) {
	for _, server := range s.Servers {
		switch {
		case server.State.Failing() && server.Old:
			groups.failedBefore = append(groups.failedBefore, server)
		case server.State.Failing():
			groups.failing = append(groups.failing, server)
		case server.State == health.OK || server.Waiting() || server.Reason.Cause == health.CauseNotCounted:
			groups.working = append(groups.working, server)
		case server.WantsSignIn():
			groups.signIn = append(groups.signIn, server)
		default:
			groups.unchecked = append(groups.unchecked, server)
		}
	}
	groups.failing = (&health.Snapshot{Servers: groups.failing}).ProblemsFirst()
	return groups
}

// page is a row that opens the page: at a server's card, or at the top if id is "". Rows of mere text are
// such rows too, since a disabled one is drawn too faintly to read.
func (b builder) page(label, id string) Item {
	return Item{Label: label, Do: func() { _ = b.actions.OpenDetails(id) }}
}

func (b builder) prose(text string, mostRows int, id string) (rows []Item) {
	for _, line := range wrap(text, mostRows) {
		rows = append(rows, b.page(line, id))
	}
	return rows
}

func (b builder) notices(s *health.Snapshot, summary string) []Item {
	if !s.RoundEnded.IsZero() {
		summary += " · " + b.Moment(s.RoundEnded, b.now)
	}
	header := b.page(summary, "")
	header.Key = "header"
	notices := []Item{header}
	if offline := s.Tally().Offline; offline > 0 {
		notices = append(notices, b.page(b.Offline(offline), ""))
	}
	if uncounted := len(s.Uncounted()); uncounted > 0 {
		notices = append(notices, Item{Key: "count", Label: b.Say(i18n.MenuCountTools, "n", strconv.Itoa(uncounted)), Do: b.actions.CountTools})
	}
	if s.FoundNothing() {
		notices = append(notices, b.prose(b.Say(i18n.HowToAdd), 2, "")...)
	}
	return notices
}

func (b builder) serverLabel(server health.Server) string {
	const nameWidth = rowWidth / 2 // leaves space for the cause
	name := safetext.Line(server.Label, nameWidth)
	if server.Old {
		return i18n.Mark(health.Skipped) + " " + name + " — " + b.Say(i18n.OldResult) + ": " + b.Brief(server.Outcome)
	}
	return i18n.Mark(server.State) + " " + name + " — " + b.Brief(server.Outcome)
}

func (b builder) serverRow(server health.Server) Item {
	row := b.page(b.serverLabel(server), server.ID)
	row.Key = server.ID
	return row
}

// serverRows gives no more rows than a submenu lists.
func (b builder) serverRows(servers []health.Server) (rows []Item) {
	for _, server := range firstOf(servers, mostListed) {
		rows = append(rows, b.serverRow(server))
	}
	return rows
}

func firstOf[T any](list []T, count int) []T { return list[:min(len(list), count)] }

// group is the row for a submenu that stands for total things, of which it lists some.
func (b builder) group(title i18n.Phrase, rows []Item, listed, total int) []Item {
	if total == 0 {
		return nil
	}
	label := b.Say(title) + " (" + strconv.Itoa(total) + ")"
	return []Item{{Key: string(title), Label: label, Submenu: &Submenu{Rows: rows, Last: b.unlisted(total - listed)}}}
}

func (b builder) unlisted(count int) []Item {
	if count == 0 {
		return nil
	}
	return []Item{b.page(b.Count(i18n.MenuMoreOnPage, count), "")}
}

func (b builder) folded(s *health.Snapshot, working []health.Server) []Item {
	title, listed := i18n.MenuAnswering, firstOf(working, mostListed)
	if slices.ContainsFunc(working, health.Server.Waiting) {
		// Until the results are in, later servers do not move up into the places of those that fail: they may fail too.
		title = i18n.MenuOtherServers
		listed = groupServers(&health.Snapshot{Servers: firstOf(s.Servers, mostListed)}).working
	}
	group := b.group(title, b.serverRows(listed), len(listed), len(working))
	group[0].Key = string(i18n.MenuAnswering)
	return group
}

// notChecked also has the places that were searched, when they gave nothing at all.
func (b builder) notChecked(s *health.Snapshot, unchecked []health.Server) []Item {
	total := len(unchecked) + len(s.CommentedOut)
	if total == 0 && s.FoundNothing() {
		var rows []Item
		for _, place := range firstOf(s.Searched, mostListed) {
			label := lastRunes(place.File, rowWidth*2/3)
			if place.Client != "" {
				label = place.Client.Title() + " — " + label
			}
			rows = append(rows, b.page(label, ""))
		}
		return b.group(i18n.LookedIn, rows, len(rows), len(s.Searched))
	}
	rows := b.serverRows(unchecked)
	for _, comment := range firstOf(s.CommentedOut, mostListed-len(rows)) {
		row := b.openFile(comment.File, i18n.Mark(health.Off)+" "+comment.ID+" — "+b.Say(i18n.CommentedOut))
		row.Key = comment.File + "#" + comment.ID
		rows = append(rows, row)
	}
	return b.group(i18n.MenuNotChecked, rows, len(rows), total)
}

func (b builder) openFile(path, label string) Item {
	return Item{Label: label, Do: func() { _ = b.actions.OpenConfig(path) }}
}

func (b builder) projects(s *health.Snapshot) []Item {
	if len(s.Projects) == 0 {
		return nil
	}
	ticks := []Item{checkbox(b.Say(i18n.MenuWatchAll), s.AllProjects, b.actions.WatchAllProjects)}
	listed := firstOf(s.Projects, mostListed)
	for _, project := range listed {
		tick := checkbox(lastRunes(project.Dir, rowWidth), project.Watched, func(on bool) { b.actions.WatchProject(project.Dir, on) })
		tick.Key = project.Dir
		if project.Pinned {
			tick.Do = nil
		}
		ticks = append(ticks, tick)
	}
	submenu := &Submenu{Rows: []Item{b.page(b.Say(i18n.MenuWatchWarning), "")}, Ticks: ticks, Last: b.unlisted(len(s.Projects) - len(listed))}
	return []Item{{Label: b.Say(i18n.MenuProjects), Submenu: submenu}}
}

func (b builder) edt(edt health.EDT) []Item {
	if edt.IsEmpty() {
		return nil
	}
	submenu := &Submenu{}
	for _, project := range firstOf(edt.Projects, mostListed) {
		submenu.Rows = append(submenu.Rows, b.page(i18n.Mark(project.Look())+" "+project.Name+" — "+b.Brief(project.Outcome), ""))
	}
	submenu.Last = b.unlisted(len(edt.Projects) - len(submenu.Rows))
	if len(edt.OrphanPorts) > 0 {
		submenu.Last = append(submenu.Last, b.prose(b.OrphanPorts(edt.OrphanPorts), 3, "")...)
	}
	return []Item{{Label: b.EDT(edt), Submenu: submenu}}
}

func (b builder) commands(s *health.Snapshot) []Item {
	refresh := Item{Key: "refresh", Label: b.Say(i18n.RefreshNow), Do: b.actions.Refresh}
	if s.Refreshing {
		refresh.Label = b.Say(i18n.Checking)
	}
	return []Item{refresh, b.page(b.Say(i18n.MenuDetails), "")}
}

func (b builder) options(snoozedUntil time.Time, demo bool) []Item {
	label := b.Say(i18n.MenuOptions)
	submenu := &Submenu{Rows: []Item{
		{Label: b.Say(i18n.MenuSnoozeForAnHour), Do: func() { b.actions.Snooze(time.Now().Add(time.Hour)) }},
		{Label: b.Say(i18n.MenuSnoozeForTheDay), Do: func() { b.actions.Snooze(nextMorning(time.Now())) }},
	}}
	if !snoozedUntil.IsZero() {
		label = b.Say(i18n.MenuOptionsSnoozed, "time", b.Moment(snoozedUntil, b.now))
		submenu.Rows = append(submenu.Rows, Item{Label: b.Say(i18n.MenuEndSnooze), Do: func() { b.actions.Snooze(time.Time{}) }})
	}
	if !demo {
		startAtLogin := func(on bool) { _ = b.actions.SetStartAtLogin(on) }
		submenu.Ticks = []Item{checkbox(b.Say(i18n.MenuStartAtLogin), b.actions.StartsAtLogin(), startAtLogin)}
		submenu.Last = []Item{{Label: b.Say(i18n.MenuEditSettings), Do: func() { _ = b.actions.EditSettings() }}}
	}
	return []Item{{Label: label, Submenu: submenu}}
}

// nextMorning is 8:00 after the coming night; someone up at 2:00 has not had theirs yet.
func nextMorning(now time.Time) time.Time {
	year, month, day := now.Add(-4 * time.Hour).Date()
	return time.Date(year, month, day+1, 8, 0, 0, 0, now.Location())
}
