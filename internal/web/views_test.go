package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
)

func TestACardShowsCopiesItsLastCheckAndTheFix(t *testing.T) {
	server := crashed
	server.At, server.Remedy.Fix = time.Date(2020, 3, 4, 5, 6, 0, 0, time.Local), "npm install -g db"
	server.Live = []health.Connection{connected, leftover, {Window: health.Window{Client: "vscode"}, State: health.Lost, PID: 43}}
	s := newSite(t, nil, server)
	has(t, wordsOf(s.get(s.page)), "clients run 1 server process, 84 MiB", "1 left over, 1.5 GiB")
	words := s.view("servers")
	hasInOrder(t, words, "checked Mar 4", "npm install -g db Copy fix",
		"pid 41 · 84 MiB", "pid 42 · 1.5 GiB End process", "disconnected pid 43")
	if count := strings.Count(words, "End process"); count != 1 {
		t.Errorf("%d copies can be ended", count)
	}
	lacks(t, words, "in Details")
}

func TestTheHeaderNamesTheFailingServers(t *testing.T) {
	servers := []health.Server{working}
	for i := range failingNamed + 2 {
		servers = append(servers, named(fmt.Sprint("db", i), crashed.Outcome))
	}
	s := newSite(t, nil, servers...)
	header, _, _ := strings.Cut(s.get(s.page), "</header>")
	has(t, header, `href="#`+handleOf("db0")+`"`)
	hasInOrder(t, wordsOf(header), "✖ db0 ✖ db1", "✖ db7 and 2 more")
	lacks(t, wordsOf(header), "files")
}

func TestNoUptimeIsClaimedWithoutAHistory(t *testing.T) {
	s := newSite(t, map[string]health.Timeline{
		"files": {Unstored: true, Transitions: []health.Transition{{At: hoursAgo(1), State: health.OK}}},
	}, working)
	has(t, s.view("servers"), "stores no history")
	lacks(t, s.get(s.page), "% up")
}

func flapping(from int64, failures int64) (transitions []health.Transition) {
	for i := range failures {
		transitions = append(transitions,
			health.Transition{At: from + 2*i, State: health.Dead}, health.Transition{At: from + 2*i + 1, State: health.OK})
	}
	return transitions
}

func TestStateChangesLeaveRoomForToolChangesAndEachCutIsMarked(t *testing.T) {
	change := health.ToolChange{At: hoursAgo(5), After: 55}
	change.Counts.Added = 55
	for i := range health.ChangedNamesKept {
		change.Added = append(change.Added, fmt.Sprint("tool", i))
	}
	s := newSite(t, map[string]health.Timeline{
		"files": {Transitions: flapping(hoursAgo(2), 15), ToolChanges: []health.ToolChange{change}},
	}, working)
	hasInOrder(t, s.view("servers"), "tools changed", "State changes", "and 22 earlier", "Tool changes", "tool39 and 15 more")
}

func TestARewordingMarksOnlyTheWordsThatChanged(t *testing.T) {
	for words, want := range map[health.Rewording]rewording{
		{Before: "Reads a file.", After: "Reads and sends a file."}: {Start: "Reads ", Added: "and sends", End: "a file. "},
		{Before: "Reads a file.", After: "Reads a folder."}:         {Start: "Reads a ", Removed: "file.", Added: "folder."},
		{Before: "very very old", After: "very old"}:                {Start: "very ", Removed: "very", End: "old "},
		{After: "New."}: {Added: "New."},
	} {
		if got := newRewording(words); got != want {
			t.Errorf("%+v: got %+v", words, got)
		}
	}
}

func TestTheTimelineJoinsAllServersAndFoldsAFlappingOne(t *testing.T) {
	year, month, day := time.Now().Date()
	noon := time.Date(year, month, day-1, 12, 0, 0, 0, time.Local).Unix()
	s := newSite(t, map[string]health.Timeline{
		"files": {Transitions: flapping(noon, 10), ToolChanges: []health.ToolChange{{At: noon + 3600, Added: []string{"fresh"}}}},
		"db": {Transitions: []health.Transition{
			{At: noon - 7200, State: health.Warn}, {At: noon - 5400, State: health.OK}, {At: noon + 7200, State: health.Dead},
		}},
	}, working, crashed)
	hasInOrder(t, s.view("timeline"), "Yesterday", "14:00 ✖ db", "still failing", "13:00 ◆ files", "added: fresh",
		"12:00 ✖ files", "and 7 more failures that day", "10:00 ▲ db", "back at 10:30, after 30 min")
}

func TestBlipsDoNotHideAnOutage(t *testing.T) {
	year, month, day := time.Now().Date()
	night := time.Date(year, month, day-1, 5, 0, 0, 0, time.Local).Unix()
	past := []health.Transition{{At: night, State: health.Dead}, {At: night + 149*60, State: health.OK}}
	s := newSite(t, map[string]health.Timeline{"files": {Transitions: append(past, flapping(night+6*3600, 4)...)}}, working)
	lines, folded, _ := strings.Cut(s.view("timeline"), "and 2 more failures that day")
	has(t, lines, "05:00 ✖ files dead back at 07:29, after 2 h 29 min")
	if count := strings.Count(folded, "11:00 ✖ files"); count != 2 {
		t.Errorf("%d failures are under the fold: %s", count, folded)
	}
}

func TestTimeNotWatchedIsNoOutage(t *testing.T) {
	evening, morning := hoursAgo(16), hoursAgo(1)
	words := newSite(t, map[string]health.Timeline{"files": {Transitions: []health.Transition{
		{At: evening, State: health.Dead}, {At: evening + 240}, {At: morning, State: health.Dead}, {At: morning + 120, State: health.OK},
	}}}, working).view("timeline")
	has(t, words, "seen failing for 6 min")
	lacks(t, words, "15 h")
}

func TestALongTimelineKeepsItsOutagesAndCountsWhatItLeavesOut(t *testing.T) {
	events := make([]event, eventsShown+30)
	for i := range events {
		events[i] = event{RowID: fmt.Sprint(i), Incident: health.Incident{At: hoursAgo(time.Duration(i / 8)), End: 1, Seen: time.Second}}
	}
	events[len(events)-1].Seen = time.Hour
	merged := card{Past: health.Timeline{Transitions: []health.Transition{{Merged: health.Merged{Failures: 4}}}, DroppedToolChanges: 2}}
	got := newTimeline([]card{merged}, events)
	if oldest := got.Days[len(got.Days)-1]; got.Omitted != 36 || oldest[len(oldest)-1].Seen != time.Hour {
		t.Errorf("%d omitted, and the oldest is %+v", got.Omitted, oldest[len(oldest)-1])
	}
}

func TestTheTableOfClientsPutsDifferingNamesakesFirst(t *testing.T) {
	namesake := named("files-2", crashed.Outcome)
	namesake.Uses = []health.Use{{ID: "files-2", Name: "files", Client: "claude-code", Differs: []string{"args", "env.TOKEN"}}}
	has(t, newSite(t, nil, crashed, namesake, working).view("clients"),
		"Server Claude Code Cursor files differs in args env.TOKEN ✖ dead ● ok db ✖ dead")
}

func TestCostsAreSortedAndTotalledByClient(t *testing.T) {
	big := named("big", working.Outcome)
	big.Tools = []health.Tool{{Name: "a", Size: 8000}, {Name: "b", Size: 4000}}
	big.Uses = append(big.Uses, health.Use{ID: "big-2", Name: "big", Client: "claude-code"})
	hasInOrder(t, newSite(t, nil, working, big, crashed).view("cost"),
		"Cursor 2 3 ≈ 4,235", "Claude Code 1 2 ≈ 3,000", "big", "≈ 3,000", "files Cursor 1 ≈ 1,235")
}

func TestTheClientsTabLeadsWithWhatEachWindowHasAndLacks(t *testing.T) {
	shop := health.Window{Client: "cursor", PID: 7, Folder: "/code/shop"}
	blog := health.Window{Client: "cursor", PID: 8, Folder: "/code/blog", RecordsUnreadable: true}
	files, held := working, named("held", health.Outcome{Verdict: health.Verdict{State: health.OK}})
	held.At, held.Checkable = time.Time{}, true
	files.Live = []health.Connection{
		{Entry: "files", Window: shop, State: health.Failing, Symptom: health.CallsTimedOut, Reconnect: health.AdviceReconnectCommand},
		{Entry: "files", Window: blog, State: health.Connected},
	}
	held.Live = []health.Connection{{Entry: "held", Window: shop, State: health.Connected}}
	snapshot := finished(files, held)
	snapshot.Windows = []health.Window{blog, shop}
	html, err := New(Config{Timelines: func([]string) map[string]health.Timeline { return nil }}).compose(snapshot).whole()
	if err != nil {
		t.Fatal(err)
	}
	cards, tab, _ := strings.Cut(wordsOf(string(html)), "Running now")
	has(t, cards, "shop) failing: the last two timed out")
	hasInOrder(t, tab, "Count tools (1)",
		"shop pid 7", "Lacks ▲ files failing: the last two timed out", "/mcp reconnect files", "Has ● held tools not counted",
		"blog pid 8", "records cannot be read", "Has ● files 1 tool", "Cannot tell held", "Configured")
}

// BenchmarkPage serves 200 servers of 30 tools, each with a failure in its past.
func BenchmarkPage(b *testing.B) {
	past, servers := map[string]health.Timeline{}, make([]health.Server, 200)
	for i := range servers {
		servers[i] = named(fmt.Sprint("server", i), working.Outcome)
		servers[i].Tools = make([]health.Tool, 30)
		for j := range servers[i].Tools {
			servers[i].Tools[j] = health.Tool{Name: fmt.Sprint("tool", j), Description: strings.Repeat("Some words. ", 10), Size: 600}
		}
		past[servers[i].ID] = health.Timeline{Transitions: flapping(hoursAgo(time.Duration(i/2+1)), 1)}
	}
	s := New(Config{Timelines: func([]string) map[string]health.Timeline { return past }})
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			if _, err := s.compose(finished(servers...)).whole(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("update", func(b *testing.B) {
		shown, now := tab{}, time.Now()
		advance := func() {
			servers[0].Checking = !servers[0].Checking
			if _, err := shown.advance(s.compose(finished(servers...)), now); err != nil {
				b.Fatal(err)
			}
		}
		advance()
		for b.Loop() {
			advance()
		}
	})
}
