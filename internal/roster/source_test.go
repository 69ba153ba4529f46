package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcptray/internal/clients/spec"
	"mcptray/internal/diagnose"
	"mcptray/internal/health"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	_ "mcptray/internal/testkit/mcptest" // makes t.TempDir work under Wine
)

// A user has a scratch home. Only Cursor is read, since no variable moves its files.
type user struct {
	Source
	t    *testing.T
	home string
}

func newUser(t *testing.T) *user {
	u := &user{t: t, home: filepath.Join(t.TempDir(), "мой home")}
	t.Setenv("HOME", u.home)
	t.Setenv("USERPROFILE", u.home)
	u.File.Path, u.SystemRoot = u.path("config.yaml"), u.path("root")
	u.Flags = func(set *settings.Settings) { set.Clients = []health.Client{"cursor"} }
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name, content string) string {
	u.t.Helper()
	equal(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o700), nil)
	equal(u.t, os.WriteFile(u.path(name), []byte(content), 0o700), nil)
	return u.path(name)
}

func (u *user) servers(name, members string) string {
	return u.write(name, `{"mcpServers": {`+members+`}}`)
}

func (u *user) load() *Roster { return u.Load(u.t.Context(), store.Choices{}) }

const cursorFile = ".cursor/mcp.json"

func TestLoadJoinsSettingsAndConfigs(t *testing.T) {
	u := newUser(t)
	config := u.servers(cursorFile, `"a": {"command": "run"}`)
	team := u.servers("team.json", `"b": {"url": "http://h/mcp?key=hunter2"}`)
	u.write("config.yaml", "configs: team.json\nprofil: x\nservers: {a: {interval: 1h}}")
	r := u.load()
	equal(t, labels(r), []string{"a", "b"})
	equal(t, r.Servers[0].Interval, time.Hour)
	equal(t, r.Servers[1].Endpoint, "http://h/mcp?key=***")
	equal(t, r.Base.Config, config)
	equal(t, r.Base.Problems, []health.Problem{{
		File: u.File.Path, Line: 2, Unreadable: true, Reason: health.CauseUnknownSetting.With("profil"),
	}})
	for _, path := range []string{config, team, u.File.Path} {
		equal(t, slices.Contains(r.Consulted, path), true)
	}
}

func TestTheServerLimit(t *testing.T) {
	u := newUser(t)
	u.servers(cursorFile, `"mine": {"command": "run"}`)
	u.write("config.yaml", "configs: many.json")
	var members []string
	for i := range 2000 {
		members = append(members, fmt.Sprintf(`"s%d": {"url": "http://h/%d"}`, i, i))
	}
	u.servers("many.json", strings.Join(members[1:], ","))
	equal(t, len(u.load().Servers), 2000)

	many := u.servers("many.json", strings.Join(members, ","))
	r := u.load()
	equal(t, only(t, r).Name, "mine")
	tooMany := health.CauseTooManyServers.With(2000)
	equal(t, r.Base.Problems, []health.Problem{{File: many, Unreadable: true, Reason: tooMany}})
}

const routerEntry = `"router": {"command": "edt-mcp-router", "args": ["--roots", "~/edt", "--ports", "8770-8774"]}`

func edtNames(r *Roster, role Role) (names []string) {
	for _, server := range r.EDT {
		if server.Role == role {
			names = append(names, server.Name)
		}
	}
	return names
}

func TestTheScanSparesServersThatAreNotToBeContacted(t *testing.T) {
	u := newUser(t)
	u.servers("edt/Shop/.mcp.json", `"edt": {"url": "http://127.0.0.1:8770/mcp"}`)
	u.write("edt/Broken/.mcp.json", "{")
	u.servers(cursorFile, routerEntry+`, "ignored": {"url": "http://localhost:8771/mcp"},
		"paused": {"command": "npx", "args": ["mcp-remote", "http://127.0.0.1:8772/mcp"]}, "checked": {"url": "http://127.0.0.1:8773/mcp"}`)
	u.write("config.yaml", "servers: {ignored: {ignore: true}, paused: {automatic: false}}")
	r := u.load()
	equal(t, edtNames(r, EDTPort), []string{"8773", "8774"})
	equal(t, edtNames(r, EDTProject), []string{"Broken", "Shop"})
	equal(t, len(r.Base.Problems), 1)
	equal(t, r.Base.Unreadable(), false)
}

func TestOnlyATrustedRouterChoosesTheRoots(t *testing.T) {
	u := newUser(t)
	u.servers("edt/Shop/.mcp.json", "")
	for switchedOff, projects := range map[bool]int{false: 1, true: 0} {
		for scope, trusted := range map[spec.Scope]int{spec.User: 1, spec.Project: 0} {
			e := command("cursor", "1c-edt", "run", "--roots", u.path("edt"))
			e.Scope, e.Project = scope, u.path("stranger")
			if switchedOff {
				e.Standing = spec.SwitchedOff
			}
			r := build(e)
			u.addEDT(r, store.Choices{})
			equal(t, len(edtNames(r, EDTProject)), projects*trusted)
		}
	}
}

func TestAWatchedEDTProjectsOwnEntryIsKnownAsTheIDE(t *testing.T) {
	u := newUser(t)
	const address = `"edt": {"url": "http://127.0.0.1:8770/mcp"}`
	u.servers("edt/Shop/.mcp.json", address)
	u.servers("edt/Shop/"+cursorFile, address+`, "other": {"url": "http://127.0.0.1:8000/mcp"}`)
	u.write("config.yaml", "projects: edt/Shop\nedt: {roots: edt}")
	r := u.load()
	equal(t, labels(r), []string{"edt", "other"})
	equal(t, []diagnose.IDE{r.Servers[0].IDE, r.Servers[1].IDE}, []diagnose.IDE{diagnose.IDEEntry, diagnose.NoIDE})
}
