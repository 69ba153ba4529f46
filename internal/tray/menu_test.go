package tray

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcptray/internal/health"
)

func inside(item Item) []string { return labels(slices.Concat(item.Submenu.parts()...)) }

func TestMenu(t *testing.T) {
	menu := build(everything())
	expectLabels(t, labels(menu.rows()),
		"2 of 3 answering · 1 to sign in to · 4 not checked · 14:32",
		"✖ postgres — connection refused", "○ tracker — reachable, needs sign-in", "● files — 14 tools", "● github — 26 tools",
		"Not checked (4)", "Projects", "1C:EDT — 1 of 2 projects",
		"Refresh now", "Details…", "Options", "Quit")
	expectLabels(t, inside(menu.Problems[0]),
		"→ nothing listens on port 8000: start the server", "Checked at 14:32 · used by Cursor",
		"Check now", "Open config file", "Check automatically", "Notify me")
	expectLabels(t, inside(menu.EDT[0]), "● Shop — 50 tools", "○ Store — not open in the IDE")
	want := "mcptray: 2 of 3 answering · 1 to sign in to · 4 not checked\n✖ postgres — connection refused"
	if menu.Icon != health.Dead || menu.Tooltip != want {
		t.Errorf("the icon is %s, with %q", menu.Icon, menu.Tooltip)
	}
}

func TestAProblemCanBeReadInFull(t *testing.T) {
	missing := server("files", health.Warn, health.CauseNotFound)
	missing.Reason = health.CauseNotFound.With("/opt/" + strings.Repeat("deep/", 20) + "npx")
	missing.Remedy = health.Remedy{Advice: health.AdviceInstallNode, Fix: "brew install node"}
	card := build(snapshotOf(missing)).Problems[0]
	text := strings.ReplaceAll(strings.Join(inside(card), ""), " ", "")
	for _, want := range []string{missing.Reason.Arg("program") + `"notfound`, "installNode.js", "brewinstallnode"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %q", want, inside(card))
		}
	}
	for _, row := range card.Submenu.Rows {
		if row.Do == nil || utf8.RuneCountInString(row.Label) > rowWidth {
			t.Errorf("%q is grey or cut", row.Label)
		}
	}
}

func TestProblemsThatDoNotFitKeepTheirRemedy(t *testing.T) {
	menu := build(crowd(40, 20))
	expectLabels(t, labels(menu.rows())[2:7], "✖ server-020 — connection refused", "✖ server-021 — connection refused",
		"✖ server-022 — connection refused", "More problems (18)", "Answering (20)")
	rest := inside(menu.MoreProblems[0])
	expectLabels(t, append(rest[:2:2], rest[len(rest)-1]),
		"✖ server-023 — connection refused", "↳ nothing listens on port 8000: start the server", "6 more on the page…")
}

func TestOldResultsDoNotPassForFreshOnes(t *testing.T) {
	old := working("files", 14)
	old.Old = true
	s := snapshotOf(old)
	s.RoundEnded, s.Refreshing = time.Time{}, true
	menu := build(s)
	expectLabels(t, labels(menu.rows())[:3], "1 being checked", "○ files — old result: 14 tools", "Checking…")
	if menu.Icon != health.Skipped {
		t.Errorf("the icon is %s", menu.Icon)
	}
}

func TestTooltipNamesAFreshFailureBeforeAnOldOne(t *testing.T) {
	old := refused("old")
	old.Old = true
	if got := build(snapshotOf(old, refused("fresh"))).Tooltip; !strings.HasSuffix(got, "\n✖ fresh — connection refused") {
		t.Errorf("got %q", got)
	}
}

func TestOfflineIsOneLine(t *testing.T) {
	menu := build(snapshotOf(server("a", health.Skipped, health.CauseOffline), server("b", health.Skipped, health.CauseOffline)))
	expectLabels(t, labels(menu.rows())[1:3], "Offline · remote servers not checked: 2", "Not checked (2)")
}

func TestWithNoServersItSaysWhereItLooked(t *testing.T) {
	s := snapshotOf()
	s.Searched = []health.Searched{{Client: "cursor", File: strings.Repeat("deep/", 30) + "mcp.json"}}
	menu := build(s)
	expectLabels(t, labels(slices.Concat(menu.Notices[:1], menu.NotChecked)), "No MCP servers found · 14:32", "Looked in (1)")
	if path := inside(menu.NotChecked[0])[0]; !strings.HasPrefix(path, "Cursor — …") || !strings.HasSuffix(path, "/mcp.json") {
		t.Errorf("the path reads %q", path)
	}

	s.Problems = []health.Problem{{File: "mcp.json", Unreadable: true, Reason: health.Reason{Cause: health.CauseFileMissing}}}
	menu = build(s)
	expectLabels(t, labels(slices.Concat(menu.Notices, menu.NotChecked)), "A config file cannot be read · 14:32")
}

func TestDemoHasNoRowsThatStore(t *testing.T) {
	expectLabels(t, inside(Build(everything(), &recorder{}, now, true).Options[0]),
		"Snooze notifications for 1 hour", "Snooze notifications until tomorrow")
}

func TestHealthyServersFoldOnlyWhenTheyDoNotFit(t *testing.T) {
	s := snapshotOf(crowd(9, 0).Servers[1:]...)
	if menu := build(s); len(menu.Servers) != 9 || len(menu.rows()) != topRows {
		t.Errorf("9 servers give %q", labels(menu.rows()))
	}
	s.Servers = crowd(200, 0).Servers[1:]
	menu := build(s)
	rows := inside(menu.Folded[0])
	expectLabels(t, append(labels(menu.Folded), rows[mostListed-1:]...), "Answering (200)", "● server-039 — 39 tools", "160 more on the page…")
}

var unlistedCount = regexp.MustCompile(`^(\d+) more on the page`)

// standsFor counts the servers, files and comments that a row shows or leads to.
func standsFor(item Item) (count int) {
	if strings.Contains(item.Label, " — ") && !strings.HasPrefix(item.Label, "1C:EDT") {
		return 1
	}
	if found := unlistedCount.FindStringSubmatch(item.Label); found != nil {
		count, _ = strconv.Atoi(found[1])
	}
	if item.Submenu != nil && strings.HasSuffix(item.Label, ")") {
		for _, child := range slices.Concat(item.Submenu.parts()...) {
			count += standsFor(child)
		}
	}
	return count
}

func TestAnyMenuIsShortFlatAndAddsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyServers.Draw(t, "snapshot")
		menu, counted := build(s), 0
		if len(menu.rows()) > topRows {
			t.Fatalf("the rows are %q", labels(menu.rows()))
		}
		for _, row := range menu.rows() {
			counted += standsFor(row)
			if row.Submenu != nil && slices.ContainsFunc(slices.Concat(row.Submenu.parts()...), func(i Item) bool { return i.Submenu != nil }) {
				t.Fatalf("%s has a submenu in its submenu", row.Label)
			}
		}
		if want := len(s.Servers) + len(s.Problems) + len(s.CommentedOut); counted != want {
			t.Fatalf("%q stand for %d things, not %d", labels(menu.rows()), counted, want)
		}
		for _, group := range menu.NotChecked {
			count := standsFor(group)
			if group.Label != fmt.Sprintf("Not checked (%d)", count) || !strings.Contains(menu.Notices[0].Label, fmt.Sprint(count, " not checked")) {
				t.Fatalf("%q and %q, over %d rows", menu.Notices[0].Label, group.Label, count)
			}
		}
	})
}

func TestSnoozeUntilTomorrowEndsAfterTheNight(t *testing.T) {
	for hour, day := range map[int]int{2: 1, 7: 2, 23: 2} {
		got := nextMorning(time.Date(2030, 1, 1, hour, 30, 0, 0, time.UTC))
		if !got.Equal(time.Date(2030, 1, day, 8, 0, 0, 0, time.UTC)) {
			t.Errorf("at %d:30 it ends at %v", hour, got)
		}
	}
}
