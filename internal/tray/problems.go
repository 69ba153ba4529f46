package tray

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"mcptray/internal/health"
	"mcptray/internal/health/i18n"
)

// How many rows each text may take in a problem's submenu.
const (
	causeRows  = 3
	remedyRows = 5
	fixRows    = 2
	fileRows   = 3
)

// mostOverflowing is how many problems are listed, at two rows each, beyond those that have a submenu.
const mostOverflowing = 12

// A problem is a server or a file that needs the user.
type problem interface {
	// row is its plain row, which leads to the page.
	row(builder) Item
	remedy(builder) string
	submenu(builder) *Submenu
}

// addProblems gives the worst problems a row with a submenu each, and folds the rest, all in at most maxRows rows.
func (b builder) addProblems(menu *Menu, maxRows int, files []health.Problem, servers serverGroups) {
	problems := ailing(servers.failing)
	for _, file := range files {
		problems = append(problems, faultyFile(file))
	}
	problems = append(problems, ailing(servers.failedBefore)...)
	signIns := ailing(servers.signIn)

	if len(problems)+len(signIns) > maxRows || len(signIns) > signInRows {
		maxRows-- // for the row that folds the rest
	}
	menu.Problems = b.withSubmenus(firstOf(problems, maxRows))
	menu.SignIns = b.withSubmenus(firstOf(signIns, min(signInRows, maxRows-len(menu.Problems))))

	title := i18n.MenuMoreProblems
	if len(menu.Problems) == len(problems) {
		title = i18n.MenuNeedSignIn
	}
	rest := slices.Concat(problems[len(menu.Problems):], signIns[len(menu.SignIns):])
	listed := firstOf(rest, mostOverflowing)
	var rows []Item
	for _, p := range listed {
		row := p.row(b)
		remedy := Item{Key: row.Key + "\nremedy", Label: "↳ " + cmp.Or(p.remedy(b), b.Say(i18n.MenuDetails)), Do: row.Do}
		rows = append(rows, row, remedy)
	}
	menu.MoreProblems = b.group(title, rows, len(listed), len(rest))
}

func (b builder) withSubmenus(problems []problem) (rows []Item) {
	for _, p := range problems {
		row := p.row(b)
		row.Do, row.Submenu = nil, p.submenu(b)
		rows = append(rows, row)
	}
	return rows
}

// explain gives the cause, if the problem's own row had no space for it, and then the remedy.
func (b builder) explain(p problem, cause, id string) (rows []Item) {
	if utf8.RuneCountInString(p.row(b).Label) > rowWidth {
		rows = b.prose(cause, causeRows, id)
	}
	if remedy := p.remedy(b); remedy != "" {
		rows = append(rows, b.prose("→ "+remedy, remedyRows, id)...)
	}
	return rows
}

type ailingServer struct{ health.Server }

func ailing(servers []health.Server) (problems []problem) {
	for _, server := range servers {
		problems = append(problems, ailingServer{server})
	}
	return problems
}

func (s ailingServer) row(b builder) Item { return b.serverRow(s.Server) }

func (s ailingServer) remedy(b builder) string {
	_, hint := b.Explain(s.Outcome)
	return hint
}

func (s ailingServer) submenu(b builder) *Submenu {
	cause, _ := b.Explain(s.Outcome)
	rows := b.explain(s, cause, s.ID)
	if s.Remedy.Fix != "" {
		rows = append(rows, b.prose(b.Say(i18n.MenuFixToCopy, "command", s.Remedy.Fix), fixRows, s.ID)...)
	}
	clients := i18n.Clients(s.Clients())
	if s.Checked() {
		rows = append(rows, b.page(b.Say(i18n.MenuLastChecked, "time", b.Moment(s.At, b.now), "clients", clients), s.ID))
	} else {
		rows = append(rows, b.page(b.Say(i18n.MenuUsedBy, "clients", clients), s.ID))
	}
	return &Submenu{Rows: append(rows, s.actions(b)...), Ticks: s.ticks(b)}
}

func (s ailingServer) actions(b builder) (rows []Item) {
	if s.WantsSignIn() {
		rows = append(rows, Item{Label: b.Say(i18n.MenuSignIn), Do: func() { _ = b.actions.SignIn(s.ID, nil) }})
	}
	if s.Checkable {
		rows = append(rows, Item{Label: b.Say(i18n.MenuCheckNow), Do: func() { b.actions.CheckNow(s.ID) }})
	}
	var files []string
	for _, use := range s.Uses {
		if use.Source != "" && !slices.Contains(files, use.Source) {
			files = append(files, use.Source)
		}
	}
	for _, file := range firstOf(files, fileRows) {
		label := b.Say(i18n.MenuOpenConfig)
		if len(files) > 1 {
			label += ": " + lastRunes(file, rowWidth/2)
		}
		rows = append(rows, b.openFile(file, label))
	}
	return rows
}

func (s ailingServer) ticks(b builder) []Item {
	notify := checkbox(b.Say(i18n.MenuNotifyMe), !s.Muted, func(on bool) { b.actions.SetMuted(s.ID, !on) })
	if !s.Checkable {
		return []Item{notify}
	}
	return []Item{checkbox(b.Say(i18n.MenuCheckAutomatically), !s.Paused, func(on bool) { b.actions.SetAutomatic(s.ID, on) }), notify}
}

type faultyFile health.Problem

func (f faultyFile) row(b builder) Item {
	row := b.page(i18n.Mark(health.Warn)+" "+filepath.Base(f.File)+" — "+b.Problem(health.Problem(f)), "")
	row.Key = fmt.Sprintln(f.File, f.Reason.Quoting(""))
	return row
}

func (f faultyFile) remedy(b builder) string { return b.Hint(f.Reason) }

func (f faultyFile) submenu(b builder) *Submenu {
	rows := b.explain(f, b.Problem(health.Problem(f)), "")
	return &Submenu{Rows: append(rows, b.page(lastRunes(f.File, rowWidth), ""), b.openFile(f.File, b.Say(i18n.MenuOpenConfig)))}
}
