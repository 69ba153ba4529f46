package signin

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"testing"
)

const (
	racerVariable = "SIGNIN_TEST_RACER"
	raceRounds    = 10
)

// race is a process that prints a line when it is about to ask, and then one for each token.
func race(stateDir, keyringDir, url string) {
	manager := newTestManager(stateDir, &fileKeyring{dir: keyringDir})
	fmt.Println("asking")
	for range raceRounds {
		token, missing := manager.Token(context.Background(), url, "")
		fmt.Println(token + string(missing.Cause))
	}
}

func (w *world) startRacer() (*exec.Cmd, *bufio.Scanner) {
	self, err := os.Executable()
	if err != nil {
		w.t.Fatal(err)
	}
	cmd := exec.CommandContext(w.t.Context(), self, w.stateDir, w.secrets.dir, w.url)
	cmd.Env = append(os.Environ(), racerVariable+"=1", "GORACE=atexit_sleep_ms=0")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewScanner(out)
	if !lines.Scan() {
		w.t.Fatal("the racer did not start")
	}
	return cmd, lines
}

func TestTwoProcessesNeverSpendOneRefreshToken(t *testing.T) {
	for lifetime, refreshes := range map[int]int{3600: 1, expiring: 2 * raceRounds} {
		w := signedIn(t, expired)
		var racers []*bufio.Scanner
		// The issuer answers nobody until both are under way.
		w.issuer.with(func() {
			w.issuer.lifetime = lifetime
			for range 2 {
				_, lines := w.startRacer()
				racers = append(racers, lines)
			}
		})
		for _, lines := range racers {
			for range raceRounds {
				if !lines.Scan() || !w.issuer.accepts(lines.Text()) {
					t.Fatalf("lifetime %d: a racer got %q", lifetime, lines.Text())
				}
			}
		}
		w.expectRefreshes(refreshes)
	}
}

func TestAKilledProcessLeavesNoLock(t *testing.T) {
	w := signedIn(t, expired)
	arrived := make(chan struct{})
	w.issuer.route("/token", func(_ http.ResponseWriter, r *http.Request) {
		w.issuer.routes["/token"] = w.issuer.token
		_, _ = io.Copy(io.Discard, r.Body)
		close(arrived)
		<-r.Context().Done()
	})
	racer, _ := w.startRacer()
	<-arrived
	if err := racer.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	w.token("")
	w.expectRefreshes(1)
}
