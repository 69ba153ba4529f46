package runner

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcptray/internal/clients/edt"
	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/roster"
	"mcptray/internal/roster/settings"
	"mcptray/internal/store"
	"mcptray/internal/testkit/mcptest"
)

func neverPaused(*roster.Server) health.Reason { return health.Reason{} }

func TestARoundChecksWhatItMayAndKeepsTheOrder(t *testing.T) {
	untouched := mcptest.NewServer(t, nil)
	off, paused := remote("zed", untouched.URL), remote("dsh", untouched.URL)
	off.Standing = spec.SwitchedOff
	r := rosterOf(command("zed", "exit"), off, remote("zed", mcptest.NewServer(t, nil).URL), paused)
	var checked atomic.Int32
	snapshot := New().Once(t.Context(), r, Round{func(s *roster.Server) (reason health.Reason) {
		if s.ID == paused.ID() {
			reason.Cause = health.CausePaused
		}
		return reason
	}, func() { checked.Add(1) }})
	expect(t, snapshot.Servers[0].Outcome, health.Dead, health.CauseExited)
	expect(t, snapshot.Servers[1].Outcome, health.Off, "")
	expect(t, snapshot.Servers[2].Outcome, health.OK, "")
	expect(t, snapshot.Servers[3].Outcome, health.Skipped, health.CausePaused)
	equal(t, checked.Load(), 2)
	equal(t, untouched.Methods(), nil)
	equal(t, snapshot.RoundEnded.IsZero(), false)
}

func TestHungServersHoldUpNoOther(t *testing.T) {
	witness := mcptest.NewWitness(t)
	hung := mcptest.NewServer(t, mcptest.On("initialize", mcptest.Exchange.Hang))
	var entries []spec.Entry
	for i := range 3 {
		mute := command("zed", "mute", strconv.Itoa(i))
		mute.Env[mcptest.WitnessVariable] = witness.Address
		entries = append(entries, mute, remote("zed", hung.URL+"/"+strconv.Itoa(i)))
	}
	entries = append(entries, command("zed", "healthy"), remote("zed", mcptest.NewServer(t, nil).URL))
	// There are more hung servers than places, and they hang until the round is cancelled.
	inspector := &Checker{commands: newGate(1, 9, time.Millisecond), requests: newGate(1, 9, time.Millisecond)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var checked atomic.Int32
	ended := make(chan *health.Snapshot, 1)
	go func() {
		ended <- inspector.Once(ctx, rosterOf(entries...), Round{neverPaused, func() { checked.Add(1) }})
	}()
	mcptest.Eventually(t, "the healthy servers are checked", func() bool { return checked.Load() == 2 && witness.Started() == 3 })
	cancel()
	for i, server := range (<-ended).Servers {
		if i < 6 {
			expect(t, server.Outcome, health.Skipped, health.CauseCancelled)
		} else {
			expect(t, server.Outcome, health.OK, "")
		}
	}
	mcptest.Eventually(t, "no process is left", func() bool { return witness.Alive() == 0 })
}

func TestACancelledRoundStartsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 50 {
		snapshot := New().Once(ctx, rosterOf(command("zed", "healthy")), Round{neverPaused, func() { t.Error("a check was begun") }})
		expect(t, snapshot.Servers[0].Outcome, health.Skipped, health.CauseCancelled)
	}
}

// scratchHome returns a function that saves a file there and gives its path.
func scratchHome(t *testing.T) func(name, content string) string {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(variable, home)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	return func(name, content string) string {
		path := filepath.Join(home, name)
		equal(t, os.MkdirAll(filepath.Dir(path), 0o700), nil)
		equal(t, os.WriteFile(path, []byte(content), 0o600), nil)
		return path
	}
}

// witnessed is a config entry whose command tells the witness when it runs.
func witnessed(witness *mcptest.Witness, arg string) string {
	return fmt.Sprintf(`{"command": %s, "args": [%q], "env": {%q: "healthy", %q: %q}}`,
		mcptest.Quote(mcptest.Command()), arg, mcptest.BehaviourVariable, mcptest.WitnessVariable, witness.Address)
}

func load(t *testing.T, set settings.Settings) *roster.Roster {
	source := roster.Source{SystemRoot: t.TempDir(), Flags: func(into *settings.Settings) { *into = set }}
	return source.Load(t.Context(), store.Choices{})
}

func TestAProjectsCommandRunsOnlyIfWatchedAndApproved(t *testing.T) {
	write, approved, others := scratchHome(t), mcptest.NewWitness(t), mcptest.NewWitness(t)
	shop := filepath.Dir(write("shop/.mcp.json", fmt.Sprintf(`{"mcpServers": {"approved": %s, "pending": %s, "rejected": %s}}`,
		witnessed(approved, "1"), witnessed(others, "2"), witnessed(others, "3"))))
	write(".claude.json", fmt.Sprintf(`{"projects": {%s: {"hasTrustDialogAccepted": true,
		"enabledMcpjsonServers": ["approved"], "disabledMcpjsonServers": ["rejected"]}}}`, mcptest.Quote(shop)))
	set := settings.Settings{Clients: []health.Client{"claude-code"}}
	round := func(state health.State, cause health.Cause) {
		t.Helper()
		snapshot := once(t, load(t, set))
		outcome := func(name string) health.Outcome {
			server, _ := snapshot.Find("claude-code:" + shop + ":" + name)
			return server.Outcome
		}
		expect(t, outcome("approved"), state, cause)
		expect(t, outcome("pending"), health.Off, health.CauseApprovalPending)
		expect(t, outcome("rejected"), health.Off, health.CauseRejected)
	}
	round(health.Skipped, health.CauseUnwatched)
	set.Projects = []string{shop}
	round(health.OK, "")
	mcptest.Eventually(t, "the approved command is seen", func() bool { return approved.Started() > 0 })
	equal(t, approved.Started(), 1)
	equal(t, others.Started(), 0)
}

func portOf(server *mcptest.Server) int {
	_, text, _ := net.SplitHostPort(server.Address)
	port, _ := strconv.Atoi(text)
	return port
}

func TestOnlyAnEDTProjectsAddressIsContacted(t *testing.T) {
	write, witness := scratchHome(t), mcptest.NewWitness(t)
	ide, orphan, bystander := mcptest.NewServer(t, nil), mcptest.NewServer(t, nil), mcptest.NewServer(t, nil)
	root := filepath.Dir(write("Мои проекты/readme", ""))
	write("Мои проекты/Без адреса/.mcp.json", `{"mcpServers": {"edt": `+witnessed(witness, "1")+`}}`)
	write("Мои проекты/Моя база/.mcp.json", fmt.Sprintf(`{"mcpServers": {"db": {"url": %q}, "tool": %s, "1c-edt": {"url": %q}}}`,
		bystander.URL, witnessed(witness, "2"), ide.URL+"?key=hunter2"))
	set := settings.Settings{Clients: []health.Client{"cursor"}, EDT: edt.Settings{
		Ports: edt.PortRange{First: portOf(orphan), Last: portOf(orphan)}, Timeout: patient,
	}}
	equal(t, once(t, load(t, set)).EDT.IsEmpty(), true)
	equal(t, orphan.Methods(), nil)

	set.EDT.Roots = []string{root}
	report := once(t, load(t, set)).EDT
	if len(report.Projects) != 2 {
		t.Fatalf("got %+v", report)
	}
	expect(t, report.Projects[0].Outcome, health.Skipped, health.CauseNoEDTAddress)
	open := report.Projects[1]
	equal(t, fmt.Sprintln(open.Name, open.URL, open.State, *open.ToolCount), "Моя база "+ide.URL+"?key=*** ok 3\n")
	equal(t, report.OrphanPorts, []int{portOf(orphan)})
	equal(t, orphan.Methods(), []string{"initialize", "notifications/initialized", "DELETE"})
	equal(t, ide.OpenSessions(), 0)
	equal(t, bystander.Methods(), nil)
	equal(t, witness.Started(), 0)
}

func edtBlock(t *testing.T, plan edt.Plan) health.EDT {
	r := rosterOf()
	r.AddEDT(plan, store.Choices{})
	return once(t, r).EDT
}

func TestAnEDTProjectOnAnotherHost(t *testing.T) {
	const address = "127.0.0.2:0"
	probe, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip("this system has one loopback address:", err)
	}
	equal(t, probe.Close(), nil)
	plan := edt.Plan{Projects: []edt.Project{{URL: mcptest.NewServerAt(t, address, nil).URL}}, Timeout: patient}
	equal(t, edtBlock(t, plan).Open(), 1)
}

func TestEDTPortsThatDoNotAnswer(t *testing.T) {
	refusing := func(code int) *mcptest.Server {
		return mcptest.NewServer(t, mcptest.On("initialize", func(e mcptest.Exchange) { e.Send(code, "text/html", "<p>") }))
	}
	orphan, website, guarded, closed := mcptest.NewServer(t, nil), refusing(http.StatusOK), refusing(http.StatusUnauthorized), closedServer(t)
	report := edtBlock(t, edt.Plan{
		Projects: []edt.Project{
			{URL: closed.URL}, {URL: guarded.URL}, {URL: guarded.URL, Headers: map[string]string{"Authorization": "Bearer old"}},
		},
		Scan: []int{portOf(closed), portOf(orphan), portOf(website)}, Timeout: patient,
	})
	expect(t, report.Projects[0].Outcome, health.Dead, health.CauseIDEClosed)
	expect(t, report.Projects[1].Outcome, health.Skipped, health.CauseSignIn)
	expect(t, report.Projects[2].Outcome, health.Dead, health.CauseUnauthorized)
	equal(t, report.OrphanPorts, []int{portOf(orphan)})
}

func TestServersThatPassAClientsLimitTogetherGetANote(t *testing.T) {
	tools := make([]string, 60)
	for i := range tools {
		tools[i] = mcptest.Tool("t"+strconv.Itoa(i), "")
	}
	var entries []spec.Entry
	for _, client := range []health.Client{"windsurf", "windsurf", "zed"} {
		web := mcptest.NewServer(t, nil)
		web.SetTools("[" + strings.Join(tools, ",") + "]")
		entries = append(entries, remote(client, web.URL))
	}
	crowded := []health.Reason{health.CauseCrowded.With("120", "Windsurf", 100)}
	for i, row := range once(t, rosterOf(entries...)).Servers {
		equal(t, row.State, health.OK)
		equal(t, row.Notes, [][]health.Reason{crowded, crowded, nil}[i])
	}
}
