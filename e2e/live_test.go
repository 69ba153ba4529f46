//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/kerneltest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// abilities are what a client's records can show, and how its user gets a server back.
type abilities struct {
	program clienttest.Client
	// namesFailedURLs and namesConnectedURLs say that its log does.
	namesFailedURLs, namesConnectedURLs bool
	// lazy says that a second window starts a command at its first call, and followsEdits that it loads a changed file at once.
	lazy, followsEdits bool
	// reconnect has a window start again the servers that it lacks.
	reconnect func(terminal *clienttest.Terminal, names ...string)
}

func entering(command string) func(*clienttest.Terminal, ...string) {
	return func(terminal *clienttest.Terminal, _ ...string) { terminal.Type(command) }
}

func reloadGemini(terminal *clienttest.Terminal, _ ...string) {
	terminal.Type("/mcp reload")
	terminal.Await(`shop - Ready`) // until then it takes no prompt
}

func reconnectEach(terminal *clienttest.Terminal, names ...string) {
	for _, name := range names {
		terminal.Type("/mcp reconnect " + name)
		terminal.Await(`(?i)reconnected.*` + name)
	}
}

// toggle switches one of OpenCode's servers until its list shows a status.
func toggle(terminal *clienttest.Terminal, name, status string) {
	terminal.Type("/mcps")
	terminal.Await(`toggle`)
	terminal.Press("-l", name)
	row := regexp.MustCompile(name + ` [a-z]+ +[✓○]`)
	terminal.Await(`esc.*\n.*\n.* ` + name + `\b.*\n.*\n.* ` + row.String()) // the filter, and the first that fits it
	for shown := false; !shown; shown = strings.Contains(terminal.Screen(), name+" "+status) {
		before := row.FindString(terminal.Screen())
		terminal.Press("Space")
		terminal.AwaitGone(before)
		terminal.Await(row.String())
	}
	terminal.Press("Escape")
	terminal.AwaitGone("toggle")
}

func toggleEach(terminal *clienttest.Terminal, names ...string) {
	for _, name := range names {
		toggle(terminal, name, "connected")
	}
}

func TestLiveTwoWindows(t *testing.T) {
	for name, can := range map[string]abilities{
		"claude-code": {program: clienttest.ClaudeCode, namesFailedURLs: true, namesConnectedURLs: true, reconnect: reconnectEach},
		"codex":       {program: clienttest.Codex, namesFailedURLs: true, namesConnectedURLs: true, reconnect: entering("/new")},
		"codex-daemon": {
			program: clienttest.CodexDaemon, namesFailedURLs: true, namesConnectedURLs: true, lazy: true, reconnect: entering("/new"),
		},
		"opencode": {program: clienttest.OpenCode, namesFailedURLs: true, reconnect: toggleEach},
		"copilot":  {program: clienttest.Copilot, namesFailedURLs: true, followsEdits: true, reconnect: entering("/mcp reload")},
		"gemini":   {program: clienttest.Gemini, reconnect: reloadGemini},
	} {
		t.Run(name, func(t *testing.T) {
			inWorkday(t, can.program, func(d *workday) {
				s := &story{workday: d, abilities: can}
				for _, chapter := range []func(){s.setUp, s.firstWindow, s.secondWindow, s.restart, s.recover, s.quit} {
					chapter()
				}
			})
		})
	}
}

// A story takes two windows of a client through a day on which each server is in another situation.
type story struct {
	*workday
	abilities
	servers       apptest.Servers
	down          *mcptest.Server
	refused       atomic.Int64 // when "locked" last refused a client
	first, second *clienttest.Terminal
}

func (s *story) setUp() {
	s.down = mcptest.NewStreamingServer(s.t, nil)
	s.down.Stop()
	home := s.rig.User.Home
	s.servers = apptest.Servers{
		"files":  s.command("files"),
		"other":  s.commandIf("other", "env >> "+home+"/starts"),
		"late":   s.commandIf("late", "test -e "+home+"/key"),
		"picky":  s.commandIf("picky", "! printenv "+clientsOnly+" >> "+home+"/tries"),
		"needy":  s.commandIf("needy", "printenv "+clientsOnly+" > /dev/null"),
		"down":   {URL: s.down.URL},
		"locked": s.refusing(false, &s.refused),
		"oauth":  s.refusing(true, new(atomic.Int64)),
	}
	s.rig.Configure(s.client, s.servers)
	s.rig.ConfigureProject(s.client, apptest.Servers{"shop": s.command("shop")})
	s.startMonitor()
	s.Await("other", "ok")
	s.Await("needy", "dead")
	if row := s.Row("shop"); row.State == "ok" || s.starts["shop"].Started() > 0 {
		s.t.Errorf("a project that is not in use: %+v", row)
	}
}

// checksOfOther counts the starts that were no client's.
func (s *story) checksOfOther() int {
	starts, err := os.ReadFile(filepath.Join(s.rig.User.Home, "starts"))
	s.must(err)
	return strings.Count(string(starts), mcptest.BehaviourVariable+"=") - strings.Count(string(starts), clientsOnly+"=UTC")
}

func (s *story) firstWindow() {
	checks := s.checksOfOther()
	s.first = s.rig.Open(s.client)
	if c := s.Await("files", "ok connected").Live[0]; c.Client != s.client.ID || c.MemoryBytes == 0 || c.Folder != s.rig.Project {
		s.t.Errorf("got %+v", c)
	}
	s.AwaitRow("needy", "no longer dead", func(r livetest.Row) bool { // uncounted, where the client records no connection
		return r.Summary() == "ok connected" || r.Summary() == "skipped connected"
	})
	s.awaitWarning("picky", "warn missing", "client-missing")
	tries, err := os.Stat(filepath.Join(s.rig.User.Home, "tries"))
	s.must(err)
	s.logDelay("picky missing", tries.ModTime())
	s.Await("late", "dead missing")
	if s.namesFailedURLs {
		s.Await("down", "dead missing")
		s.Await("locked", "warn missing")
		s.logDelay("locked missing", time.Unix(0, s.refused.Load()))
	}
	if copies := s.checksOfOther() - checks; checks == 0 || copies > 0 {
		s.t.Errorf("%d checks before the client, and %d beside it", checks, copies)
	}

	s.rig.User.Write("key", "")
	s.down.Start()
	s.mcptray("refresh", "--wait")
	s.awaitWarning("late", "warn missing", "client-missing")
	if s.namesFailedURLs {
		s.awaitWarning("down", "warn missing", "client-missing")
	}
	if row := s.Await("shop", "ok connected"); row.Tools != 3 {
		s.t.Errorf("a project in use, after a refresh: %+v", row)
	}
	if row := s.Await("needy", "ok connected"); len(row.Notes) == 0 {
		s.t.Errorf("no note that a fresh start fails: %+v", row)
	}
	s.wantCall(s.first, "late", mcptest.GoodTool, false)
	s.wantCall(s.first, "down", mcptest.GoodTool, false)
	s.wantCall(s.first, "oauth", mcptest.FailingTool, true)
	if s.namesConnectedURLs || s.client.ID == clienttest.OpenCode.ID { // which records the call
		s.Await("oauth", "ok connected")
	}
}

func (s *story) secondWindow() {
	s.second = s.rig.Open(s.client)
	s.wantCall(s.second, "late", mcptest.GoodTool, true)
	if s.lazy {
		for _, name := range []string{"files", "other", "shop"} {
			s.wantCall(s.second, name, mcptest.GoodTool, true)
		}
	}
	s.Await("late", "warn missing connected")
	if s.namesConnectedURLs {
		s.Await("down", "warn missing connected")
	}
	other, stopped := s.Await("other", "ok connected connected").Live[1], time.Now()
	s.Signal(other, syscall.SIGSTOP)
	s.lose(s.Await("files", "ok connected connected"), os.Kill)
	s.awaitWarning("other", "warn connected failing", "calls-failing")
	s.logDelay("other failing", stopped)
	s.Signal(other, syscall.SIGCONT)
	s.Await("other", "ok connected connected")
	s.wantCall(s.first, "files", mcptest.GoodTool, false)
	s.rig.Eventually("the loss is told", func() bool { return slices.Contains(s.Alarms(), filesLost) })
}

// restart has a second loss happen while no monitor runs.
func (s *story) restart() {
	unseen := s.Row("other").Live[0]
	s.stopMonitor()
	s.Signal(unseen, os.Kill)
	rows := s.check()
	for _, name := range []string{"files", "late", "picky"} {
		if rows[name].State != "warn" {
			s.t.Errorf("check: %+v", rows[name])
		}
	}
	s.startMonitor()
	if row := s.Await("files", "warn lost connected"); len(row.Notes) > 0 { // some clients write to their own config as they start
		s.t.Errorf("got %+v", row)
	}
	s.Await("late", "warn missing connected")
	lacking := regexp.MustCompile(`^warn (lost|missing) connected$`)
	s.AwaitRow("other", "lacking", func(r livetest.Row) bool { return lacking.MatchString(r.Summary()) })
	if regexp.MustCompile(`"name":"(files|late)"[^}]*"to":"ok"`).MatchString(s.Output()) {
		s.t.Error("a recovery was announced")
	}
}

func (s *story) recover() {
	s.reconnect(s.first, "files", "other", "late", "down")
	for _, name := range []string{"files", "other", "late"} {
		s.awaitState(name, "ok")
	}
	s.wantCall(s.first, "down", mcptest.GoodTool, true) // OpenCode records nothing less
	s.awaitState("down", "ok")
}

// quit begins with a pull that changes the project's entry, and with a new entry of the user's.
func (s *story) quit() {
	copies := s.Row("shop").Live
	s.first.Quit()
	if !s.followsEdits {
		s.rig.ConfigureProject(s.client, apptest.Servers{"shop": s.command("pulled")})
		s.servers["added"] = s.command("added")
		s.rig.Configure(s.client, s.servers)
		s.AwaitRow("added", "noted", func(r livetest.Row) bool { return r.Summary() == "ok" && len(r.Notes) > 0 })
		s.Signal(copies[len(copies)-1], os.Kill)
		s.AwaitRow("shop", "lost", func(r livetest.Row) bool { return r.State == "warn" && r.Cause == "client-lost" })
		if s.mcptray("refresh", "--wait"); s.starts["pulled"].Started() > 0 {
			s.t.Error("what no client has loaded was run")
		}
	}
	s.second.Quit()
	for _, name := range []string{"files", "other", "late", "picky", "down", "locked"} {
		s.awaitState(name, "ok")
	}
	s.AwaitRow("shop", "left alone", func(r livetest.Row) bool { return r.State == "skipped" || r.State == "" })
	s.wantLacksOnly("files", "other", "late", "picky", "down", "locked", "shop")
}

const filesLost = "files client-lost"

// watchTwo starts the monitor for a client with the servers "files" and "other".
func (d *workday) watchTwo() {
	d.t.Helper()
	d.rig.Configure(d.client, apptest.Servers{"files": d.command("files"), "other": d.command("other")})
	d.startMonitor()
}

// open starts the client, and gives the row of "files" once it holds both.
func (d *workday) open(args ...string) (*clienttest.Terminal, livetest.Row) {
	d.t.Helper()
	terminal := d.rig.Open(d.client, args...)
	for _, name := range []string{"files", "other"} {
		d.AwaitRow(name, "held", func(r livetest.Row) bool { return len(r.Live) > 0 })
	}
	d.mcptray("refresh", "--wait") // the client may have come before the first check
	d.Await("other", "ok connected")
	return terminal, d.Await("files", "ok connected")
}

func (d *workday) listServers() {
	d.t.Helper()
	if ending := d.rig.Run(d.client, "mcp", "list"); !strings.Contains(ending.Stdout+ending.Stderr, "files") {
		d.t.Errorf("mcp list: %+v", ending)
	}
}

func (d *workday) endsWith(lacked ...string) {
	d.t.Helper()
	d.Await("files", "ok")
	d.Await("other", "ok")
	d.wantLacksOnly(lacked...)
}

// With analytics on and no network, Codex outlives its servers by 7 s.
func TestLiveCodexQuittingSlowly(t *testing.T) {
	inWorkday(t, clienttest.Codex, func(d *workday) {
		d.watchTwo()
		terminal, _ := d.open("-c", "analytics.enabled=true")
		terminal.Ask()
		terminal.Quit()
		d.endsWith()
	})
}

// Gemini records no connection, so nothing is known of a server that it held before mcptray started.
func TestLiveGeminiWithNoPidfds(t *testing.T) {
	inWorkday(t, clienttest.Gemini, func(d *workday) {
		d.kernel = kerneltest.Before53
		d.rig.Configure(d.client, apptest.Servers{"files": d.command("files"), "other": d.command("other")})
		terminal := d.rig.Open(d.client)
		d.rig.Eventually("the client's copy", func() bool { return d.starts["files"].Alive() > 0 })
		d.startMonitor()
		if row := d.Await("files", "skipped connected"); row.Cause != "not-counted" || d.starts["files"].Started() != 1 {
			t.Errorf("%+v after %d starts", row, d.starts["files"].Started())
		}
		d.mcptray("refresh", "--wait")
		row := d.Await("files", "ok connected")
		terminal.Type("/mcp reload")
		d.lose(d.AwaitNew(row), os.Kill) // by then the reload would have raised its alarm
		terminal.Close()
		d.endsWith("files")
	})
}

func TestLiveOpenCodesSwitch(t *testing.T) {
	inWorkday(t, clienttest.OpenCode, func(d *workday) {
		d.watchTwo()
		terminal, row := d.open()
		toggle(terminal, "other", "disabled")
		d.Await("other", "ok stopped")
		d.lose(row, syscall.SIGTERM) // only its log tells this from its own switch
		terminal.Close()
		d.endsWith("files")
	})
}

func TestLiveDSH(t *testing.T) {
	inWorkday(t, clienttest.DSH, func(d *workday) {
		d.watchTwo()
		terminal, row := d.open()
		for range 3 {
			d.Signal(row.Live[0], os.Kill)
			row = d.AwaitNew(row)
		}
		terminal.Quit()
		d.endsWith()
	})
}
