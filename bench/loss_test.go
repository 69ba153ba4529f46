//go:build bench && e2e && linux

package bench

import (
	"fmt"
	"os"
	"testing"
	"time"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/holdertest"
	"mcptray/internal/testkit/kerneltest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// BenchmarkLoss times kill -9 of a client's copy until the alarm, and a new copy until the warning clears.
func BenchmarkLoss(b *testing.B) {
	b.Run("this-kernel", func(b *testing.B) { timeLosses(b, "") })
	for _, kernel := range []kerneltest.Kernel{kerneltest.Before615, kerneltest.Before53} {
		b.Run("before-"+string(kernel), func(b *testing.B) { timeLosses(b, kernel) })
	}
}

func timeLosses(b *testing.B, kernel kerneltest.Kernel) {
	user, servers := newUser(b), apptest.Servers{}
	for i := range 3 {
		name := fmt.Sprint("s", i)
		servers[name] = apptest.Entry{
			Command: mcptest.Command(), Args: []string{name}, Env: map[string]string{mcptest.BehaviourVariable: "healthy"},
		}
	}
	user.WriteServers(".claude.json", servers)
	cmd := livetest.Command(user)
	if kernel != "" {
		cmd = kernel.Wrap(cmd)
	}
	watch := livetest.Start(b, cmd)
	for name := range servers {
		watch.Await(name, "ok")
	}
	client := holdertest.Start(b, user.Home, "claude")
	serve := func(name string) {
		client.Serve([]string{mcptest.BehaviourVariable + "=healthy"}, mcptest.Command(), name)
	}
	for name := range servers {
		serve(name)
	}
	var alarms []string
	var told, cleared time.Duration
	for name := range servers {
		held := watch.Await(name, "ok connected").Live[0]
		began := time.Now()
		watch.Signal(held, os.Kill)
		alarms = append(alarms, name+" client-lost")
		watch.WantAlarms(alarms...)
		told = max(told, time.Since(began))

		began = time.Now()
		serve(name)
		watch.Await(name, "ok connected")
		cleared = max(cleared, time.Since(began))
		time.Sleep(12 * time.Second) // or the next alarm would be held back as part of a burst
	}
	b.ReportMetric(told.Seconds(), "longest-alarm-s")
	b.ReportMetric(cleared.Seconds(), "longest-clearing-s")
}
