package monitor

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
)

// sourceOf reads one config file and a settings file, and nothing of this machine's.
func sourceOf(config, settingsFile string) *roster.Source {
	return &roster.Source{File: settings.File{Path: settingsFile}, Flags: func(s *settings.Settings) { s.Only = []string{config} }}
}

func scratchHome(t testing.TB) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
}

// configOf takes name=url pairs.
func configOf(servers ...string) string {
	for i, server := range servers {
		name, url, _ := strings.Cut(server, "=")
		servers[i] = `"` + name + `": {"url": "` + url + `"}`
	}
	return `{"mcpServers": {` + strings.Join(servers, ", ") + `}}`
}

func TestFileEditsApplyWithinThreeSeconds(t *testing.T) {
	scratchHome(t)
	const a, b = "a=http://a.localhost/mcp", "b=http://b.localhost/mcp"
	simulate(t, nil, func(w *world) {
		save := func(name, content, want string) {
			t.Helper()
			w.write("draft", content)
			if err := os.Rename(w.path("draft"), w.path(name)); err != nil {
				t.Fatal(err)
			}
			w.pass(3 * time.Second)
			w.shows(want)
		}
		w.load = sourceOf(w.path("mcp.json"), w.path("config.yaml")).Load
		w.start()
		w.shows("")
		save("mcp.json", configOf(a), "a ok")
		save("mcp.json", configOf(a, b), "a ok, b ok")
		save("mcp.json", configOf(a, b+"/v2")+"\n", "a ok, b ok")
		w.checked("b", 2)

		for _, broken := range []string{configOf(a)[:20], ""} {
			save("mcp.json", broken, "a ok, b ok")
			if s := w.snapshot(); len(s.Problems) != 1 || s.Overall() != health.Warn {
				t.Errorf("with %q the icon is %s, with %+v", broken, s.Overall(), s.Problems)
			}
		}
		w.write("mcp.json", configOf(a, b+"/v2"))
		if w.pass(3 * time.Second); len(w.snapshot().Problems) != 0 {
			t.Errorf("problems: %+v", w.snapshot().Problems)
		}
		save("config.yaml", "servers: {b: {ignore: true}}", "a ok, b ignored")
		save("mcp.json", configOf(a), "a ok")
		w.checked("a", 1)
		w.checked("b", 0)
		if len(w.alerts) != 1 || !strings.Contains(w.alerts[0], "mcp.json") {
			t.Errorf("notified %q, want only the broken file", w.alerts)
		}
	})
}

func TestChangedLaunchIsOldUntilCheckedAndItsEarlierCheckIsDropped(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.set("a", fake{outcome: crashing.outcome, takes: 5 * time.Second, cleanUp: 100 * time.Millisecond})
		w.Refresh()
		w.pass(time.Second)
		w.set("a", fake{takes: 10 * time.Second})
		w.edit(func() { w.entries[0].Args = []string{"--new"} })
		w.shows("a ok old")
		w.pass(10 * time.Second)
		w.shows("a ok")
		if w.checked("a", 3); w.snapshot().Refreshing {
			t.Error("the round has not ended")
		}
	})
}

func TestShorterIntervalAppliesWithoutACheck(t *testing.T) {
	simulate(t, []spec.Entry{command("a")}, func(w *world) {
		w.start()
		w.edit(func() { w.settings.Interval = 20 * time.Second })
		w.checked("a", 1)
		w.pass(time.Minute)
		w.checked("a", 3)
	})
}

func TestRemovedServerEndsItsCheckAndItsHistory(t *testing.T) {
	simulate(t, []spec.Entry{command("gone"), command("a")}, func(w *world) {
		w.set("gone", fake{takes: time.Hour})
		w.start()
		w.takeRecords()
		w.edit(func() { w.entries = w.entries[1:] })
		w.shows("a ok")
		if records := w.takeRecords(); !slices.Equal(records, []string{"cursor:gone="}) || w.snapshot().Refreshing {
			t.Errorf("recorded %q; refreshing: %v", records, w.snapshot().Refreshing)
		}
	})
}

func TestEntriesMergeAndPartWithoutRepeatingNews(t *testing.T) {
	mine, other := command("a"), command("a")
	other.Client = "dsh"
	changed := mine
	changed.Args = []string{"--new"}
	simulate(t, []spec.Entry{mine}, func(w *world) {
		become := func(want string, entries ...spec.Entry) {
			t.Helper()
			w.takeRecords()
			w.edit(func() { w.entries = entries })
			w.pass(5 * time.Second)
			w.shows(want)
		}
		w.set("a", crashing)
		w.start()
		w.pass(5 * time.Second)
		w.notified("“a” is down")
		become("a dead", other, mine)
		become("a dead, a dead", other, changed)
		become("a dead", other, mine)
		w.notified()

		w.set("a", working)
		become("a ok", mine)
		w.notified("“a” works again")
		if records := w.takeRecords(); !slices.Equal(records, []string{"dsh:a=", "cursor:a=ok"}) {
			t.Errorf("recorded %q", records)
		}
	})
}
