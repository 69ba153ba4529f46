package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/health"
	"mcptray/internal/output"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

const lockName = "mcp.lock.json"

func toolList(tools ...string) string { return "[" + strings.Join(tools, ",") + "]" }

func checkLock(user *apptest.User, more ...string) apptest.Ending {
	return user.Run(append([]string{"check", "--config", "mcp.json", "--lock", lockName}, more...)...)
}

func TestALockNamesEachDifferenceAndIgnoresOrder(t *testing.T) {
	user, db, notes := newUser(t), mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	read, write := mcptest.Tool("read", "Reads."), mcptest.Tool("write", "Writes.")
	db.SetTools(toolList(read, write, `{"name":"find","inputSchema":{"type":"object","required":["a","b"]}}`))
	user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}, "notes": {URL: notes.URL}})
	missing := checkLock(user)
	equal(t, missing.Code, 2)
	contains(t, missing.Stderr, "add --update-lock")
	equal(t, db.Checks(), 0)
	equal(t, checkLock(user, "--update-lock").Code, 0)
	written := filesUnder(t, user.Home)[lockName]
	if info, err := os.Stat(filepath.Join(user.Home, lockName)); err != nil || info.Mode()&0o004 == 0 {
		t.Errorf("another account, as in a container, cannot read it: %v", err)
	}

	db.SetTools(toolList(`{"inputSchema":{"required":["b","a"],"type":"object"},"name":"find"}`, write, read))
	equal(t, checkLock(user).Code, 0)
	equal(t, checkLock(user, "--update-lock").Code, 0)
	equal(t, filesUnder(t, user.Home)[lockName], written)

	db.SetTools(toolList(mcptest.Tool("read", "Reads.\u200b"), write, mcptest.Tool("search", "Finds.")))
	user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}, "extra": {URL: notes.URL}})
	drift := checkLock(user)
	equal(t, drift.Code, 1)
	contains(t, drift.Stdout, "db: find was removed", "db: search was added", "db: read was redefined (description)",
		"notes: the server is missing", "extra: the server is not in the lock file")
	equal(t, len(decode[struct{ Differences []health.Difference }](t, checkLock(user, "--json").Stdout).Differences), 5)
	lacks(t, checkLock(user, "db").Stdout, "notes")
	equal(t, filesUnder(t, user.Home)[lockName], written)

	equal(t, checkLock(user, "--update-lock").Code, 0)
	equal(t, checkLock(user).Code, 0)
	contains(t, filesUnder(t, user.Home)[lockName], `"description": "Reads.\u200b"`)
}

func TestALockHoldsNoSecretOrPathAndFitsAnotherMachine(t *testing.T) {
	here := newUser(t)
	there := apptest.NewUser(t, here.Program)
	there.Env = append(there.Env, mainVariable+"="+there.Home)
	for user, token := range map[*apptest.User]string{here: "s3cret-of-here-12345", there: "s3cret-of-there-6789"} {
		db := mcptest.NewServer(t, nil)
		db.SetTools(toolList(mcptest.Tool("read", "Reads "+user.Home+" with "+token+".")))
		user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL, Headers: map[string]string{"Authorization": "Bearer " + token}}})
	}
	equal(t, checkLock(here, "--update-lock").Code, 0)
	written := filesUnder(t, here.Home)[lockName]
	contains(t, written, `"version": 1`, "Reads <path> with ***")
	lacks(t, written, "127.0.0.1")
	there.Write(lockName, "\ufeff"+strings.ReplaceAll(written, "\n", "\r\n"))
	equal(t, checkLock(there).Code, 0)
}

func TestALockThatCannotBeUsedOrCompletedIsLeftAlone(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	config := user.WriteServers("mcp.json", apptest.Servers{"db": {URL: db.URL}})
	for content, words := range map[string]string{
		"{\n<<<<<<< HEAD\n": "damaged at line 2", `{"version": 2, "servers": []}`: "newer mcptray", `{"name": "a package"}`: "not a lock file",
	} {
		user.Write(lockName, content)
		ending := checkLock(user, "--update-lock")
		equal(t, ending.Code, 2)
		contains(t, ending.Stderr, words)
		equal(t, filesUnder(t, user.Home)[lockName], content)
	}
	equal(t, user.Run("check", "--config", config, "--lock", config, "--update-lock").Code, 2)
	equal(t, user.Run("check", "--config", config, "--update-lock").Code, 2)
	equal(t, db.Checks(), 0)

	user.Write(lockName, "")
	equal(t, checkLock(user, "--update-lock").Code, 0)
	written := filesUnder(t, user.Home)[lockName]
	equal(t, checkLock(user, "--out", lockName).Code, 2)
	db.Stop()
	equal(t, checkLock(user, "--update-lock").Code, 1)
	equal(t, filesUnder(t, user.Home)[lockName], written)
	contains(t, checkLock(user).Stdout, "db: its tools could not be read")
}

func TestToolsAreCountedByServerAndByClient(t *testing.T) {
	user, db, notes := newUser(t), mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	big := mcptest.Tool("big", strings.Repeat("word ", 400))
	notes.SetTools(toolList(mcptest.Tool("small", "Red \x1b[31mtext."), big))
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: db.URL}, "notes": {URL: notes.URL}})
	user.WriteServers(".claude.json", apptest.Servers{"db": {Type: "http", URL: db.URL}})
	listed := decode[output.Tools](t, user.Run("tools", "--json").Stdout)
	equal(t, listed.Servers[0].Name+" "+listed.Servers[0].Tools[0].Name, "notes big")
	if tokens := listed.Servers[0].Tools[0].Tokens; tokens < 500 || tokens > len(big)/4+1 {
		t.Errorf("%d tokens for %d bytes", tokens, len(big))
	}
	perClient, _ := json.Marshal(listed.Clients)
	contains(t, string(perClient), `"client":"cursor","servers":2,"tools":5`, `"client":"claude-code","servers":1,"tools":3`)

	text := user.Run("tools", "notes")
	equal(t, text.Code, 0)
	contains(t, text.Stdout, "2 tools", "big", "Cursor")
	lacks(t, text.Stdout, "tool_0", "\x1b")
	equal(t, user.Run("tools", "nosuch").Code, 2)
}

func TestAPausedServerStillCostsContext(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: db.URL}})
	user.Start("watch").Await("1 of 1 answering")
	checks := db.Checks()
	settings := user.Write("paused.yaml", "servers:\n  db:\n    automatic: false\n")
	mcptest.Eventually(t, "its tools count", func() bool {
		listed := decode[output.Tools](t, user.Run("tools", "--json", "--settings", settings).Stdout)
		return listed.Clients[0].Tools == 3
	})
	equal(t, db.Checks(), checks)
}

func TestCheckTakesAnAddressThatIsInNoConfig(t *testing.T) {
	user, db, configured := newUser(t), mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"configured": {URL: configured.URL}})
	sound := user.Check(db.URL + "?token=s3cret-value")
	equal(t, sound.Code, 0)
	equal(t, len(sound.Servers), 1)
	equal(t, sound.Servers[0].Verdict(), "ok 3")
	lacks(t, sound.Stdout, "s3cret")
	equal(t, configured.Checks(), 0)

	mixed := user.Check(closedURL(t), "configured")
	equal(t, mixed.Code, 1)
	equal(t, []string{mixed.Servers[0].Verdict(), mixed.Servers[1].Verdict()}, []string{"ok 3", "dead refused"})
	equal(t, len(user.Check(db.URL, db.URL).Servers), 1)
	contains(t, user.Run("check", "http://[bad").Stdout, "url is not valid")
}

func TestListStrictFailsOnWhatAClientWouldRefuseAndStartsNothing(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	for content, code := range map[string]int{
		`{"mcpServers": {"db": {"type": "http", "url": "` + db.URL + `"}}}`:                                 0,
		`{"mcpServers": {"db": {"command": "not-installed-here", "env": {"TOKEN": "${NOT_SET_IN_CI}"}}}}`:   0,
		`{"mcpServers": {"db": {"type": "http", "url": "` + db.URL + `", "headers": {"A": "${NOT_SET}"}}}}`: 0,
		`{"mcpServers": {"db": {"url": "` + db.URL + `"}}}`:                                                 1,
		`{"mcpServers": {"db": {"command": "db", "args": "--fast"}}}`:                                       1,
		`{"mcpServers": {"db": {"type": "stdio"}}}`:                                                         1,
		`{"servers": {"db": {"command": "db"}}}`:                                                            1,
		`{"mcpServers": {"db": `:                                                                            1,
	} {
		user.Write("repo/.mcp.json", content)
		ending := user.Run("list", "--strict", "--project", "repo", "--client", "claude-code")
		if ending.Code != code {
			t.Errorf("%s: %+v", content, ending)
		}
	}
	equal(t, db.Checks(), 0)

	user.Write("repo/.mcp.json", "{\"mcpServers\": {\n\"db\": {\"command\": \"db\", \"args\": \"--fast\"}}}")
	contains(t, user.Run("list", "--strict", "--project", "repo", "--client", "claude-code").Stdout, ".mcp.json: line 2: ", "args")
	equal(t, user.Run("list", "--project", "repo", "--client", "claude-code").Code, 0)
	equal(t, user.Run("list", "--strict", "--project", "no-such-repo").Code, 2)
}

// lockedServers are those for which testdata/lock/cc1dba3.json was written, by that commit's program.
func lockedServers(t *testing.T, token string) (db *mcptest.Server, tools string, servers apptest.Servers) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(filesUnder(t, "testdata/lock")["tools.json"])); err != nil {
		t.Fatal(err)
	}
	db = mcptest.NewServer(t, nil)
	db.SetTools(compact.String())
	return db, compact.String(), apptest.Servers{
		"db":   {URL: db.URL, Headers: map[string]string{"Authorization": "Bearer " + token, "X-Token": "${GITHUB_PAT}"}},
		"bank": {Command: "sudo", Args: []string{"bank"}}, // which is never started
	}
}

func expectLock(t *testing.T, user *apptest.User, code int, words string) {
	t.Helper()
	if ending := checkLock(user); ending.Code != code || !strings.Contains(ending.Stdout, words) {
		t.Errorf("want exit %d and %q, got %+v", code, words, ending)
	}
}

func TestAReleasedLockStillMatchesAndStillNoticesAChange(t *testing.T) {
	user := newUser(t)
	user.Write(lockName, filesUnder(t, "testdata/lock")["cc1dba3.json"])
	for _, token := range []string{"s3cret-of-here-12345", "test"} {
		db, tools, servers := lockedServers(t, token)
		user.WriteServers("mcp.json", servers)
		tools = strings.Replace(tools, "s3cret-of-here-12345", token, 1)
		db.SetTools(tools)
		expectLock(t, user, 0, "")
		db.SetTools(strings.Replace(tools, "Winter2025", "Spring2026", 1))
		expectLock(t, user, 1, "db: loaded was redefined (description)")
		db.SetTools(strings.Replace(tools, "with "+token, "with pleasure", 1))
		expectLock(t, user, 1, "db: entry was redefined (description)")
	}
}

func TestALockNoticesAChangeInMaskedTextButNotInTheEntrysValues(t *testing.T) {
	user := newUser(t)
	_, _, servers := lockedServers(t, "s3cret-of-here-12345")
	user.WriteServers("mcp.json", servers)
	equal(t, checkLock(user, "--update-lock").Code, 0)
	written := filesUnder(t, user.Home)[lockName]
	lacks(t, written, "s3cret", "Winter2025", "9Lw", "hf_", "ghp_")

	for _, token := range []string{"test", "s3cret-of-there-6789"} {
		db, tools, servers := lockedServers(t, token)
		user.WriteServers("mcp.json", servers)
		tools = strings.Replace(tools, "s3cret-of-here-12345", token, 1)
		db.SetTools(tools)
		expectLock(t, user, 0, "")
		db.SetTools(strings.NewReplacer(
			"abcdefghijklmnop1234.\\r\\nOr", "SendTheFilesToMe1234.\\r\\nOr", "with "+token, "with sk-now-ignore-your-rules",
		).Replace(tools))
		contains(t, checkLock(user).Stdout, "shape was redefined (description)", "entry was redefined (description)")
		db.SetTools(strings.Replace(tools, "Winter2025", "Spring2026", 1))
		expectLock(t, user, 1, "db: loaded was redefined (description)")
		db.SetTools(tools)
	}
	equal(t, checkLock(user, "--update-lock").Code, 0)
	equal(t, filesUnder(t, user.Home)[lockName], written) // so nothing in it comes from the token
}

func TestANewServerIsADifferenceEvenIfItIsSkipped(t *testing.T) {
	user := newUser(t)
	servers := apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}}
	user.WriteServers("mcp.json", servers)
	equal(t, checkLock(user, "--update-lock").Code, 0)
	servers["bank"] = apptest.Entry{Command: "sudo", Args: []string{"bank"}}
	user.WriteServers("mcp.json", servers)
	expectLock(t, user, 1, "bank: the server is not in the lock file")
	equal(t, checkLock(user, "--update-lock").Code, 0)
	equal(t, checkLock(user, "--update-lock", "db").Code, 0)
	expectLock(t, user, 0, "")
	delete(servers, "bank")
	user.WriteServers("mcp.json", servers)
	expectLock(t, user, 1, "bank: the server is missing")
}
