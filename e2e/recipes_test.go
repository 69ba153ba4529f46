//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// recipe gives the first block of code, on a page of the manual, that has the words.
func recipe(t *testing.T, page, words string) string {
	t.Helper()
	for i, part := range strings.Split(readProjectFile(t, "docs/"+page), "```") {
		if _, code, _ := strings.Cut(part, "\n"); i%2 == 1 && strings.Contains(code, words) {
			return code
		}
	}
	t.Fatalf("%s has no recipe with %q", page, words)
	return ""
}

// putOnPath lets recipes call mcptray by its name.
func putOnPath(user *apptest.User) {
	for _, variable := range user.Command("env").Environ() {
		if path, found := strings.CutPrefix(variable, "PATH="); found {
			user.Env = append(user.Env, "PATH="+filepath.Dir(binary)+":"+path)
		}
	}
}

func TestTheRecipesForCI(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	putOnPath(user)
	run := func(words string, code int, printed string) {
		t.Helper()
		shell := user.Command("sh", "-ec", recipe(t, "guide/automation.md", words))
		shell.Dir = filepath.Join(user.Home, "repo")
		if output, _ := shell.CombinedOutput(); shell.ProcessState.ExitCode() != code || !strings.Contains(string(output), printed) {
			t.Errorf("%s: want exit %d and %q, got %v:\n%s", shell, code, printed, shell.ProcessState, output)
		}
	}
	const lint, writeLock, compare = "list --strict", "--update-lock", "mcp.lock.json\n"
	user.WriteServers("repo/.mcp.json", apptest.Servers{"db": {URL: db.URL}})
	run(lint, 1, "type")
	user.Write("repo/.mcp.json", `{"mcpServers": {"db": {"command": "db"},}}`)
	run(lint, 1, "comma")
	for _, unwrapped := range []string{`{"db": {"command": "db"}}`, `{"mcpservers": {"db": {"command": "db"}}}`} {
		user.Write("repo/.mcp.json", unwrapped)
		run(lint, 1, `not under "mcpServers"`)
	}
	user.WriteServers("repo/.mcp.json", apptest.Servers{"db": {Type: "http", URL: db.URL}})
	run(lint, 0, "db")

	run(writeLock, 0, "mcp.lock.json")
	run(compare, 0, "mcp.lock.json")
	db.SetTools(strings.Replace(mcptest.Tools(3), "tool_1", "renamed", 1))
	run(compare, 1, "db: tool_1 was removed")
}

// commandIn gives the command line that follows the words in a recipe, with the built program in place of the installed one.
func commandIn(t *testing.T, after string) string {
	_, rest, _ := strings.Cut(recipe(t, "guide/automation.md", after), after)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.ReplaceAll(line, "/usr/bin/mcptray", binary)
}

func TestTheRecipeForCron(t *testing.T) {
	user, db := newUser(t), mcptest.NewServer(t, nil)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: db.URL}})
	mail := func() string {
		output, _ := user.Command("sh", "-c", commandIn(t, "*/10 * * * * ")).CombinedOutput()
		return string(output)
	}
	if text := mail(); text != "" || !bytes.Contains(readFile(t, filepath.Join(user.Home, "mcp-status.json")), []byte(`"ok"`)) {
		t.Errorf("with all well, the file is wrong or cron mails %q", text)
	}
	db.Stop()
	if text := mail(); !strings.Contains(text, "connection refused") {
		t.Errorf("with the server down, cron mails %q", text)
	}
}

func TestTheRecipesForSystemdAndWaybar(t *testing.T) {
	user, address := newUser(t), mcptest.FreeAddress(t)
	putOnPath(user)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"db": {URL: mcptest.NewServer(t, nil).URL}})
	var bar map[string]struct{ Exec string }
	if err := json.Unmarshal([]byte("{"+recipe(t, "guide/automation.md", "custom/mcp")+"}"), &bar); err != nil {
		t.Fatal(err)
	}
	awaitClass := func(class string) {
		mcptest.Eventually(t, "Waybar's class is "+class, func() bool {
			output, err := user.Command("sh", "-c", bar["custom/mcp"].Exec).Output()
			var module struct{ Class string }
			return err == nil && json.Unmarshal(output, &module) == nil && module.Class == class
		})
	}
	awaitClass("stopped")
	service := strings.Fields(strings.Replace(commandIn(t, "ExecStart="), "127.0.0.1:7391", address, 1))
	apptest.Start(t, user.Command(service[0], service[1:]...)).Await("Details: http://" + address)
	awaitClass("ok")
}

// followStatus takes a bar through all three exit codes of status.
func followStatus(t *testing.T, user *apptest.User, awaitShown func(line string)) {
	awaitShown("MCP ○ no monitor")
	db := mcptest.NewServer(t, nil)
	watch := user.Start("watch", "--config", user.WriteServers("other/.claude.json", apptest.Servers{"db": {Type: "http", URL: db.URL}}))
	awaitShown("MCP 1/1")
	db.Stop()
	awaitShown("MCP 0/1 ✖ db")
	watch.Stop()
}

func TestTheRecipeForTmux(t *testing.T) {
	user := newUser(t)
	putOnPath(user)
	config := user.Write(".tmux.conf", recipe(t, "guide/automation.md", "status-right")+"set -g status-interval 1\n")
	// A status line is drawn only for an attached client, so one tmux serves as the terminal of another.
	user.Env = append(user.Env, "TMUX_TMPDIR="+user.Home)
	tmux := func(args ...string) string {
		output, _ := user.Command("tmux", append([]string{"-u", "-f", os.DevNull}, args...)...).Output()
		return string(output)
	}
	tmux("-L", "out", "new-session", "-d", "-x", "120", "env", "-u", "TMUX", "tmux", "-u", "-f", config, "-L", "in", "new-session")
	t.Cleanup(func() { _, _ = tmux("-L", "in", "kill-server"), tmux("-L", "out", "kill-server") })
	followStatus(t, user, func(line string) {
		mcptest.Eventually(t, "tmux shows "+line, func() bool { return strings.Contains(tmux("-L", "out", "capture-pane", "-p"), line) })
	})
}

func TestTheRecipeForClaudeCodesStatusLine(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	user := newUser(t)
	rig := clienttest.New(t, user)
	putOnPath(user)
	rig.Configure(clienttest.ClaudeCode, apptest.Servers{})
	user.Write(".claude/settings.json", recipe(t, "guide/automation.md", "statusLine"))
	followStatus(t, user, rig.Open(clienttest.ClaudeCode).Await)
}
