//go:build bench && e2e && linux

package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

const turns = 9

// A contender is a command that checks servers, and what its runs have cost.
type contender struct {
	user    *apptest.User
	command []string
	// passed is in the output once for each server that gave its tools.
	passed  string
	servers int

	wall, cpu, mockCPU []float64
}

func writeConfig(user *apptest.User, servers apptest.Servers) string {
	content, _ := json.Marshal(servers)
	return user.Write(fmt.Sprint(len(servers), ".json"), `{"imports": [], "mcpServers": `+string(content)+"}")
}

func mcptray(user *apptest.User, servers apptest.Servers) *contender {
	return &contender{user: user, servers: len(servers), passed: `"state": "ok"`,
		command: []string{binary, "check", "--json", "--config", writeConfig(user, servers)}}
}

func mcporter(user *apptest.User, servers apptest.Servers) *contender {
	user.Env = append(user.Env, "MCPORTER_DISABLE_KEEPALIVE=*")
	return &contender{user: user, servers: len(servers), passed: `"status": "ok"`,
		command: []string{absolute("peer/node_modules/.bin/mcporter"), "--config", writeConfig(user, servers), "list", "--json"}}
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (c *contender) run(b *testing.B) {
	cmd := c.user.Command(c.command[0], c.command[1:]...)
	began, mockBefore := time.Now(), ownCPU()
	output, err := cmd.Output()
	c.wall, c.mockCPU = append(c.wall, milliseconds(time.Since(began))), append(c.mockCPU, milliseconds(ownCPU()-mockBefore))
	if passed := strings.Count(string(output), c.passed); err != nil || passed != c.servers {
		b.Fatalf("%s: %d of %d passed: %v\n%.2000s", cmd, passed, c.servers, err, output)
	}
	c.cpu = append(c.cpu, milliseconds(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()))
}

// peakMiB asks GNU time: a direct child of this process would start out with our own peak.
func (c *contender) peakMiB(b *testing.B) float64 {
	var peaks []float64
	for range 3 {
		var stderr strings.Builder
		cmd := c.user.Command("time", append([]string{"-f", "%M"}, c.command...)...)
		cmd.Stderr = &stderr
		if err := cmd.Run(); err != nil {
			b.Fatal(err, stderr.String())
		}
		fields := strings.Fields(stderr.String())
		kib, _ := strconv.ParseFloat(fields[len(fields)-1], 64)
		peaks = append(peaks, kib/1024)
	}
	return median(peaks)
}

func takeTurns(b *testing.B, contenders ...*contender) {
	for range turns {
		for _, c := range contenders {
			c.run(b)
		}
	}
}

func compare(b *testing.B, unit string, ours, theirs float64) {
	b.ReportMetric(ours, unit)
	b.ReportMetric(theirs, unit+"/peer")
	b.ReportMetric(theirs/ours, unit+"/ratio")
}

// leastRatio is that of the turn that went worst for mcptray.
func leastRatio(ours, theirs []float64) float64 {
	least := math.Inf(1)
	for turn := range ours {
		least = min(least, theirs[turn]/ours[turn])
	}
	return least
}

func BenchmarkBesideMcporter(b *testing.B) {
	for _, c := range []struct{ servers, ports int }{{20, 1}, {200, 1}, {20, 20}, {200, 200}} {
		b.Run(fmt.Sprintf("servers=%d/ports=%d", c.servers, c.ports), func(b *testing.B) {
			user, servers := newUser(b), mockServers(b, c.servers, c.ports)
			ours, theirs := mcptray(user, servers), mcporter(user, servers)
			takeTurns(b, ours, theirs)
			compare(b, "wall-ms", median(ours.wall), median(theirs.wall))
			compare(b, "cpu-ms", median(ours.cpu), median(theirs.cpu))
			b.ReportMetric(leastRatio(ours.wall, theirs.wall), "wall-ms/least-ratio")
			b.ReportMetric(leastRatio(ours.cpu, theirs.cpu), "cpu-ms/least-ratio")
			compare(b, "peak-MiB", ours.peakMiB(b), theirs.peakMiB(b))
			b.ReportMetric(median(ours.mockCPU), "mock-cpu-ms")
		})
	}
}

func BenchmarkTenTimesTheServers(b *testing.B) {
	for _, perPort := range []int{2000, 1} {
		b.Run(fmt.Sprint("servers-a-port=", perPort), func(b *testing.B) {
			user := newUser(b)
			few, many := mcptray(user, mockServers(b, 200, max(200/perPort, 1))), mcptray(user, mockServers(b, 2000, 2000/perPort))
			for _, c := range []*contender{few, many} {
				c.command = slices.Concat([]string{"prlimit", "--nofile=1024"}, c.command)
			}
			takeTurns(b, few, many)
			b.ReportMetric(median(many.wall), "wall-ms")
			b.ReportMetric(median(many.wall)/median(few.wall), "wall-ratio")
			b.ReportMetric(median(many.cpu)/median(few.cpu), "cpu-ratio")
			b.ReportMetric(many.peakMiB(b), "peak-MiB")
		})
	}
}

// realServers gives count servers from npm, each with a launch of its own.
func realServers(user *apptest.User, count int) apptest.Servers {
	kinds, servers := []string{"everything", "filesystem", "memory", "sequential-thinking"}, apptest.Servers{}
	for i := range count {
		kind := kinds[i%len(kinds)]
		entry := apptest.Entry{
			Command: absolute("../e2e/servers/node_modules/.bin/mcp-server-" + kind),
			Env:     map[string]string{"COPY": strconv.Itoa(i)},
		}
		if kind == "filesystem" {
			entry.Args = []string{user.Home}
		}
		servers[kind+strconv.Itoa(i)] = entry
	}
	return servers
}

func BenchmarkStdioBesideTheFloor(b *testing.B) {
	for _, count := range []int{4, 12} {
		b.Run(fmt.Sprint("servers=", count), func(b *testing.B) {
			user := newUser(b)
			servers := realServers(user, count)
			ours := mcptray(user, servers)
			var floors []float64
			for range turns {
				ours.run(b)
				var floor struct{ MS float64 } // by its own clock, which leaves out the start of Node
				output, _ := user.Command("node", absolute("peer/floor.mjs"), writeConfig(user, servers)).Output()
				if err := json.Unmarshal(output, &floor); err != nil || strings.Contains(string(output), "null") {
					b.Fatalf("%v: %s", err, output)
				}
				floors = append(floors, floor.MS)
			}
			b.ReportMetric(median(ours.wall), "wall-ms")
			b.ReportMetric(median(floors), "floor-ms")
			b.ReportMetric(median(ours.wall)/median(floors), "ratio")
		})
	}
}

// A false timeout would fail the run.
func BenchmarkFiftyStdioServers(b *testing.B) {
	user := newUser(b)
	report, slowest := user.Check("--config", writeConfig(user, realServers(user, 50))), 0
	for _, row := range report.Servers {
		if row.State != "ok" {
			b.Fatalf("%+v", row)
		}
		slowest = max(slowest, *row.MS)
	}
	b.ReportMetric(float64(len(report.Servers)), "ok")
	b.ReportMetric(float64(slowest), "slowest-ms")
}

func BenchmarkBesideAHungServer(b *testing.B) {
	user, servers := newUser(b), mockServers(b, 20, 20)
	servers["hung"] = apptest.Entry{URL: mcptest.NewServer(b, mcptest.On("initialize", mcptest.Exchange.Hang)).URL}
	slowest := 0
	for _, row := range user.Check("--timeout", "3", "--config", writeConfig(user, servers)).Servers {
		if row.Name != "hung" {
			slowest = max(slowest, *row.MS)
		}
	}
	b.ReportMetric(float64(slowest), "slowest-other-ms")
}
