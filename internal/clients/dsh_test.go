package clients

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/sys/network"
)

const (
	webManifest = ".dsh/profiles/web/package.json"
	webPatch    = ".dsh/profiles/web/cordis.patch.yml"
	homePatch   = ".dsh/cordis.patch.yml"
	mcpPlugin   = "name: '@deepseek-ai/dsh-mcp-client'"
)

// dshRow is a stdio row on one line, with more keys for its config and for itself.
func dshRow(name, config string, own ...string) string {
	keys := ""
	for _, key := range own {
		keys += key + ", "
	}
	return fmt.Sprintf("  - {id: row-%s, %s%s, config: {serverName: %[1]s, transport: stdio, %[4]s}}\n", name, keys, mcpPlugin, config)
}

func patched(name, patch string, want ...string) scenario {
	return scenario{name: name, files: files{webManifest: "{}", webPatch: patch}, want: want}
}

func (s scenario) with(name, content string) scenario {
	s.files[name] = content
	return s
}

func TestDSHMistakes(t *testing.T) {
	const insert = "- insert:\n"
	a := dshRow("a", "command: x")
	runScenarios(t, []scenario{
		patched("no insert", a, "cordis.patch.yml:1 dsh-no-insert row-a"),
		patched("an id beside insert", "- id: g\n  insert:\n"+a, "cordis.patch.yml:1 dsh-no-group g"),
		patched("insert without a list", "- insert: {id: a}", "cordis.patch.yml:1 want-list insert"),
		patched("serverName for an id", insert+a+"- {id: a, disabled: true}", "dsh:web:a x", "cordis.patch.yml:3 dsh-patch-missed a"),
		patched("a wrong name", insert+a+"- {id: row-a, name: b, disabled: true}", "dsh:web:a x", "cordis.patch.yml:3 dsh-name-mismatch row-a"),
		patched("a patch for a stock row", "- {id: agent-loop, config: {x: 1}}"),
		patched("disabled: no", insert+dshRow("a", "command: x", "disabled: no"),
			"dsh:web:a x [off dsh-disabled-text a]", "cordis.patch.yml:2 dsh-disabled-text a"),
		patched("falsy switches", insert+dshRow("a", "command: x", "disabled: 0")+dshRow("b", "command: x", "disabled: False")+
			dshRow("c", "command: x", "disabled: ''"),
			"dsh:web:a x", "dsh:web:b x", "dsh:web:c x"),
		patched("an unset variable", insert+dshRow("a", "command: x, env: {A: !!js process.env.UNSET }")+
			dshRow("b", "command: x, cwd: !!js process.env.UNSET ")+dshRow("c", `command: x, args: !!js "[process.env.UNSET]"`),
			"dsh:web:a x [refused dsh-unset-variable UNSET]", "dsh:web:b x", "dsh:web:c x [refused dsh-unset-variable UNSET]"),
		patched("values that are no strings", insert+dshRow("a", "command: x, args: [8080]")+dshRow("b", "command: x, env: {A: true}")+
			dshRow("c", "command: x, args: [1_000, 2026-01-02]")+dshRow("d", "args: []")+dshRow("e.f", "command: x"),
			"dsh:web:a x 8080 [refused want-text args[0]]", "dsh:web:b x [refused want-text env.A]", "dsh:web:c x 1_000 2026-01-02",
			"dsh:web:d [refused no-command]", "dsh:web:e.f x [refused bad-server-name]"),
		patched("a wrong transport", insert+"  - {"+mcpPlugin+", config: {serverName: a, transport: http, url: 'http://h'}}",
			"dsh:web:a http://h [refused bad-transport transport]"),
		patched("one serverName twice", insert+a+"  - {"+mcpPlugin+", config: {serverName: a, transport: stdio, command: y}}",
			"dsh:web:a x", "dsh:web#2:a y [refused dsh-duplicate-name a]"),
		patched("one id twice", insert+a+dshRow("a", "command: y"), "dsh:web:a y", "cordis.patch.yml:3 dsh-duplicate-id row-a"),
		patched("only comments", "# nothing\n", "!cordis.patch.yml:0 config-empty"),
		patched("rows after []", "# note\n[]\n"+insert+a, "!cordis.patch.yml:3 yaml-rows-after-empty"),
		patched("a scalar item", "- {}\n- x", "!cordis.patch.yml:2 dsh-not-rows"),
		patched("a start-up name", insert+a, "dsh:web:a x", "!.env:2 dsh-env-name NODE_OPTIONS").
			with(".dsh/.env", "HTTPS_PROXY=p\nNODE_OPTIONS=x"),
		patched("a missing bundle", "[]", "package.json:1 dsh-no-bundle gone").
			with(webManifest, `{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "gone"]}}}`),
	})
}

func TestDSHComposition(t *testing.T) {
	a := dshRow("a", "command: x")
	include := func(config string) string {
		return "- insert: [{id: i, name: 'cordis:include', config: {" + config + "}}]\n"
	}
	runScenarios(t, []scenario{
		patched("a bundle above the profile, with several patches", "[]", "dsh:web:a x [off disabled]").
			with(webManifest, `{"dsh": {"profile": {"bundles": ["b"]}}}`).
			with(".dsh/profiles/node_modules/package.json", "{}").
			with(".dsh/profiles/node_modules/b/package.json", `{"dsh": {"bundle": {"patch": ["1.yml", "2.yml"]}}}`).
			with(".dsh/profiles/node_modules/b/1.yml", "- insert:\n"+a).
			with(".dsh/profiles/node_modules/b/2.yml", "- {id: row-a, disabled: true}"),
		patched("a home patch may serve one profile", "- insert:\n"+a, "dsh:web:a y").
			with(".dsh/profiles/other/package.json", "{}").
			with(homePatch, "- {id: row-a, config: {serverName: a, transport: stdio, command: y}}"),
		patched("overriding a group hides its children from patches",
			"- insert: [{id: g, name: 'cordis:group', group: true, config: []}]\n- id: g\n  config:\n"+a+"- {id: row-a, disabled: true}",
			"dsh:web:a x"),
		patched("only an include's own patches reach its rows",
			include("path: sub/my rows.yml, patches: [{id: row-b, disabled: true}]")+"- {id: row-a, disabled: true}",
			"dsh:web:a ~/.dsh/profiles/web/sub/x", "dsh:web:b y [off disabled]").
			with(".dsh/profiles/web/sub/my rows.yml",
				dshRow("a", `command: !!js "process.getBuiltinModule('url').fileURLToPath(baseUrl) + 'x'"`)+dshRow("b", "command: y")),
		patched("a disabled include is not read", include("path: gone.yml")+"- {id: i, disabled: true}"),
		patched("a missing include", include("path: gone.yml"), "!gone.yml:0 config-missing"),
		patched("an include of another kind", include("path: rows.txt"), "cordis.patch.yml:1 dsh-bad-include i"),
		patched("an include cycle", include("path: loop.json"), "loop.json:1 dsh-include-cycle again").
			with(".dsh/profiles/web/loop.json", `[{"id": "again", "name": "cordis:include", "config": {"path": "loop.json"}}]`),
		patched("presets have their own names",
			"- insert:\n"+a+"  - name: '@deepseek-ai/dsh-agent-preset'\n    config:\n      id: p\n      plugins:\n    "+a,
			"dsh:web:a x", "dsh:web/p:a x", "dsh:preset/old:a x").with(".dsh/.agent-presets/old/agent.cordis.yml", a),
		patched("<< merges nothing", "- insert:\n"+dshRow("a", "<<: {command: x}"), "dsh:web:a [refused no-command]"),
		patched("each expression costs only its own server", "- insert:\n"+
			dshRow("a", `command: !!js "for (;;) {}"`)+dshRow("b", `command: !!js "vault.get('k')"`)+dshRow("c", `command: !!js "require('x')"`)+
			dshRow("d", `command: !!js "'fine'"`)+dshRow("e", `command: !!js "for (;;) {}"`, "disabled: true")+
			dshRow("f", "command: x", "disabled: !!js ctx.flag "),
			"dsh:web:a [unknowable js-runaway]", "dsh:web:b [unknowable js-unknown vault]", "dsh:web:c [refused js-error ReferenceError]",
			"dsh:web:d fine", "dsh:web:e [off disabled]", "dsh:web:f x [unknowable js-unknown ctx.flag]"),
	})
}

func TestDSHLaunch(t *testing.T) {
	m := newMachine(t)
	m.setenv("PATH=/bin", "DSH_HOME=~/elsewhere", "monkey=1", "EMPTY=")
	m.write("elsewhere/.env", "export FROM_FILE='a$b' # note\nEMPTY=full\nMY_TOKEN=t0p\n")
	m.write("elsewhere/profiles/web/package.json", "{}")
	m.write("elsewhere/profiles/web/cordis.patch.yml", "- insert:\n"+
		dshRow("a", `command: x, env: {KEY: !!js process.env.MY_TOKEN , B: !!js "'Bearer ' + process.env.UNSET"}`))
	got := m.only()
	equal(t, got.Inherited, []string{"PATH=/bin", "EMPTY=", "FROM_FILE=a$b"})
	equal(t, got.Env, map[string]string{"KEY": "t0p", "B": "Bearer undefined"})
	equal(t, got.Secrets, []string{"t0p"})
	equal(t, got.Mistake, health.CauseUnsetVar.With("UNSET"))
	equal(t, got.Traits, spec.Traits{NoSignIn: true, NoSSEFallback: true, RejectsDuplicates: true, TakesFlaws: spec.DanglingRef})

	m.write("elsewhere/profiles/web/cordis.patch.yml", "")
	m.expect("dsh:web:a x", "!cordis.patch.yml:0 config-empty")
}

func TestTheDesktopAppStartsServersInItsProfileAndAsNode(t *testing.T) {
	for profile, desktop := range map[string]bool{"desktop": true, "web": false} {
		m := newMachine(t)
		folder := filepath.Dir(m.write(".dsh/profiles/"+profile+"/package.json", "{}"))
		m.write(homePatch, "- insert:\n"+dshRow("a", `command: ./srv.py, args: [!!js "process.cwd()"]`))
		e := m.only()
		equal(t, e.DefaultCwd == folder, desktop)
		equal(t, e.Args[0] == folder && e.Mistake.IsZero(), desktop)
		equal(t, slices.Contains(e.Inherited, "ELECTRON_RUN_AS_NODE=1"), desktop)
		equal(t, e.Graphical, false) // it reads the login shell's PATH
	}
}

func TestDSHMayOrMayNotFollowAProxy(t *testing.T) {
	both := network.Proxy{HTTP: "http://p", HTTPS: "http://p"}
	for _, c := range []struct {
		environ, dotenv string
		want            network.Route
	}{
		{"", "", network.Route{}},
		{"HTTPS_PROXY=http://p", "", network.Route{Proxy: network.Proxy{HTTPS: "http://p"}, MaybeDirect: true}},
		{"all_proxy=http://p", "", network.Route{Proxy: both, MaybeDirect: true}},
		{"", "HTTP_PROXY=http://p", network.Route{Proxy: both, MaybeDirect: true}},
		{"HTTPS_PROXY=http://p NODE_USE_ENV_PROXY=1", "", network.Route{Proxy: network.Proxy{HTTPS: "http://p"}}},
	} {
		m := newMachine(t)
		m.setenv(strings.Fields(c.environ)...)
		m.write(".dsh/.env", c.dotenv)
		m.write(webManifest, "{}")
		m.write(webPatch, "- insert:\n  - {"+mcpPlugin+", config: {serverName: a, transport: streamable-http, url: 'https://h'}}")
		equal(t, *m.only().Route, c.want)
	}
}
