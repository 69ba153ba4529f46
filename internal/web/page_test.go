package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"mcptray/internal/health"
)

func TestTheFirstResponseTellsTheWholeStory(t *testing.T) {
	paused := named("idle", health.Unchecked(health.Skipped, health.CausePaused))
	s := newSite(t, map[string]health.Timeline{"files": {
		Transitions: []health.Transition{{At: hoursAgo(48), State: health.Dead}, {At: hoursAgo(47)}, {At: hoursAgo(2), State: health.OK}},
		ToolChanges: []health.ToolChange{
			{At: hoursAgo(1), Before: 26, After: 1, Added: []string{"fresh"}, Removed: []string{"gone"}, Redefined: []string{"other"}},
		},
	}})
	snapshot := finished(paused, working, crashed)
	snapshot.EDT = health.EDT{Projects: []health.EDTProject{{Name: "Shop", Outcome: working.Outcome}}, OrphanPorts: []int{8772}}
	snapshot.CommentedOut = []health.CommentedOut{{ID: "mcp-metadata"}}
	snapshot.Problems = []health.Problem{
		{File: "/c/config.yaml", Line: 7, Reason: health.CauseUnknownSetting.With("x")},
	}
	s.publish(snapshot)
	words, page := s.view("servers"), s.get(s.page)
	has(t, words, "run files", "Cursor", "mcp.json", "fs 1.2.3", "2025-11-25", "handshake 12 ms, listing 3 ms", "Reads a file.",
		"about 1,235 tokens", "Copy report", "starting private words", "Exit code 3", "100% up in the 2 h watched", "66.6% up",
		"26 → 1 tool", "1 of 1 project", "8772", "mcp-metadata", "line 7", "A cell has the worst state of its half hour")
	has(t, page, "<ins>fresh</ins>", "<del>gone</del>", "<mark>other</mark>")
	hasInOrder(t, words, "run db", "run files", "Not checked", "run idle")
	for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if anchor, isAnchor := strings.CutPrefix(link[1], "#"); isAnchor {
			has(t, page, `id="`+anchor+`"`)
		} else if strings.HasPrefix(link[1], "data:image/png;base64,") {
			continue
		} else if code, _, body := s.send("GET", s.origin+link[1], ""); code != http.StatusOK || body == "" {
			t.Errorf("%s: %d", link[1], code)
		}
	}
	russian := *snapshot
	russian.Language = "ru"
	s.publish(&russian)
	has(t, s.get(s.page), `lang="ru"`, "Скопировать отчёт", "1 инструмент", "66,6")
}

func TestServerTextStaysText(t *testing.T) {
	const hostile = `"><img src=x onerror=alert(1)>`
	reason, names := health.CauseRPC.With(0).Quoting(hostile), []string{hostile}
	server := named(hostile, health.Outcome{
		Verdict: health.Verdict{State: health.Warn, Reason: reason, Remedy: health.Remedy{Fix: hostile}},
		Stderr:  hostile, ServerName: hostile, Protocol: hostile, Tools: []health.Tool{{Name: hostile, Description: hostile}},
	})
	server.Uses[0].Differs, server.Uses[0].Project = names, hostile
	s := newSite(t, map[string]health.Timeline{hostile: {
		Transitions: []health.Transition{{At: hoursAgo(1), State: health.Warn, Reason: reason}},
		ToolChanges: []health.ToolChange{{
			At: hoursAgo(1), Added: names, Removed: names, Redefined: names, Reworded: []health.Rewording{{Tool: hostile, After: hostile}},
		}},
	}}, server)
	lacks(t, s.get(s.page), "<img src=x")
	for _, view := range []string{"servers", "timeline", "clients", "cost"} {
		has(t, s.view(view), hostile)
	}
}
