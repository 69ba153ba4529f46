//go:build bench && e2e && linux

package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

func residentMiB(b *testing.B, p *apptest.Process) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		b.Fatal(err)
	}
	kib, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	return kib / 1024
}

// cpuTime sums the scheduler's own count, which is finer than clock ticks, over all threads.
func cpuTime(p *apptest.Process) (sum time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.Process.Pid))
	for _, thread := range threads {
		content, _ := os.ReadFile(thread)
		first, _, _ := strings.Cut(string(content), " ")
		nanoseconds, _ := strconv.Atoi(first)
		sum += time.Duration(nanoseconds)
	}
	return sum
}

func onDesktop(b *testing.B, servers apptest.Servers) (*desktoptest.Desktop, *apptest.User) {
	d, user := desktoptest.New(b), newUser(b)
	d.Join(user)
	user.WriteServers(".cursor/mcp.json", servers)
	return d, user
}

func BenchmarkIdleTray(b *testing.B) {
	d, user := onDesktop(b, mockServers(b, 20, 20))
	user.RecordOpening()
	tray := user.Start()
	menu := d.MenuOf(tray)
	menu.Await("20 of 20 answering")
	for range 10 { // memory as it settles, not as it starts
		menu.Click("Refresh now")
		time.Sleep(500 * time.Millisecond)
	}
	const idle = 2 * time.Minute
	b.ReportMetric(residentMiB(b, tray), "RSS-MiB-while-checking")
	time.Sleep(5 * time.Second)
	before, resident := cpuTime(tray), residentMiB(b, tray)
	time.Sleep(idle)
	b.ReportMetric(100*float64(cpuTime(tray)-before)/float64(idle), "%-of-a-core")
	b.ReportMetric(max(resident, residentMiB(b, tray)), "RSS-MiB") // it may grow or shrink meanwhile

	menu.Click("Details")
	mcptest.Eventually(b, "the page has been read", func() bool {
		file, _ := os.ReadFile(filepath.Join(user.Home, apptest.Opened))
		response, err := http.Get(apptest.LinkIn(string(file)))
		if err != nil {
			return false
		}
		_, _ = io.Copy(io.Discard, response.Body)
		return response.Body.Close() == nil
	})
	menu.Click("Refresh now")
	time.Sleep(5 * time.Second)
	b.ReportMetric(residentMiB(b, tray), "RSS-MiB-after-Details")
}

// BenchmarkLaunch times the panel's word that it has taken the icon, and then the first green pixels.
func BenchmarkLaunch(b *testing.B) {
	d, user := onDesktop(b, mockServers(b, 20, 20))
	taken := make(chan *dbus.Signal, 16)
	if err := d.Bus.AddMatchSignal(dbus.WithMatchMember("StatusNotifierItemRegistered")); err != nil {
		b.Fatal(err)
	}
	d.Bus.Signal(taken)
	var registered, green []float64
	for range turns {
		began := time.Now()
		tray := user.Start()
		<-taken
		registered = append(registered, milliseconds(time.Since(began)))
		d.AwaitIcon(desktoptest.Green)
		green = append(green, milliseconds(time.Since(began)))
		tray.Stop()
		d.AwaitIcon(desktoptest.None)
		time.Sleep(time.Second)
	}
	b.ReportMetric(median(registered), "registered-ms")
	b.ReportMetric(median(green), "green-ms")
}

// BenchmarkNoticing times a stop and a start until they are notified, with no click.
func BenchmarkNoticing(b *testing.B) {
	servers := apptest.Servers{}
	var listeners []*mcptest.Server
	for i := range turns {
		listeners = append(listeners, mcptest.NewServer(b, nil))
		servers[fmt.Sprint("s", i)] = apptest.Entry{URL: listeners[i].URL}
	}
	d, user := onDesktop(b, servers)
	d.MenuOf(user.Start()).Await("9 of 9 answering")
	mcptest.Eventually(b, "the first start's notification", func() bool { return len(d.Notifications()) == 1 })
	shown, longest := 1, time.Duration(0)
	for i, listener := range listeners {
		for _, change := range []func(){listener.Stop, listener.Start} {
			time.Sleep(time.Duration(i) * 2 * time.Second / turns) // meet the tick at every phase
			began := time.Now()
			change()
			shown++
			mcptest.Eventually(b, "a notification", func() bool { return len(d.Notifications()) == shown })
			longest = max(longest, time.Since(began))
		}
		time.Sleep(12 * time.Second) // or the next changes would be held back as part of a burst
	}
	b.ReportMetric(longest.Seconds(), "longest-s")
}
