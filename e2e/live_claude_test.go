//go:build e2e && linux

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/kerneltest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

func (d *workday) git(args ...string) {
	d.t.Helper()
	cmd := d.rig.User.Command("git", append([]string{"-c", "user.name=me", "-c", "user.email=me@example.com"}, args...)...)
	cmd.Dir = d.rig.Project
	if output, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

// turn switches a server, and waits until Claude Code takes input again.
func turn(terminal *clienttest.Terminal, to, name string) {
	terminal.Type("/mcp " + map[string]string{"on": "enable", "off": "disable"}[to] + " " + name)
	terminal.Await(to + ` MCP server "` + name)
}

// Only Claude Code records its calls. The kernel gives no exit status, so that only its log and files tell a stop from a death.
func TestLiveClaudeCodesCallsAndHabits(t *testing.T) {
	inWorkday(t, clienttest.ClaudeCode, func(d *workday) {
		d.kernel, d.rig.JobControl = kerneltest.Before615, true
		d.rig.Env = append(d.rig.Env, "MCP_TOOL_TIMEOUT=2000")
		urls, servers := map[string]*mcptest.Server{}, apptest.Servers{"files": d.command("files"), "other": d.command("other")}
		for _, name := range []string{"away", "plain", "unwanted", "refusing", "slow"} {
			urls[name] = mcptest.NewStreamingServer(t, nil)
			servers[name] = apptest.Entry{URL: urls[name].URL, Headers: map[string]string{"Authorization": "Bearer dummy"}}
		}
		servers["plain"] = apptest.Entry{URL: urls["plain"].URL}
		edited := d.command("edited")
		edited.Command = d.rig.User.Write("edited.sh", "#!/bin/sh\nexec "+edited.Command+" \"$@\"\n")
		servers["edited"] = edited
		sound := slices.Collect(maps.Keys(servers))
		servers["sleepy"] = d.commandIf("sleepy", "(! printenv "+clientsOnly+" > /dev/null || test -e ~/awake || sleep 600)")
		d.rig.Configure(d.client, servers)
		d.startMonitor()
		d.Await("sleepy", "ok")
		terminal := d.rig.Open(d.client)
		for _, name := range sound {
			d.Await(name, "ok connected")
		}
		script, err := os.ReadFile(edited.Command)
		d.must(err)
		d.rig.User.Write("edited.sh", "#!/bin/sh\nhalf-typed\n")

		gone := []string{"away", "plain", "unwanted"}
		for _, name := range gone {
			urls[name].Stop()
		}
		urls["refusing"].SetHook(mcptest.On("tools/call", func(e mcptest.Exchange) { mcptest.Unauthorized(e) }))
		urls["slow"].SetHook(mcptest.On("tools/call", mcptest.Exchange.Hang))
		for name, calls := range map[string]int{"refusing": 3, "slow": 2} {
			for range calls {
				d.wantCall(terminal, name, mcptest.GoodTool, false)
			}
			d.logDelay(name+" failing", time.Now().Add(-time.Second)) // a call returns a second after its end
			d.awaitWarning(name, "warn failing", "calls-failing")
			urls[name].SetHook(nil)
			d.wantCall(terminal, name, mcptest.GoodTool, true)
			d.Await(name, "ok connected")
		}

		for _, name := range gone {
			d.Await(name, "dead lost")
			urls[name].Start()
			d.awaitWarning(name, "warn lost", "client-lost")
		}
		logs, _ := filepath.Glob(d.rig.User.Home + "/.cache/claude-cli-nodejs/*/mcp-logs-away/*")
		gaveUp, err := os.Stat(logs[0])
		d.must(err)
		d.logDelay("away lost", gaveUp.ModTime())
		d.wantCall(terminal, "away", mcptest.GoodTool, false)
		// Only an entry without headers is dialled again for a call, and not within 10 s of the last try.
		d.rig.Eventually("a call brings it back", func() bool { return terminal.Call("plain", mcptest.GoodTool) == clienttest.Answered })
		d.Await("plain", "ok connected")
		reconnectEach(terminal, "away")
		d.Await("away", "ok connected")
		turn(terminal, "off", "unwanted")
		d.AwaitRow("unwanted", "switched off", func(r livetest.Row) bool { return len(r.Live) == 0 && r.State != "warn" })

		d.awaitWarning("sleepy", "warn missing", "client-missing") // Claude Code has waited 30 s for it
		d.rig.User.Write("awake", "")
		if row := d.Row("edited"); row.Summary() != "ok connected" || len(row.Notes) > 0 {
			t.Errorf("a half-typed save: %+v", row)
		}
		d.rig.User.Write("edited.sh", string(script))

		turn(terminal, "off", "other")
		for range 3 {
			d.wantCall(terminal, "files", mcptest.FailingTool, true)
		}
		terminal.Press("C-z")
		terminal.Await("suspended-job")
		d.listServers()
		for range 3 {
			d.rig.Headless(d.client)
		}
		d.rig.Headless(d.client, "--strict-mcp-config")
		livetest.OutwaitLoss()
		d.Await("files", "ok connected")
		terminal.Press("Enter")
		terminal.AwaitGone("suspended-job")
		terminal.Type("/clear")
		terminal.AwaitGone(clienttest.Marker)
		terminal.Type("/resume")
		terminal.Await(clienttest.Marker + `|hello`)
		terminal.Press("Enter")
		terminal.Await(clienttest.Reply)
		d.wantCall(terminal, "files", mcptest.GoodTool, true)
		urls["away"].Stop() // its log is still followed, and by the time it gives up all the above would have raised an alarm
		d.Await("away", "dead lost")
		terminal.Close()
		d.Await("files", "ok")
		d.wantLacksOnly("away", "plain", "unwanted", "refusing", "slow", "sleepy")
	})
}

func TestLiveClaudeCodesProjects(t *testing.T) {
	inWorkday(t, clienttest.ClaudeCode, func(d *workday) {
		main, home := d.rig.Project, d.rig.User.Home
		stubborn := apptest.Entry{Command: mcptest.Command(), Env: map[string]string{mcptest.BehaviourVariable: "stubborn"}}
		d.rig.Configure(d.client, apptest.Servers{"stubborn": stubborn})
		docs, added := mcptest.NewStreamingServer(t, nil), d.command("added")
		d.rig.ConfigureProject(d.client, apptest.Servers{"shop": d.command("shop"), "docs": {URL: docs.URL}})
		d.git("init")
		d.git("add", ".mcp.json")
		d.git("commit", "-m", "Add servers")
		d.git("worktree", "add", home+"/branch")
		d.rig.Run(d.client, "mcp", "add", "added", "-e", mcptest.BehaviourVariable+"=healthy", "--", added.Command, "added")
		d.rig.Run(d.client, "mcp", "add-json", "-s", "user", "helped",
			`{"type":"http","url":"`+mcptest.NewServer(t, nil).URL+`","headersHelper":"echo {}"}`)

		// A window is killed before mcptray starts, and leaves its logs and a server behind.
		killed := d.rig.Open(d.client)
		d.wantCall(killed, "stubborn", mcptest.GoodTool, true)
		d.must(syscall.Kill(killed.PID(), syscall.SIGKILL))
		d.rig.Eventually("its terminal closes", func() bool { return killed.Screen() == "" })
		d.startMonitor()
		d.Await("stubborn", "ok leftover")
		d.Await("added", "skipped")

		checks := docs.Checks()
		d.rig.Project = filepath.Dir(d.rig.User.Write("clone/.git", ""))
		strange := mcptest.NewServer(t, nil)
		d.rig.ConfigureProject(d.client, apptest.Servers{"foreign": d.command("foreign"), "strange": {URL: strange.URL}})
		d.rig.Launch(d.client).Await(`(?i)trust`)
		d.rig.Project = main
		d.rig.Open(d.client, "--strict-mcp-config")
		if d.mcptray("refresh", "--wait"); docs.Checks() != checks {
			t.Error("a project's URL was checked for a window that has not loaded it")
		}

		for _, folder := range []string{home + "/branch", filepath.Dir(d.rig.User.Write("project/src/main.go", ""))} {
			d.rig.Project = folder
			terminal := d.rig.Open(d.client)
			d.Await("helped", "ok connected")
			d.Await("shop", "ok connected")
			d.AwaitRow("docs", "checked", func(r livetest.Row) bool { return r.Summary() == "ok connected" && r.Tools == 3 })
			if lost := d.lose(d.Await("added", "ok connected"), os.Kill); lost.Live[0].Folder != folder {
				t.Errorf("got %+v", lost)
			}
			d.wantCall(terminal, "added", mcptest.GoodTool, false)
			turn(terminal, "off", "added")
			d.AwaitRow("added", "switched off", func(r livetest.Row) bool { return r.State != "warn" })
			turn(terminal, "on", "added")
			d.Await("added", "ok connected")
			terminal.Quit()
			d.Await("added", "skipped")
		}
		if d.starts["foreign"].Started()+strange.Checks() > 0 {
			t.Error("a clone whose dialog is pending was run or contacted")
		}
		d.wantLacksOnly("added")
	})
}

func TestLiveServersThatBearNoSecondCopy(t *testing.T) {
	inWorkday(t, clienttest.ClaudeCode, func(d *workday) {
		servers := apptest.Servers{
			"pidfile": d.commandIf("pidfile", "{ test ! -e ~/pid || kill $(cat ~/pid); echo $$ > ~/pid; }"),
			"locking": d.commandIf("locking", "exec 9> ~/lock && flock -n 9"),
		}
		d.rig.Configure(d.client, servers)
		terminal := d.rig.Open(d.client)
		d.wantCall(terminal, "pidfile", mcptest.GoodTool, true)
		d.startMonitor()
		d.Await("pidfile", "ok connected")
		d.Await("locking", "ok connected")

		d.mcptray("refresh", "--wait", "locking")
		d.AwaitRow("locking", "noted", func(r livetest.Row) bool { return r.Summary() == "ok connected" && len(r.Notes) > 0 })
		d.stopMonitor()
		d.startMonitor()
		livetest.OutwaitLoss()
		for name := range servers {
			d.Await(name, "ok connected")
			d.wantCall(terminal, name, mcptest.GoodTool, true)
		}
		d.wantLacksOnly()

		// The user may ask for a second copy, and is then told what it has done.
		d.mcptray("refresh", "--wait", "pidfile")
		d.awaitWarning("pidfile", "warn lost", "client-lost")
		d.wantCall(terminal, "pidfile", mcptest.GoodTool, false)
	})
}
