//go:build bench && e2e && linux

package bench

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/monitor/schedule"
	"mcptray/internal/store"
	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// BenchmarkRealistic runs the tray on a working day: Claude Code holds twelve popular npx servers, among 400 other processes.
// The build of commit cc1dba3, which bench/run makes, runs beside it.
func BenchmarkRealistic(b *testing.B) {
	if !clienttest.IsolatedBenchmark(b) {
		return
	}
	clienttest.HideOtherScreens(b)
	desktop, user := desktoptest.New(b), newUser(b)
	rig := clienttest.New(b, user)
	servers := npxServers(b, user)
	rig.Configure(clienttest.ClaudeCode, servers)
	notes := apptest.Entry{Command: mcptest.Command(), Env: map[string]string{mcptest.BehaviourVariable: "healthy"}}
	rig.Configure(clienttest.Codex, apptest.Servers{"notes": notes})
	user.WriteSettings("loginShell: false\n")
	startCrowd(b, user)
	rig.Open(clienttest.ClaudeCode)
	time.Sleep(30 * time.Second) // for its servers to load, so that they do not slow the first round

	desktop.Join(user)
	earlierUser, earlierState := *user, filepath.Join(user.Home, "earlier")
	earlierUser.Program = absolute("../.cache/mcptray-cc1dba3")
	earlierUser.Env = append(slices.Clone(user.Env), "XDG_STATE_HOME="+earlierState)
	earlier, tray := livetest.StartTray(b, &earlierUser), livetest.StartTray(b, user)
	for name := range servers {
		earlier.Await(name, "ok connected")
		tray.Await(name, "ok connected")
	}
	user.Run("refresh") // as a user would, to count the tools
	time.Sleep(15 * time.Second)

	const idle = 2 * time.Minute
	ours, theirs := cpuTime(tray.Process)+childrenCPU(b, tray.Process), cpuTime(earlier.Process)
	time.Sleep(idle)
	share := func(cpu time.Duration) float64 { return 100 * float64(cpu) / float64(idle) }
	ourShare, theirShare := share(cpuTime(tray.Process)+childrenCPU(b, tray.Process)-ours), share(cpuTime(earlier.Process)-theirs)
	b.ReportMetric(residentMiB(b, tray.Process), "RSS-MiB")
	earlier.Stop()
	theirChecks := checksShare(b, store.Open(filepath.Join(earlierState, "mcptray")).Results(), len(servers))
	b.ReportMetric(ourShare, "%-of-a-core")
	b.ReportMetric(theirShare, "cc1dba3-idle-%")
	b.ReportMetric(theirChecks, "cc1dba3-checks-%")
	b.ReportMetric(ourShare/(theirShare+theirChecks), "ratio")

	told, began := len(desktop.Notifications()), time.Now()
	tray.Signal(tray.Row("server-memory").Live[0].Server(), os.Kill)
	mcptest.Eventually(b, "the loss is told", func() bool { return len(desktop.Notifications()) > told })
	b.ReportMetric(time.Since(began).Seconds(), "loss-s")
	tray.Await("server-memory", "warn lost")

	rig.Open(clienttest.Codex).Ask()
	tray.Await("notes", "ok connected")
	time.Sleep(30 * time.Second)
	b.ReportMetric(residentMiB(b, tray.Process), "RSS-MiB-with-Codex")
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// npxServers gives the entries of servers/list, and has npx run them from the cache that servers/install has filled.
func npxServers(b *testing.B, user *apptest.User) apptest.Servers {
	cache := absolute("../.cache/npx")
	list, err := os.ReadFile(filepath.Join(cache, "installed-list"))
	must(b, err)
	registry, err := os.ReadFile(filepath.Join(cache, "registry"))
	must(b, err)
	user.Write(".npmrc", fmt.Sprintf("offline=true\ncache=%s\nregistry=%s", cache, registry))
	keys := map[string]string{"brave-search-mcp-server": "BRAVE_API_KEY", "firecrawl-mcp": "FIRECRAWL_API_KEY", "tavily-mcp": "TAVILY_API_KEY"}
	servers := apptest.Servers{}
	for _, pinned := range strings.Fields(string(list)) {
		name, _, _ := strings.Cut(path.Base(pinned), "@")
		server := apptest.Entry{Command: "npx", Args: []string{"-y", pinned}}
		if name == "server-filesystem" {
			server.Args = append(server.Args, user.Home)
		}
		if key := keys[name]; key != "" {
			server.Env = map[string]string{key: "dummy"}
		}
		servers[name] = server
	}
	return servers
}

// startCrowd starts 400 processes that stay, and a new one each second: with none, mcptray would skip its listing.
func startCrowd(b *testing.B, user *apptest.User) {
	crowd := user.Command("sh", "-c", "for i in $(seq 400); do sleep 3600 >&- 2>&- & done; echo ready; while sleep 1; do :; done")
	apptest.Start(b, crowd).Await("ready")
}

// childrenCPU is the kernel's count for the children that have ended.
func childrenCPU(b *testing.B, p *apptest.Process) (sum time.Duration) {
	const user, system = 13, 14 // counted from the field after the name
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
	must(b, err)
	for _, field := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[user : system+1] {
		ticks, err := strconv.Atoi(field)
		must(b, err)
		sum += time.Duration(ticks) * 10 * time.Millisecond
	}
	return sum
}

// checksShare is the percentage of a core that routine checks take: the CPU time of each, over the pause that it is given for that.
func checksShare(b *testing.B, results []store.Result, servers int) (share float64) {
	var costs []time.Duration
	for _, result := range results {
		if result.State == health.OK && result.Uses[0].Client == health.Client(clienttest.ClaudeCode.ID) {
			costs = append(costs, result.CPU)
		}
	}
	if len(costs) != servers {
		b.Fatalf("%d of %d servers have a good result", len(costs), servers)
	}
	for i, pause := range schedule.AutoIntervals(costs) {
		share += 100 * costs[i].Seconds() / pause.Seconds()
	}
	return share
}
