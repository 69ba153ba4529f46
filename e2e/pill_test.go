//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

// A pillUser has the real DeepSeek Harness with the plugin, open in Chromium.
type pillUser struct {
	*clienttest.Rig
	t       *testing.T
	address string
	actions *json.Encoder
	results *json.Decoder
}

// installPlugin runs the commands that mcptray prints, and gives their number.
func installPlugin(t *testing.T, rig *clienttest.Rig) int {
	pnpm, err := exec.LookPath("pnpm")
	if err != nil {
		t.Fatal(err)
	}
	ending := rig.User.Run("dsh-plugin", filepath.Join(rig.User.Home, "Мои плагины", "it's here"))
	commands := regexp.MustCompile(`(?m)^ +dsh plugin .*$`).FindAllString(ending.Stdout, -1)
	for _, command := range commands {
		if output, err := rig.User.Command("sh", "-c", `PATH=$PATH:$0; `+command, filepath.Dir(pnpm)).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	return len(commands)
}

func openPill(t *testing.T, rig *clienttest.Rig) *pillUser {
	address := regexp.MustCompile(`http://[\d.:]+`).FindString(rig.Open(clienttest.DSH).Screen())
	script, _ := filepath.Abs("browser/pill.js")
	browser := rig.User.Command("node", script)
	browser.Env, browser.Stderr = append(browser.Env, "BROWSER=/usr/bin/chromium"), os.Stderr
	input, _ := browser.StdinPipe()
	output, _ := browser.StdoutPipe()
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = browser.Wait()
	})
	u := &pillUser{Rig: rig, t: t, address: address, actions: json.NewEncoder(input), results: json.NewDecoder(output)}
	u.do("begin", address)
	u.do("say", "hello") // a chat has a header once it has a message
	return u
}

func (u *pillUser) do(action ...any) (result string) {
	u.t.Helper()
	_ = u.actions.Encode(action) // the result tells
	if err := u.results.Decode(&result); err != nil {
		u.t.Fatalf("%v: %v", action, err)
	}
	return result
}

func (u *pillUser) sees(pattern string) {
	u.t.Helper()
	began := time.Now()
	for seen := ""; !regexp.MustCompile(pattern).MatchString(seen); seen = u.do("look") {
		if time.Sleep(200 * time.Millisecond); time.Since(began) > time.Minute {
			u.picture("failed")
			u.t.Fatalf("want %s\nsaw %s", pattern, seen)
		}
	}
	u.t.Logf("after %v: %s", time.Since(began).Round(100*time.Millisecond), pattern)
}

func (u *pillUser) picture(name string) {
	if folder := os.Getenv(desktoptest.ShotsVariable); folder != "" {
		u.do("picture", filepath.Join(folder, "pill-"+name+".png"))
	}
}

func (u *pillUser) openPopover() {
	u.do("focus")
	u.do("press", "Enter")
}

func (u *pillUser) call(server, tool string, want clienttest.Outcome) {
	u.t.Helper()
	if got := u.StartCall(func(text string) { u.do("say", text) }, server, tool)(); got != want {
		u.t.Fatalf("%s of %s: %s, want %s", tool, server, got, want)
	}
}

// ask requests the route, with headers as names and values.
func (u *pillUser) ask(query string, headers ...string) (status int, body string) {
	u.t.Helper()
	request, _ := http.NewRequest(http.MethodGet, u.address+"/plugin/mcp-status"+query, nil)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		u.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

// awaitVerdicts asks the monitor itself, as a status bar would.
func (u *pillUser) awaitVerdicts(want map[string]string) {
	u.t.Helper()
	began, got := time.Now(), map[string]string{}
	for fmt.Sprint(got) != fmt.Sprint(want) {
		if time.Sleep(500 * time.Millisecond); time.Since(began) > time.Minute {
			u.t.Fatalf("got %v, want %v", got, want)
		}
		var status struct{ Servers []apptest.Row }
		_ = json.Unmarshal([]byte(u.User.Run("status", "--format", "json").Stdout), &status)
		for _, row := range status.Servers {
			if _, wanted := want[row.Name]; wanted {
				got[row.Name] = strings.TrimSpace(row.State + " " + row.Cause)
			}
		}
	}
	u.t.Logf("after %v: %v", time.Since(began).Round(100*time.Millisecond), want)
}

// writeRows saves DSH's servers, each as the inside of its config. DSH reconnects to those whose row has changed.
func writeRows(user *apptest.User, configs ...string) {
	patch := "- insert:\n"
	for i, config := range configs {
		patch += fmt.Sprintf("  - {id: mcp-%d, name: '@deepseek-ai/dsh-mcp-client', config: {%s}}\n", i, config)
	}
	user.Write(".dsh/cordis.patch.yml", patch)
}

func urlRow(name string, server *mcptest.Server) string {
	return fmt.Sprintf("serverName: %s, transport: streamable-http, url: %q", name, server.URL)
}

func TestThePillInDeepSeekHarness(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	rig := clienttest.New(t, newUser(t))
	rig.User.Program = filepath.Join(rig.User.Home, "mcptray") // not on the PATH
	if err := errors.Join(os.Symlink(binary, rig.User.Program), os.Symlink(mcptest.Command(), rig.Project+"/files-mcp")); err != nil {
		t.Fatal(err)
	}
	edt, wiki, shop := mcptest.NewStreamingServer(t, nil), mcptest.NewStreamingServer(t, nil), mcptest.NewServer(t, nil)
	rows := []string{
		urlRow("edt", edt),
		urlRow("wiki", wiki) + ", reconnect: {maxAttempts: 2}",
		fmt.Sprintf("serverName: files, transport: stdio, command: ./files-mcp, cwd: %q, env: {%s: healthy}",
			rig.Project, mcptest.BehaviourVariable),
	}
	writeRows(rig.User, rows...)
	rig.User.WriteServers(".cursor/mcp.json", apptest.Servers{"cursors-own": {Command: "not-installed"}})
	rig.User.WriteServers("1c/Shop/.mcp.json", apptest.Servers{"1c-edt": {URL: shop.URL}})
	rig.User.WriteServers("1c/Payroll/.mcp.json", apptest.Servers{"1c-edt": {URL: "http://" + mcptest.FreeAddress(t) + "/mcp"}})
	if count := installPlugin(t, rig); count != 1 {
		t.Fatalf("got %d commands", count)
	}
	wiki.Stop()
	u := openPill(t, rig)

	t.Log("with no monitor it is grey")
	u.sees(`^dot=stopped .* closed$`)
	u.openPopover()
	u.sees(`mcptray is not running .* ` + regexp.QuoteMeta(u.User.Program))
	u.picture("grey")
	if status, body := u.ask("?refresh=1"); status != http.StatusOK || !strings.HasPrefix(body, `{"ok":false,`) || edt.Checks() != 1 {
		t.Errorf("got %d %s, and %d handshakes", status, body, edt.Checks())
	}

	t.Log("a server that is down, and then one that DSH has given up")
	monitor := u.User.Start("watch", "--interval", "1h", "--no-scan", "--edt-roots", filepath.Join(u.User.Home, "1c"))
	u.sees(`^dot=dead .* light fits 2 of 3 answering Checked at .* wiki dead .*→ .* edt ok · .* · 3 tools ` + edt.URL +
		` files ok .* 1C:EDT — 1 of 2 projects Payroll .* Shop ok`)
	u.picture("dead")
	wiki.Start()
	u.do("press", "Tab")
	u.sees(`focus=Refresh`)
	u.do("press", "Enter")
	u.awaitVerdicts(map[string]string{"wiki": "warn client-missing", "edt": "ok", "files": "ok"})
	u.sees(`^dot=warn focus=Refresh .* Checked at .* wiki warn`)
	u.do("press", "Escape")
	u.sees(`focus=MCP closed$`)
	rows[1] = urlRow("wiki", wiki)
	writeRows(u.User, rows...)
	u.sees(`^dot=ok .* closed$`) // Cursor's dead server is not DSH's

	u.testRoute(edt)

	t.Log("a tool's own error is no alarm, and a dead session is one at the first call")
	u.call("edt", mcptest.GoodTool, clienttest.Answered)
	u.call("files", mcptest.FailingTool, clienttest.Answered)
	edt.Stop()
	edt.Start()
	u.call("edt", mcptest.GoodTool, clienttest.Failed)
	u.awaitVerdicts(map[string]string{"edt": "warn client-lost", "files": "ok"})
	u.sees(`^dot=warn .* closed$`)
	u.openPopover()
	u.sees(`edt warn .*→ .*restart DeepSeek Harness`)
	u.picture("light")
	u.do("theme", "dark")
	u.sees(` dark fits `)
	u.picture("dark")
	u.User.WriteSettings("language: ru\n")
	u.sees(`Проверено в .* Обновить edt .*→ .*перезапустите DeepSeek Harness.* 3 инструмента`)
	u.picture("russian")
	u.do("resize", 420)
	u.sees(` fits `)
	u.picture("narrow")
	u.do("resize", 1100)
	u.do("press", "Escape")
	rows[0] += ", toolCallTimeoutMs: 50000"
	writeRows(u.User, rows...)
	u.awaitVerdicts(map[string]string{"edt": "ok"})
	u.call("edt", mcptest.GoodTool, clienttest.Answered)

	t.Log("three refused calls in a row")
	wiki.SetHook(mcptest.On("tools/call", func(e mcptest.Exchange) {
		e.Send(http.StatusForbidden, "text/plain", "not for "+e.Params.Arguments.Marker)
	}))
	for range 3 {
		u.call("wiki", mcptest.GoodTool, clienttest.Failed)
	}
	u.awaitVerdicts(map[string]string{"wiki": "warn calls-failing"})
	u.testNoMarkerIsKept(monitor.Output())
	monitor.Stop()
	u.sees(`^dot=stopped`)

	t.Log("with no mcptray it is grey too")
	if err := os.Remove(u.User.Program); err != nil {
		t.Fatal(err)
	}
	u.openPopover()
	u.sees(`^dot=skipped .* mcptray was not found .* mcptray dsh-plugin '.*Мои плагины`)
}

func (u *pillUser) testRoute(server *mcptest.Server) {
	checks := server.Checks()
	for _, header := range [][]string{{"Host", "site.test"}, {"Origin", "http://site.test"}, {"Sec-Fetch-Site", "cross-site"}} {
		if status, body := u.ask("?refresh=1", header...); status != http.StatusForbidden {
			u.t.Errorf("with %v: got %d %s", header, status, body)
		}
	}
	var envelope struct {
		OK, Refreshing bool
		FetchedAt      int64
		Data           apptest.Report
	}
	_, body := u.ask("")
	err := json.Unmarshal([]byte(body), &envelope)
	if err != nil || !envelope.OK || envelope.FetchedAt == 0 || len(envelope.Data.Servers) != 3 || len(envelope.Data.EDT) != 2 {
		u.t.Errorf("got %s: %v", body, err)
	}
	if server.Checks() != checks {
		u.t.Error("a check has run unasked")
	}
	if _, body := u.ask("?refresh=1"); !strings.Contains(body, `"refreshing":true`) {
		u.t.Errorf("got %s", body)
	}
	u.Eventually("a check", func() bool { return server.Checks() > checks })
}

// testNoMarkerIsKept reads the whole home, but for DSH's own conversations.
func (u *pillUser) testNoMarkerIsKept(printed string) {
	kept, records := map[string][]byte{"the monitor's output": []byte(printed)}, 0
	err := filepath.WalkDir(u.User.Home, func(path string, file fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(path, u.User.Home); {
		case err != nil, name == "/.dsh/sessions", name == "/.dsh/storages":
			return fs.SkipDir
		case file.Type().IsRegular():
			kept[name], _ = os.ReadFile(path)
			if _, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "/.dsh/mcptray/"), ".log")); err == nil {
				records++
				u.t.Logf("the record:\n%s", kept[name])
			}
		}
		return nil
	})
	if err != nil || records != 1 {
		u.t.Errorf("got %d records: %v", records, err)
	}
	for name, content := range kept {
		if bytes.Contains(content, []byte(clienttest.Marker)) {
			u.t.Errorf("a call's text is in %s", name)
		}
	}
}

func TestThePluginLetsAHeadlessProfileRun(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	rig := clienttest.New(t, newUser(t))
	writeRows(rig.User, urlRow("wiki", mcptest.NewServer(t, nil)))
	rig.Run(clienttest.DSH, "--profile", "headless", "--dump-config") // makes the profile
	installPlugin(t, rig)
	tools, ending := rig.Headless(clienttest.DSH)
	if !slices.Contains(tools, "mcp__wiki__"+mcptest.GoodTool) || !strings.Contains(ending.Stdout, clienttest.Reply) || ending.Code != 0 {
		t.Errorf("got the tools %v and %+v", tools, ending)
	}
	if left, err := os.ReadDir(filepath.Join(rig.User.Home, ".dsh", "mcptray")); err != nil || len(left) > 0 {
		t.Errorf("the record's folder has %v: %v", left, err)
	}
}
