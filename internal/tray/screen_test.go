package tray

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mcptray/internal/health"
)

func TestClicksReachTheirActions(t *testing.T) {
	withPanel(t, func(t *testing.T, p *fakePanel) {
		actions, s := &recorder{}, everything()
		s.SnoozedUntil = now.Add(time.Hour)
		newScreen(p).showRows(Build(s, actions, now, false))
		for path, want := range map[string]string{
			"answering":                      "page#",
			"files":                          "page#dsh:files",
			"postgres > nothing listens":     "page#dsh:postgres",
			"postgres > Check now":           "check dsh:postgres",
			"postgres > Open config file":    "open mcp.json",
			"postgres > Check automatically": "automatic dsh:postgres false",
			"postgres > Notify me":           "muted dsh:postgres true",
			"tracker > Sign in…":             "sign in dsh:tracker",
			"Not checked > paused":           "page#dsh:paused",
			"Not checked > mcp-metadata":     "open patch.yml",
			"Projects > shop":                "watch shop true",
			"Projects > blog":                "watch blog false",
			"Projects > pinned":              "",
			"Projects > Watch all":           "watch all true",
			"snoozed until 15:32 > 1 hour":   "snooze 1h0m0s",
			"snoozed until 15:32 > Resume":   "resume",
			"Refresh now":                    "refresh",
			"Details…":                       "page#",
			"Options > Start at login":       "at login true",
			"Options > Edit settings":        "settings",
			"Quit":                           "quit",
		} {
			p.find(t, path).click()
			if got := actions.take(); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	})
}

func TestALateClickNeverReachesAnotherServer(t *testing.T) {
	withPanel(t, func(t *testing.T, p *fakePanel) {
		actions, screen := &recorder{}, newScreen(p)
		show := func(servers ...health.Server) { screen.showRows(Build(snapshotOf(servers...), actions, now, false)) }
		show(working("a", 1), working("b", 1), refused("c"), refused("d"))
		rows := []*fakeRow{p.find(t, "a —"), p.find(t, "b —"), p.find(t, "c — > Check now"), p.find(t, "d — > Check now")}
		show(refused("a"), working("b", 1), working("c", 1), refused("d"))
		for _, row := range rows {
			row.click()
		}
		if got := actions.take(); got != "page#dsh:b; check dsh:d" {
			t.Errorf("got %q", got)
		}
	})
}

func TestARowStaysWithItsServerThroughEveryDeathAndReturn(t *testing.T) {
	name := regexp.MustCompile(`server-\d+`)
	for _, count := range []int{5, 9, 16, 200} {
		p, s := newPanel(), crowd(count, 0)
		screen, named := newScreen(p), map[*fakeRow]string{}
		show := func() {
			screen.showRows(build(s))
			for _, row := range p.all {
				is := name.FindString(row.label)
				if was := named[row]; was != "" && !row.hidden && is != was {
					t.Fatalf("of %d servers, %s has turned into %s", count, was, is)
				}
				if named[row] = is; row.hidden {
					delete(named, row)
				}
			}
		}
		show()
		for _, change := range []func(string) health.Server{refused, func(name string) health.Server { return working(name, 1) }} {
			for i := 1; i <= count; i++ {
				s.Servers[i] = change(s.Servers[i].Name)
				p.signals = 0
				if show(); p.signals > 100 {
					t.Errorf("of %d servers, the change of number %d takes %d signals", count, i, p.signals)
				}
			}
		}
		p.close()
	}
}

func TestAMenuHasTheSameRowsHoweverItWasReached(t *testing.T) {
	worn := newPanel()
	defer worn.close()
	screen := newScreen(worn)
	rapid.Check(t, func(t *rapid.T) {
		menu, fresh := build(anyServers.Draw(t, "snapshot")), newPanel()
		defer fresh.close()
		newScreen(fresh).showRows(menu)
		screen.showRows(menu)
		got := worn.text()
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(fresh.text()))) || got[len(got)-1] != "Quit" {
			t.Fatalf("got\n%s", strings.Join(got, "\n"))
		}
		for i, line := range got {
			if strings.Contains(line, "on the page") && strings.HasPrefix(got[i+1], "  ") {
				t.Fatalf("%q is above %q", line, got[i+1])
			}
			if strings.Contains(line, "↳ nothing listens") && !strings.Contains(got[i-1], "connection refused") {
				t.Fatalf("%q is below %q", line, got[i-1])
			}
		}
	})
	if len(worn.all) > 600 {
		t.Errorf("%d rows have been made", len(worn.all))
	}
}

func TestOnlyWhatHasChangedIsSet(t *testing.T) {
	withPanel(t, func(t *testing.T, p *fakePanel) {
		screen, s := newScreen(p), everything()
		screen.showRows(build(s))
		p.signals = 0
		screen.showRows(build(s))
		s.Refreshing = true
		if screen.showRows(build(s)); p.signals != 2 {
			t.Errorf("%d signals for one new label", p.signals)
		}
	})
}

func TestShortcutSignsStayText(t *testing.T) {
	for speaks, want := range map[dialect]string{dbusMenu: "R&D__A__B", gnomeShell: "R&D__A_B", windowsMenu: "R&&D_A_B", macMenu: "R&D_A_B"} {
		if got := speaks.label("R&D_A_B"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for text, want := range map[string]string{"a__b_c": "a___b_c", "a_": "a_", "_я": "__я"} {
		if got := gnomeShell.label(text); got != want {
			t.Errorf("GNOME gets %q, want %q", got, want)
		}
	}
}

func TestHostileTextMakesPlainLabels(t *testing.T) {
	for _, text := range []string{
		"nul\x00 bad\xff\xfe", "line\nbreak\ttab\r", "\x1b[31mred\u202e\u2028", "<b>&amp;</b><img src=x>",
		strings.Repeat("😀", 5000), strings.Repeat("_&", 5000),
	} {
		s, hostile := everything(), refused(text)
		hostile.Endpoint, hostile.Reason.Quote = text, text
		hostile.Uses = []health.Use{{Source: text}, {Source: "other"}}
		s.Servers, s.Projects[0].Dir, s.CommentedOut[0].ID, s.EDT.Projects[0].Name = []health.Server{hostile}, text, text, text
		for speaks, sign := range map[dialect]string{dbusMenu: "_", windowsMenu: "&", macMenu: "\x00"} {
			withPanel(t, func(t *testing.T, p *fakePanel) {
				p.speaks = speaks
				screen := newScreen(p)
				screen.showIcon(build(s))
				screen.showRows(build(s))
				for _, row := range p.all {
					shown := strings.ReplaceAll(row.label, sign+sign, "?")
					if !isPlain(shown) || strings.Contains(shown, sign) || utf8.RuneCountInString(shown) > rowWidth {
						t.Errorf("%d: the label is %q", speaks, row.label)
					}
				}
				tip := strings.Replace(p.tooltip, "\n", "", 1)
				if !isPlain(tip) || strings.ContainsAny(tip, "<>&") || len(utf16.Encode([]rune(p.tooltip))) > 127 {
					t.Errorf("%d: the tooltip is %q", speaks, tip)
				}
			})
		}
	}
}

func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl)
	})
}
