//go:build e2e && linux

// Package clienttest runs the real AI clients that e2e/clients pins: in a scratch home, with
// dummy keys, against a mock model, and with no network but loopback.
package clienttest

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const isolatedVariable = "MCPTRAY_TEST_ISOLATED"

// Isolated runs the calling test once more, in namespaces of its own, and reports whether this is that run.
// Begin a test with: if !clienttest.Isolated(t) { return }.
//
// There the only network is loopback, the only processes are the test's, and all of them end with it.
// Such tests share nothing, so they run in parallel.
func Isolated(t *testing.T) bool {
	t.Helper()
	if inside() {
		return true
	}
	t.Parallel()
	output := rerun(t, "-test.v", "-test.run="+exactly(t.Name()))
	if !strings.Contains(output, "--- PASS: "+t.Name()+" ") {
		t.Fatal("the isolated test did not run")
	}
	return false
}

// IsolatedBenchmark is Isolated for a benchmark, whose metrics it passes on.
func IsolatedBenchmark(b *testing.B) bool {
	b.Helper()
	if inside() {
		return true
	}
	output := rerun(b, "-test.run=^$", "-test.benchtime=1x", "-test.bench="+exactly(b.Name()))
	result := regexp.MustCompile(`(?m)^Benchmark\S+\s+1\s+(.+)$`).FindStringSubmatch(output)
	if result == nil {
		b.Fatal("the isolated benchmark did not run")
	}
	b.ReportMetric(0, "ns/op")
	for metric := range slices.Chunk(strings.Fields(result[1]), 2) {
		value, err := strconv.ParseFloat(metric[0], 64)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(value, metric[1])
	}
	return false
}

// HideOtherScreens prepares an isolated run for a desktop. X would take the sockets of the screens outside for stale ones.
func HideOtherScreens(t testing.TB) {
	t.Helper()
	const sockets = "/tmp/.X11-unix"
	if !inside() {
		t.Fatal("only an isolated run has mounts of its own")
	}
	if err := errors.Join(os.MkdirAll(sockets, 0o777), syscall.Mount("tmpfs", sockets, "tmpfs", 0, "")); err != nil {
		t.Fatal(err)
	}
}

func inside() bool { return os.Getenv(isolatedVariable) != "" }

func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

func rerun(t testing.TB, flags ...string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// The shell stays, as the first process, to reap the orphans.
	cmd := exec.Command("unshare", append([]string{
		"--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child",
		"sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?`, "sh", self, "-test.timeout=10m",
	}, flags...)...)
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	output, err := cmd.CombinedOutput()
	if _, isTest := t.(*testing.T); isTest || err != nil { // a benchmark's log is always printed
		// Indented, so that go test does not take the lines for this run's own.
		t.Log("\n| " + strings.ReplaceAll(strings.TrimSpace(string(output)), "\n", "\n| "))
	}
	if err != nil {
		t.Fatalf("the isolated run failed: %v", err)
	}
	return string(output)
}
