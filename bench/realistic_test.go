//go:build bench && e2e && linux

package bench

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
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
func BenchmarkRealistic(b *testing.B) {
	if !clienttest.IsolatedBenchmark(b) {
		return
	}
	clienttest.HideOtherScreens(b)
	desktop, user := desktoptest.New(b), newUser(b)
	rig := clienttest.New(b, user)
	servers := npxServers(b, user)
	rig.Configure(clienttest.ClaudeCode, servers)
	user.WriteSettings("loginShell: false\n")
	startCrowd(b, user)
	rig.Open(clienttest.ClaudeCode)
	time.Sleep(30 * time.Second) // for its servers to load, so that they do not slow the first round

	desktop.Join(user)
	tray := livetest.StartTray(b, user)
	for name := range servers {
		tray.Await(name, "ok connected")
	}
	time.Sleep(15 * time.Second) // a new copy is measured at each tick
	round := childrenCPU(b, tray.Process)
	reportIdle(b, tray)
	if childrenCPU(b, tray.Process) != round {
		b.Fatal("a command was started between checks")
	}
	var held uint64
	for _, row := range tray.Rows() {
		held += row.Live[0].MemoryBytes
	}
	b.ReportMetric(float64(held>>20), "client's-copies-MiB")

	told, began := len(desktop.Notifications()), time.Now()
	tray.Signal(tray.Row("server-memory").Live[0].Server(), os.Kill)
	mcptest.Eventually(b, "the loss is told", func() bool { return len(desktop.Notifications()) > told })
	b.ReportMetric(time.Since(began).Seconds(), "loss-s")
	tray.Await("server-memory", "warn lost")

	tray.Stop()
	reportDay(b, store.Open(filepath.Join(user.Home, ".local", "state", "mcptray")).Results(), len(servers))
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

func reportIdle(b *testing.B, tray *livetest.Watch) {
	const idle = 2 * time.Minute
	before, resident := cpuTime(tray.Process), residentMiB(b, tray.Process)
	time.Sleep(idle)
	b.ReportMetric(100*float64(cpuTime(tray.Process)-before)/float64(idle), "idle-%-of-a-core")
	b.ReportMetric(max(resident, residentMiB(b, tray.Process)), "RSS-MiB")
}

// childrenCPU is the kernel's count, in clock ticks, for the children that have ended.
func childrenCPU(b *testing.B, p *apptest.Process) string {
	const user, system = 13, 14 // counted from the field after the name
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
	must(b, err)
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	return fields[user] + "+" + fields[system]
}

// reportDay works out a day from the CPU time that each check took, and the pause that the monitor's schedule gives it for that.
func reportDay(b *testing.B, results []store.Result, servers int) {
	const day, round = 24 * time.Hour, 5 * time.Minute
	var costs []time.Duration
	for _, result := range results {
		if result.State == health.OK && result.CPU > 0 {
			costs = append(costs, result.CPU)
		}
	}
	if len(costs) != servers {
		b.Fatalf("%d of %d servers have a good result with its CPU time", len(costs), servers)
	}
	var once, paced float64
	for i, pause := range schedule.AutoIntervals(costs) {
		once += costs[i].Seconds()
		paced += costs[i].Seconds() * day.Seconds() / pause.Seconds()
	}
	inRounds := once * float64(day/round)
	b.ReportMetric(once, "round-cpu-s")
	b.ReportMetric(inRounds, "day-of-rounds-cpu-s")
	b.ReportMetric(paced, "day-cpu-s")
	b.ReportMetric(inRounds/paced, "times-less")
	b.ReportMetric(100*paced/day.Seconds(), "commands-%-of-a-core")
}
