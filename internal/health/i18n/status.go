package i18n

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"mcptray/internal/health"
	"mcptray/internal/sys/safetext"
)

// Tools is a count of tools.
func (l Language) Tools(n int) string { return l.Count(StatusToolCount, n) }

// State names a state.
func (l Language) State(state health.State) string {
	return l.Say(Phrase("state." + cmp.Or(state, "unknown")))
}

// ConnectionState names the state of a connection.
func (l Language) ConnectionState(state health.ConnectionState) string {
	return l.Say(Phrase("connection." + state))
}

// Symptom says what was seen of a connection that does not work.
func (l Language) Symptom(symptom health.Symptom) string { return l.Say(Phrase("symptom." + symptom)) }

// Window names a running client as its user knows it: "Claude Code (~/code/shop)".
func (Language) Window(w health.Window) string { return windowName(w.Client.Title(), w.Folder) }

func windowName(client, folder string) string {
	if folder == "" {
		return client
	}
	home, _ := os.UserHomeDir()
	if below, err := filepath.Rel(home, folder); err == nil && filepath.IsLocal(below) {
		folder = filepath.Join("~", below)
	}
	return client + " (" + Path(folder) + ")"
}

// Mark shows a state by shape.
func Mark(state health.State) string {
	return cmp.Or(map[health.State]string{health.OK: "●", health.Warn: "▲", health.Dead: "✖"}[state], "○")
}

// Clients names clients as their makers do.
func Clients(ids []health.Client) string {
	titles := make([]string, len(ids))
	for i, id := range ids {
		titles[i] = id.Title()
	}
	return strings.Join(titles, ", ")
}

// Explain gives an outcome's detail and hint.
func (l Language) Explain(o health.Outcome) (detail, hint string) {
	if o.WantsSignIn() && !o.Mistake.IsZero() {
		return l.Detail(o.Mistake), l.Hint(o.Mistake)
	}
	detail, hint = l.Detail(o.Reason), l.Hint(o.Reason)
	if len(o.Affects) > 0 && !o.Reason.Cause.InClient() { // such a cause names its client
		detail = l.Say(StatusForClients, "clients", Clients(o.Affects), "detail", detail)
	}
	if o.Remedy.Advice != "" {
		hint = l.Remedy(o.Remedy)
	} else if !o.Mistake.IsZero() {
		hint = l.Note(o.Mistake)
	}
	if o.Then.Advice != "" {
		hint = strings.TrimPrefix(l.Say(StatusThen, "first", hint, "then", l.Remedy(o.Then)), "; ")
	}
	return detail, hint
}

// Brief is the tool count of a server that works, and otherwise what is the matter.
func (l Language) Brief(o health.Outcome) string {
	if o.State == health.OK && o.ToolCount != nil {
		return l.Tools(*o.ToolCount)
	}
	if o.State == health.OK {
		return l.Say(StatusNotCounted)
	}
	detail, _ := l.Explain(o)
	return detail
}

// Problem says what is wrong with a file, and where in it.
func (l Language) Problem(p health.Problem) string {
	if p.Line == 0 {
		return l.Detail(p.Reason)
	}
	return l.Say(StatusAtLine, "line", strconv.Itoa(p.Line), "detail", l.Detail(p.Reason))
}

// Path makes a file's name safe to show.
func Path(path string) string {
	const longest = 400
	return safetext.Cut(strings.NewReplacer("\n", " ", "\t", " ").Replace(safetext.Text(path)), longest)
}

// Summary counts the servers: "2 of 3 answering · 4 not checked".
func (l Language) Summary(s *health.Snapshot) string { return l.summary(s, s.Tally(), 0) }

func (l Language) summary(s *health.Snapshot, tally health.Tally, signIns int) string {
	var parts []string
	add := func(count int, p Phrase) {
		if count > 0 {
			parts = append(parts, l.Say(p, "n", strconv.Itoa(count), "answering", strconv.Itoa(tally.Answering)))
		}
	}
	add(tally.Judged, StatusAnsweringCount)
	add(tally.Waiting, StatusWaitingCount)
	add(signIns, MenuSignInCount)
	add(tally.Unchecked, StatusUncheckedCount)
	switch {
	case len(parts) > 0:
		return strings.Join(parts, " · ")
	case s.Unreadable():
		return l.Say(StatusUnreadable)
	case s.Loaded:
		return l.Say(NoServers)
	}
	return l.Say(Checking)
}

// Welcome is what the first start says on a system.
func (l Language) Welcome(s *health.Snapshot, goos string) (title, body string) {
	var all health.Identity
	for _, server := range s.Servers {
		all.Uses = append(all.Uses, server.Uses...)
	}
	found := l.Summary(s)
	if len(s.Servers) > 0 {
		found = l.Count(DesktopFound, len(s.Servers), "clients", Clients(all.Clients()))
	}
	where := cmp.Or(map[string]Phrase{"darwin": DesktopIconOnMac, "windows": DesktopIconOnWindows}[goos], DesktopIconOnPanel)
	return l.Say(DesktopWelcome), found + ". " + l.Say(where)
}

// Offline is the one line that stands for every remote server while there is no network.
func (l Language) Offline(servers int) string {
	return l.Say(StatusOfflineCount, "n", strconv.Itoa(servers))
}

// EDT heads the EDT block.
func (l Language) EDT(edt health.EDT) string {
	return l.Count(StatusOpenProjects, len(edt.Projects), "open", strconv.Itoa(edt.Open()))
}

// OrphanPorts lists the ports that answer for no project.
func (l Language) OrphanPorts(ports []int) string {
	numbers := make([]string, len(ports))
	for i, port := range ports {
		numbers[i] = strconv.Itoa(port)
	}
	return l.Say(StatusOrphanPorts, "ports", strings.Join(numbers, ", "))
}

// DifferenceOf words a kind of difference. Its places are {tool} and {fields}.
func DifferenceOf(kind health.DifferenceKind) Phrase { return Phrase("difference." + kind) }

// MenuSummary is Summary in the menu's own groups: servers that need a sign-in stand apart from those not checked.
func (l Language) MenuSummary(s *health.Snapshot, signIns, unchecked int) string {
	tally := s.Tally()
	tally.Unchecked = unchecked
	return l.summary(s, tally, signIns)
}
