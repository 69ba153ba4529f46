package i18n

import (
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/health"
)

func TestAlerts(t *testing.T) {
	reconnect := health.AdviceReconnectCommand.With("Claude Code", "a")
	shop := health.WindowNews{Window: health.Window{Client: "claude-code", Folder: "/shop"}}
	killed, gemini := shop, health.WindowNews{Window: health.Window{Client: "gemini", Folder: "/blog"}}
	killed.Symptom, gemini.Reconnect = health.ProcessKilled, health.AdviceReloadCommand.With("Gemini CLI")
	in := func(windows ...health.WindowNews) []health.WindowNews { return windows }

	exited := health.CauseExited.With(1).At(health.StageStart).Quoting("SyntaxError: x")
	down := health.Change{Label: "a", State: health.Dead, Reason: exited, Then: reconnect, Windows: in(shop)}
	lost := health.Change{Label: "a", State: health.Warn, Reason: health.CauseClientLost.With("Claude Code", "/shop"), Remedy: reconnect}
	lost.Windows = in(killed, gemini)
	mended := lost
	mended.From = health.Dead
	refused := health.Change{Label: "c", State: health.Dead, Reason: health.CauseRefused.With("localhost", 80)}
	back := health.Change{Label: "b", State: health.OK}
	ended := func(ending health.Ending, w health.WindowNews) health.Alert {
		return health.Alert{{Label: "b", State: health.OK, Ending: ending, Windows: in(w)}}
	}
	file := health.Change{Kind: health.ConfigUnreadable, Label: filepath.FromSlash("/home/me/.cursor/mcp.json")}
	paused := health.Change{Kind: health.AutoPaused, Label: "c"}
	const how = "in Claude Code, type /mcp reconnect a"
	for _, test := range []struct {
		language    Language
		alert       health.Alert
		title, body string // the body's start
	}{
		{English, health.Alert{down}, "“a” is down",
			"Claude Code (/shop): exited with code 1 at start: SyntaxError: x\n" + English.Hint(exited) + "; then " + how},
		{English, health.Alert{down}.For(health.Remote), "“a” is down", "Claude Code (/shop): exited with code 1 at start\n"},
		{English, health.Alert{lost}, "“a” is disconnected from Claude Code",
			"Claude Code (/shop): its process was killed\n" + how + "\nalso in Gemini CLI (/blog): in Gemini CLI, type /mcp reload"},
		{English, health.Alert{mended}, "“a” is disconnected from Claude Code", "Claude Code (/shop): no longer down, but still to be"},
		{English, health.Alert{back}, "“b” works again", "Your client may need to reconnect."},
		{English, ended(health.Reconnected, shop), "“b” works again", "Connected again in Claude Code (/shop)."},
		{English, ended(health.ClientQuit, shop), "The client that lacked “b” has quit", "No longer running: Claude Code (/shop)."},
		{English, ended(health.Recovered, gemini), "“b” works again",
			"Gemini CLI (/blog) may still be disconnected: in Gemini CLI, type /mcp reload"},
		{English, health.Alert{back, {Label: "c", State: health.OK}}, "2 servers work again: “b”, “c”", "Your client may need to reconnect."},
		{English, health.Alert{back, file, lost, refused}, "1 server is down: “c”; 1 server is disconnected: “a”",
			"“c” — connection refused; nothing listens on port 80: start the server\n“a” — Claude Code (/shop): its process was killed; " + how},
		{English, health.Alert{paused, down}, "1 server is down: “a”", "“a” — Claude Code (/shop): exited"},
		{English, health.Alert{file}, filepath.FromSlash(".cursor/mcp.json cannot be read"), ""},
		{English, health.Alert{{Kind: health.SignedOut, Label: "a"}}, "“a” needs a new sign-in", "reachable, but the sign-in has expired"},
		{Russian, health.Alert{lost}, "«a» не подключён к Claude Code", "Claude Code (/shop): "},
		{Russian, health.Alert{{Kind: health.ToolsChanged, Label: "a", ToolsBefore: 5, Tools: 2}}, "«a»: 5 → 2 инструмента", "Чтобы увидеть"},
	} {
		title, body := test.language.Alert(test.alert)
		if title != test.title || !strings.HasPrefix(body, test.body) {
			t.Errorf("got %q, %q\nwant %q, %q", title, body, test.title, test.body)
		}
	}
}

func TestALongSummaryNamesFiveAndCountsTheRest(t *testing.T) {
	var alert health.Alert
	wordy := health.CauseExited.With(1).Quoting(strings.Repeat("x", 500))
	for _, name := range strings.Split("abcdefg", "") {
		alert = append(alert, health.Change{Label: name, State: health.Dead, Reason: wordy})
	}
	title, body := Russian.Alert(alert)
	expect(t, title, "7 серверов не работают: «a», «b», «c», «d», «e», …")
	if !strings.HasSuffix(body, "…\nи ещё 2") || len([]rune(body)) > 600 {
		t.Errorf("got %q", body)
	}
}
