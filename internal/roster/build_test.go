package roster

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/testkit/healthtest"
)

func command(client health.Client, name string, words ...string) spec.Entry {
	return spec.Entry{Client: client, Name: name, Launch: spec.Launch{Transport: health.Stdio, Command: words[0], Args: words[1:]}}
}

func remote(client health.Client, name, url string) spec.Entry {
	return spec.Entry{Client: client, Name: name, Launch: spec.Launch{Transport: health.HTTP, URL: url}}
}

func changed(e spec.Entry, change func(*spec.Entry)) spec.Entry {
	change(&e)
	return e
}

func buildWith(set settings.Settings, entries ...spec.Entry) *Roster {
	return Build(spec.Inventory{Entries: entries}, set, store.Choices{})
}

func build(entries ...spec.Entry) *Roster { return buildWith(settings.Settings{}, entries...) }

func only(t *testing.T, r *Roster) *Server {
	t.Helper()
	if len(r.Servers) != 1 {
		t.Fatalf("want one server, got %q", labels(r))
	}
	return r.Servers[0]
}

func labels(r *Roster) (labels []string) {
	for _, server := range r.Servers {
		labels = append(labels, server.Label)
	}
	return labels
}

func folder(name string) string {
	path, _ := filepath.Abs("/" + name)
	return path
}

func TestTheSameLaunchIsOneServer(t *testing.T) {
	r := build(command("dsh", "files", "npx", "fs"), remote("dsh", "web", "http://h"), command("cursor", "disk", "npx", "fs"))
	equal(t, labels(r), []string{"files", "web"})
	server := r.Servers[0]
	equal(t, server.ID, "dsh:files")
	equal(t, server.Endpoint, "npx fs")
	equal(t, server.Clients(), []health.Client{"dsh", "cursor"})
	equal(t, r.Places, []Place{{server, 0}, {r.Servers[1], 0}, {server, 1}})
	for name, want := range map[string]bool{"files": true, "disk": true, "cursor:disk": true, "cursor:files": false, "web": false} {
		equal(t, server.Matches(name), want)
	}
}

func TestHeaderNamesIgnoreCase(t *testing.T) {
	a, b := remote("dsh", "a", "http://h"), remote("zed", "a", "http://h")
	a.Headers, b.Headers = map[string]string{"a": "1", "B": "2"}, map[string]string{"A": "1", "b": "2"}
	equal(t, labels(build(a, b)), []string{"a"})
}

func TestAnyDifferenceKeepsServersApart(t *testing.T) {
	first := changed(command("dsh", "a", "node", "a.js", "b"), func(e *spec.Entry) { e.DefaultCwd = folder("one") })
	for name, change := range map[string]func(*spec.Entry){
		"command":       func(e *spec.Entry) { e.Command = "bun" },
		"arguments":     func(e *spec.Entry) { e.Args = []string{"a.js b"} },
		"env":           func(e *spec.Entry) { e.Env = map[string]string{"A": ""} },
		"cwd":           func(e *spec.Entry) { e.Cwd = "sub" },
		"start folder":  func(e *spec.Entry) { e.DefaultCwd = folder("two") },
		"project":       func(e *spec.Entry) { e.Project = folder("two") },
		"switched off":  func(e *spec.Entry) { e.Standing = spec.SwitchedOff },
		"never started": func(e *spec.Entry) { e.Standing = spec.Refused },
	} {
		if r := build(first, changed(first, change)); len(r.Servers) != 2 {
			t.Errorf("%s: one server", name)
		}
	}
	only(t, build(first, changed(first, func(e *spec.Entry) { e.DefaultCwd = "" })))

	web := remote("dsh", "a", "http://h")
	equal(t, len(build(web, remote("dsh", "a", "http://h/2"),
		changed(web, func(e *spec.Entry) { e.Transport = health.SSE }),
		changed(web, func(e *spec.Entry) { e.Headers = map[string]string{"A": "1"} })).Servers), 4)
}

func TestEachEnvironmentIsALaunch(t *testing.T) {
	inheriting := func(client health.Client, pairs ...string) spec.Entry {
		return changed(command(client, "a", "run"), func(e *spec.Entry) {
			e.Inherited, e.Env, e.Cwd, e.DefaultCwd = pairs, map[string]string{"OWN": "1"}, "sub", folder("work")
		})
	}
	server := only(t, build(inheriting("cursor", "PATH=p", "TOKEN=t"), inheriting("dsh", "PATH=p"), inheriting("codex", "PATH=p")))
	equal(t, server.Launches, []Launch{
		{Environ: []string{"PATH=p", "TOKEN=t", "OWN=1"}, Dir: folder("work/sub"), Entries: []int{0}},
		{Environ: []string{"PATH=p", "OWN=1"}, Dir: folder("work/sub"), Entries: []int{1, 2}},
	})
}

func TestNamesakesNameTheKeysOnWhichTheyDiffer(t *testing.T) {
	with := func(client health.Client, token string, args ...string) spec.Entry {
		return changed(command(client, "db", "run"), func(e *spec.Entry) {
			e.Args, e.Env = args, map[string]string{"TOKEN": token, "MODE": "same", "KEY=" + token: ""}
		})
	}
	r := build(with("zed", "one"), with("dsh", "two", "-v"), command("zed", "alone", "other"))
	equal(t, r.Servers[0].Uses[0].Differs, []string{"args", "env.KEY", "env.TOKEN"})
	equal(t, r.Servers[1].Uses[0].Differs, r.Servers[0].Uses[0].Differs)
	equal(t, r.Servers[2].Uses[0].Differs, nil)
}

func TestOneEntrysSecretIsHiddenForAll(t *testing.T) {
	spelt := command("dsh", "a", "run", "opensesame")
	substituted := changed(spelt, func(e *spec.Entry) { e.Secrets, e.Inherited = e.Args, []string{"WORD=opensesame"} })
	for _, r := range []*Roster{build(spelt, substituted), build(substituted, spelt)} {
		equal(t, only(t, r).Endpoint, "run ***")
		equal(t, only(t, r).Mask.Text("opensesame"), "***")
	}
}

func TestNamesakesAreToldApart(t *testing.T) {
	in := func(profile, url string) spec.Entry {
		return changed(remote("cursor", "db", url), func(e *spec.Entry) { e.Profile = profile })
	}
	equal(t, labels(build(in("", "http://1"), remote("zed", "db", "http://2"))), []string{"db (Cursor)", "db (Zed)"})
	equal(t, labels(build(in("", "http://1"), in("work", "http://2"))), []string{"db (Cursor)", "db (Cursor, work)"})
	equal(t, labels(build(in("a/x", "http://1"), in("b/x", "http://2"))), []string{"db (Cursor 1)", "db (Cursor 2)"})
	equal(t, labels(build(in("", "http://1"), remote("zed", "\x1b[31mdb\n", "http://2"), remote("zed", "", "http://3"))),
		[]string{"db (Cursor)", "db (Zed)", `""`})
}

func TestTrust(t *testing.T) {
	shop := folder("shop")
	in := func(scope spec.Scope, e spec.Entry) spec.Entry {
		e.Scope, e.Project = scope, shop
		return e
	}
	inventory := spec.Inventory{
		Entries: []spec.Entry{
			command("zed", "user", "run"),
			in(spec.Local, remote("zed", "local-http", "http://1")), in(spec.Local, command("zed", "local-stdio", "run", "1")),
			in(spec.Project, remote("zed", "http", "http://2")), in(spec.Project, command("zed", "stdio", "run")),
			changed(in(spec.Project, command("zed", "refused", "run")), func(e *spec.Entry) { e.Standing = spec.Refused }),
			changed(in(spec.Project, command("zed", "pending", "run")), func(e *spec.Entry) { e.Standing = spec.SwitchedOff }),
		},
		Problems: []health.Problem{{Project: shop, Unreadable: true}},
	}
	const unwatched, watched = "[  skipped skipped skipped skipped off]", "[     dead off]"
	for name, c := range map[string]struct {
		pinned  []string
		choices store.Choices
		want    string
	}{
		"by default":     {want: unwatched},
		"its neighbours": {[]string{filepath.Dir(shop), shop + "2", filepath.Join(shop, "sub")}, store.Choices{}, unwatched},
		"by a setting":   {[]string{shop + string(filepath.Separator)}, store.Choices{}, watched},
		"by a tick":      {nil, store.Choices{Projects: []string{shop}}, watched},
		"with them all":  {nil, store.Choices{AllProjects: true}, watched},
	} {
		t.Run(name, func(t *testing.T) {
			r := Build(inventory, settings.Settings{Projects: c.pinned}, c.choices)
			var states []health.State
			for _, server := range r.Servers {
				states = append(states, server.Fixed.State)
				equal(t, server.Target.Transport != "", server.Checkable())
			}
			equal(t, fmt.Sprint(states), c.want)
			equal(t, r.Base.Unreadable(), c.want == watched)
			equal(t, r.Base.Projects, []health.Project{{Dir: shop, Watched: c.want == watched, Pinned: name == "by a setting"}})
		})
	}
}

func TestCommandsThatPromptOrLitterStartPaused(t *testing.T) {
	for line, want := range map[string]string{ // | parts the words
		"op|run|--|server": "may-prompt op", "/usr/bin/sudo|server": "may-prompt sudo", `C:\Tools\SSH.exe|host`: "may-prompt ssh",
		"bash|-c|cd /x && ssh host server": "may-prompt ssh", "env|A=1|op|run": "may-prompt op",
		"docker|run|-i|image": "may-litter docker", "cmd|/c|podman|run|gateway": "may-litter podman", "docker|compose|run|a": "may-litter docker",
		"docker|run|-i|--rm|image": "", "docker|mcp|gateway|run": "", "docker|exec|-i|box|npm|run|mcp": "", "npx|server|ssh": "", "ssh-mcp": "",
	} {
		reason := only(t, build(command("zed", "a", strings.Split(line, "|")...))).Pause(store.Choices{})
		if got := strings.TrimSpace(string(reason.Cause) + " " + healthtest.FirstArg(reason)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestPauseAndMute(t *testing.T) {
	type choices = map[string]store.ServerChoice
	on, off := store.ServerChoice{Automatic: new(true)}, store.ServerChoice{Automatic: new(false)}
	learned := store.Pause{Reason: health.Reason{Cause: health.CauseSingleClient}, Since: time.Now()}
	for name, c := range map[string]struct {
		program string
		setting *bool
		choices choices
		want    health.Cause
	}{
		"a tick lifts a caution":     {"ssh", nil, choices{"zed:b": on}, ""},
		"so does a setting":          {"ssh", new(true), nil, ""},
		"any entry pauses it":        {"run", new(true), choices{"dsh:a": on, "zed:b": off}, health.CausePaused},
		"a setting pauses it":        {"run", new(false), nil, health.CausePaused},
		"a tick beats a setting":     {"run", new(false), choices{"dsh:a": on}, ""},
		"it takes only one client":   {"run", nil, choices{"zed:b": {Pause: learned}}, health.CauseSingleClient},
		"another server's own pause": {"run", nil, choices{"zed:a": off}, ""},
	} {
		set := settings.Settings{Servers: map[string]settings.Server{"b": {Automatic: c.setting}}}
		server := only(t, buildWith(set, command("dsh", "a", c.program), command("zed", "b", c.program)))
		if got := server.Pause(store.Choices{Servers: c.choices}).Cause; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		equal(t, server.Muted(store.Choices{Servers: c.choices}), false)
		equal(t, server.Muted(store.Choices{Servers: choices{"zed:b": {Muted: true}}}), true)
	}
}

func TestIntervalsAndTimeouts(t *testing.T) {
	stdio, web := command("zed", "a", "run"), remote("zed", "a", "http://h")
	waiting := func(limit time.Duration) spec.Entry {
		return changed(stdio, func(e *spec.Entry) { e.Timeout = limit })
	}
	general := settings.Settings{Interval: time.Minute, StdioInterval: time.Hour, Timeout: time.Second, StdioTimeout: 2 * time.Second}
	own := general
	own.Servers = map[string]settings.Server{"a": {Interval: 15 * time.Minute, Timeout: 3 * time.Second}}
	flagged := own
	flagged.StdioTimeoutIsFlag = true
	for name, c := range map[string]struct {
		set  settings.Settings
		e    spec.Entry
		want string
	}{
		"default for a URL":       {settings.Settings{}, web, "5m0s 10s"},
		"default for a command":   {settings.Settings{Interval: time.Minute}, stdio, "1m0s 30s"},
		"default for the router":  {settings.Settings{}, remote("zed", "1c-edt", "http://h"), "5m0s 30s"},
		"set for a URL":           {general, web, "1m0s 1s"},
		"set for a command":       {general, stdio, "1h0m0s 2s"},
		"the client waits longer": {general, waiting(time.Minute), "1h0m0s 1m0s"},
		"and much longer":         {general, waiting(10 * time.Minute), "1h0m0s 10m0s"},
		"the server's own":        {own, waiting(time.Minute), "15m0s 3s"},
		"a flag wins":             {flagged, waiting(time.Minute), "15m0s 2s"},
	} {
		server := only(t, buildWith(c.set, c.e))
		if got := fmt.Sprint(server.Interval, server.Target.Timeout); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	equal(t, only(t, build(command("zed", "a", "npx", "x"))).Downloads, true)
	equal(t, only(t, buildWith(general, command("zed", "a", "npx", "x"))).Downloads, false)
}

func TestIgnoreByNameOrID(t *testing.T) {
	for key, want := range map[string]health.Cause{"a": health.CauseIgnored, "dsh:a": ""} {
		set := settings.Settings{Servers: map[string]settings.Server{key: {Ignore: true}}}
		r := buildWith(set, command("dsh", "a", "run"), command("zed", "a", "run"))
		equal(t, r.Servers[0].Fixed, health.Unchecked(health.Skipped, health.CauseIgnored))
		equal(t, r.Servers[1].Fixed.Reason.Cause, want)
	}
}

func TestTheFingerprintFollowsTheLaunchAlone(t *testing.T) {
	e := changed(command("zed", "a", "run"), func(e *spec.Entry) { e.Env = map[string]string{"A": "1", "B": "2", "C": "3"} })
	differs := func(change func(*spec.Entry)) bool {
		return only(t, build(e)).Fingerprint != only(t, build(changed(e, change))).Fingerprint
	}
	equal(t, differs(func(e *spec.Entry) { e.Line, e.Source = 9, "moved.json" }), false)
	equal(t, differs(func(e *spec.Entry) { e.Env = map[string]string{"A": "2", "B": "2", "C": "3"} }), true)
	equal(t, differs(func(e *spec.Entry) { e.Timeout = time.Minute }), true)
}

func TestPorts(t *testing.T) {
	for url, want := range map[string]string{
		"http://localhost:8000/mcp": "localhost:8000 true true", "http://[::1]/mcp": "[::1]:80 true true",
		"https://127.0.0.1/mcp": "127.0.0.1:443 true false", "https://example.com": "example.com:443 false false", "nonsense": " false false",
	} {
		server := only(t, build(remote("zed", "a", url)))
		address, loopback := server.Port()
		equal(t, fmt.Sprintf("%s %t %t", address, loopback, server.Watchable()), want)
	}
}

func BenchmarkBuildAtTheLimit(b *testing.B) {
	var inherited []string
	for i := range 60 {
		inherited = append(inherited, fmt.Sprintf("SOME_SESSION_VARIABLE_%d=its-value-%d", i, i))
	}
	entries := make([]spec.Entry, 2000)
	for i := range entries {
		entries[i] = command("zed", strconv.Itoa(i), "npx", "-y", "server", "--port", strconv.Itoa(i))
		entries[i].Inherited, entries[i].Env = inherited, map[string]string{"API_TOKEN": "opensesame"}
	}
	for b.Loop() {
		build(entries...)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
