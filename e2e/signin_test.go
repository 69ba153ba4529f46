//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

// An oauthUser has two servers in Cursor: "tracker", the TypeScript SDK's OAuth example
// with its seven tools, and "plain", which asks for no sign-in.
type oauthUser struct {
	*apptest.User
	t   *testing.T
	url string
}

func newOAuthUser(t *testing.T) oauthUser {
	example := npmFile(t, "@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js")
	port, issuerPort := freePort(t), freePort(t)
	server := serveOnLoopback(t, []string{"MCP_PORT=" + port, "MCP_AUTH_PORT=" + issuerPort}, example, "--oauth", "--oauth-strict")
	server.Await("Authorization Server listening")
	server.Await("HTTP Server listening")

	u := oauthUser{User: newUser(t), t: t, url: "http://localhost:" + port + "/mcp"}
	u.WriteServers(".cursor/mcp.json", apptest.Servers{"tracker": {URL: u.url}, "plain": {URL: mcptest.NewServer(t, nil).URL}})
	return u
}

// startKeyring gives the user an unlocked GNOME Keyring on a private bus.
func (u oauthUser) startKeyring() *desktoptest.Desktop {
	return u.startKeyringOn(desktoptest.NewBus(u.t))
}

func (u oauthUser) startKeyringOn(bus *desktoptest.Desktop) *desktoptest.Desktop {
	bus.Join(u.User)
	daemon := u.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Env, daemon.Stdin = append(daemon.Env, "XDG_RUNTIME_DIR="+u.t.TempDir()), strings.NewReader("password")
	apptest.Start(u.t, daemon)
	mcptest.Eventually(u.t, "the keyring is unlocked", func() bool {
		// As a first call, the question about the lock could abort the keyring.
		if _, err := bus.Bus.Object(secretService, secretsRoot).GetProperty("org.freedesktop.Secret.Service.Collections"); err != nil {
			return false
		}
		locked, err := bus.Bus.Object(secretService, loginCollection).GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return bus
}

const (
	secretService                   = "org.freedesktop.secrets"
	secretsRoot     dbus.ObjectPath = "/org/freedesktop/secrets"
	loginCollection dbus.ObjectPath = "/org/freedesktop/secrets/collection/login"
)

// login signs in as a user with a browser would, and gives what the command printed.
func (u oauthUser) login() string {
	u.t.Helper()
	login := u.Start("login", "tracker", "--no-browser")
	response, err := http.Get(login.Await(`(?m)^(http://localhost:\S+)\n`))
	if err != nil {
		u.t.Fatal(err)
	}
	_ = response.Body.Close()
	if code := login.ExitCode(); code != 0 || response.StatusCode != http.StatusOK {
		u.t.Fatalf("login exited with %d, and the browser ended on %s", code, response.Status)
	}
	return login.Output()
}

func (u oauthUser) expectTracker(verdict, detail string, args ...string) apptest.Report {
	u.t.Helper()
	report := u.Check(args...)
	want := map[string]string{"tracker": verdict, "plain": "ok 3"}
	if !maps.Equal(report.Verdicts(), want) || !strings.Contains(report.Stdout, detail) {
		u.t.Fatalf("want %v and %q in %s", want, detail, report.Stdout)
	}
	return report
}

// storedToken reads mcptray's access token with a tool that is not ours; "" if there is none.
func (u oauthUser) storedToken() string {
	u.t.Helper()
	lookup := u.Command("secret-tool", "lookup", "service", "mcptray")
	item, err := lookup.Output()
	if lookup.ProcessState == nil {
		u.t.Fatal(err)
	}
	var stored struct{ Grant struct{ Access string } }
	if err := json.Unmarshal(item, &stored); len(item) > 0 && (err != nil || stored.Grant.Access == "") {
		u.t.Fatalf("unexpected item %q", item)
	}
	return stored.Grant.Access
}

// files maps the files in the home folder, apart from the keyring's own, to their content.
func (u oauthUser) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(u.Home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Dir(path) == filepath.Join(u.Home, ".local/share/keyrings") {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return files
}

func TestSignInAndOut(t *testing.T) {
	u := newOAuthUser(t)
	u.startKeyring()
	u.expectTracker("skipped sign-in", "needs sign-in")
	watch := u.Start("watch", "--interval", "1h")
	watch.Await(`tracker.*needs sign-in`)

	printed := u.login()
	if !strings.Contains(printed, "Signed in to tracker: 7 tools") {
		t.Errorf("login printed %q", printed)
	}
	report := u.expectTracker("ok 7", "")
	watch.Await(`tracker +skipped → ok +7 tools`)
	token := u.storedToken()
	if token == "" {
		t.Fatal("the keyring has no token")
	}

	for _, want := range []string{"Signed out of tracker\n", "There was no sign-in for tracker\n"} {
		if got := u.Run("logout", "tracker"); got != (apptest.Ending{Stdout: want}) {
			t.Errorf("logout gave %+v, want %q", got, want)
		}
	}
	u.expectTracker("skipped sign-in", "needs sign-in")
	watch.Await(`tracker +ok → skipped +reachable, needs sign-in`)
	if u.storedToken() != "" {
		t.Error("the keyring still has a token")
	}
	watch.Stop()
	if strings.Contains(printed+report.Stdout+report.Stderr+watch.Output(), token) {
		t.Error("the token was printed")
	}
}

func TestSignInTokenIsInNoFile(t *testing.T) {
	u := newOAuthUser(t)
	u.startKeyring()
	u.login()
	watch := u.Start("watch")
	watch.Await(`tracker +ok +7`)
	watch.Stop()
	u.expectTracker("ok 7", "", "--out", filepath.Join(u.Home, "report.json"))
	token := u.storedToken()
	for path, content := range u.files() {
		if strings.Contains(path+content, token) {
			t.Errorf("%s holds the token %q", path, token)
		}
	}
}

func TestSignInDoesNotTurnDSHGreen(t *testing.T) {
	u := newOAuthUser(t)
	u.startKeyring()
	u.Write(".dsh/profiles/web/package.json", "{}")
	u.Write(".dsh/profiles/web/cordis.patch.yml", `- insert:
    - id: tracker
      name: '@deepseek-ai/dsh-mcp-client'
      config: {serverName: tracker, transport: streamable-http, url: '`+u.url+`'}
`)
	u.login()
	u.expectTracker("dead unauthorized", "for DeepSeek Harness: credentials missing")
	u.expectTracker("ok 7", "", "--client", "cursor")
	if got := u.Check("--client", "dsh").Verdicts()["tracker"]; got != "dead unauthorized" {
		t.Errorf("for DSH alone it is %q", got)
	}
	if got := u.Run("login", "tracker", "--no-browser", "--client", "dsh"); got.Code != 2 || got.Stdout != "" {
		t.Errorf("a login for DSH alone gave %+v", got)
	}
}

func TestSignInWithNoKeyringStoresNothing(t *testing.T) {
	u := newOAuthUser(t)
	before := u.files()
	refused := func(where string) {
		got := u.Run("login", "tracker", "--no-browser")
		if got.Code != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "there is no keyring") {
			t.Errorf("%s, login gave %+v", where, got)
		}
		if after := u.files(); !maps.Equal(after, before) {
			t.Errorf("%s, the files became %v", where, after)
		}
	}
	refused("with no bus")
	desktoptest.NewBus(t).Join(u.User)
	refused("with no Secret Service")
	u.expectTracker("skipped sign-in", "needs sign-in")
}

// countPrompts stands in for GNOME's password dialog, and fails each time.
func countPrompts(t *testing.T, bus *dbus.Conn) *atomic.Int32 {
	var prompts atomic.Int32
	err := bus.ExportMethodTable(map[string]any{"BeginPrompting": func(dbus.ObjectPath) *dbus.Error {
		prompts.Add(1)
		return dbus.NewError("org.freedesktop.DBus.Error.Failed", nil)
	}}, "/org/gnome/keyring/Prompter", "org.gnome.keyring.internal.Prompter")
	if err == nil {
		_, err = bus.RequestName("org.gnome.keyring.SystemPrompter", dbus.NameFlagDoNotQueue)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &prompts
}

func TestSignInWithALockedKeyringPromptsOnlyOnRequest(t *testing.T) {
	u := newOAuthUser(t)
	bus := u.startKeyring().Bus
	u.login()
	prompts := countPrompts(t, bus)
	secrets := bus.Object(secretService, secretsRoot)
	if err := secrets.Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{loginCollection}).Err; err != nil {
		t.Fatal(err)
	}

	u.expectTracker("skipped sign-in", "is locked")
	watch := u.Start("watch")
	watch.Await(`tracker.*is locked`)
	watch.Await(`plain +ok +3`)
	watch.Stop()
	if got := prompts.Load(); got != 0 {
		t.Fatalf("%d prompts in the background", got)
	}

	for _, command := range [][]string{{"login", "tracker", "--no-browser"}, {"logout", "tracker"}} {
		got := u.Run(command...)
		if asked := prompts.Swap(0); asked != 1 || got.Code != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "is locked") {
			t.Errorf("%s made %d prompts, and gave %+v", command[0], asked, got)
		}
	}
}

func TestSignInFromTheMenu(t *testing.T) {
	u := newOAuthUser(t)
	s := &seat{Desktop: u.startKeyringOn(desktoptest.New(t)), t: t, user: u.User}
	u.RecordOpening()
	u.Write(instanceLock, "") // it is not the first start
	s.launch()
	s.menu.Await("tracker — reachable, needs sign-in")
	if _, err := os.Stat(filepath.Join(u.Home, apptest.Opened)); err == nil {
		t.Error("a browser was opened unasked")
	}
	s.menu.Click("tracker", "Sign in…")
	response, err := http.Get(strings.TrimSpace(s.awaitFile(apptest.Opened, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	s.menu.Await("● tracker — 7 tools")
	s.wantNotifications("Signed in to tracker")
}
