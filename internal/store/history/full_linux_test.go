package history

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"mcptray/internal/health"
	"mcptray/internal/testkit/mcptest"
)

// ranInChild runs the calling test in a process of its own, since a limit on files would also hit go test's log.
func ranInChild(t *testing.T) bool {
	const variable = "HISTORY_TEST_LIMITED"
	if os.Getenv(variable) != "" {
		return false
	}
	child := exec.Command(mcptest.Command(), "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
	return true
}

// limitFiles makes writes past a size fail, as on a full disk, until lift is called.
func limitFiles(t *testing.T, size int) (lift func()) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	set := func(limit syscall.Rlimit) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
			t.Fatal(err)
		}
	}
	set(syscall.Rlimit{Cur: uint64(size), Max: usual.Max})
	return func() { set(usual) }
}

func TestFileThatCannotGrowIsKeptAndGoesOn(t *testing.T) {
	if ranInChild(t) {
		return
	}
	page := os.Getpagesize()
	for _, size := range []int{0, 100, page, 2 * page, 3*page + 1, 4 * page, 8 * page} {
		for _, hasPast := range []bool{false, true} {
			d, past := newDiary(t), ""
			if hasPast {
				d.note(server("a", health.OK))
				past = "ok 0-10, "
			}
			lift := limitFiles(t, size)
			d.watch(10 * time.Minute)
			for i := range 300 {
				d.Consume(checked(listing(strconv.Itoa(i), "read", "write")))
			}
			for _, state := range []health.State{health.Dead, health.Warn} {
				d.note(server("a", state))
				d.watch(10 * time.Minute)
			}
			d.expect("a", past+"dead 10-20, warn 20-30")
			whileFull := d.problem()

			lift()
			d.flush()
			aside, _ := filepath.Glob(d.store.Path(fileName + ".*"))
			if whileFull != health.CauseStoreFailed || d.problem() != "" || len(aside) > 0 {
				t.Errorf("with %d bytes: the problem was %q and is %q; set aside: %q", size, whileFull, d.problem(), aside)
			}
			d.restart(0)
			d.expect("a", past+"dead 10-20, warn 20-30")
			d.expect("299", "ok 10-30")
		}
	}
}
