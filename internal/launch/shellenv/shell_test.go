//go:build unix

package shellenv

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcptray/internal/testkit/mcptest"
)

func TestMain(m *testing.M) {
	mcptest.ServeIfChild()
	m.Run()
}

// logIn leaves the process with a desktop session's bare environment, and a start-up file.
func logIn(t *testing.T, shell, profile string) {
	home, before := t.TempDir(), os.Environ()
	if err := os.WriteFile(filepath.Join(home, ".profile"), []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	replace := func(pairs ...string) {
		os.Clearenv()
		for _, pair := range pairs {
			name, value, _ := strings.Cut(pair, "=")
			_ = os.Setenv(name, value)
		}
	}
	t.Cleanup(func() { replace(before...) })
	replace("HOME="+home, "SHELL="+shell, "PATH=/usr/bin:/bin", "KEPT=ours", "EMPTY=")
}

func expectVariables(t *testing.T, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if got := os.Getenv(name); got != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
}

func TestImport(t *testing.T) {
	const profile = `
echo Welcome; printf 'NOISE=1\000no line end'; echo a warning >&2
read -r answer
export TOKEN='два слова=1
second line' KEPT=shells EMPTY=shells PATH=/opt/node/bin:/bin:/opt/uv
case $- in *i*) export INTERACTIVE=yes;; esac
NOT_EXPORTED=1
trap 'echo FAREWELL=1' EXIT
cd /`
	for _, name := range []string{"sh", "bash"} {
		t.Run(name, func(t *testing.T) {
			shell, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			logIn(t, shell, profile)
			if err := new(Shell).Import(t.Context()); err != nil {
				t.Fatal(err)
			}
			expectVariables(t, map[string]string{
				"TOKEN": "два слова=1\nsecond line", "INTERACTIVE": "yes", "PATH": "/opt/node/bin:/bin:/opt/uv:/usr/bin",
				"KEPT": "ours", "EMPTY": "", "NOISE": "", "FAREWELL": "", "NOT_EXPORTED": "", "PWD": "", "SHLVL": "",
			})
		})
	}
}

func TestAFailingShellChangesNothing(t *testing.T) {
	for name, c := range map[string]struct{ shell, profile string }{
		"missing":  {"/no/such/shell", ""},
		"leaves":   {"/bin/sh", "export TOKEN=1; exit 3"},
		"replaced": {"/bin/sh", "export TOKEN=1; exec env"},
		"floods":   {"/bin/sh", "export TOKEN=1; yes"},
	} {
		t.Run(name, func(t *testing.T) {
			logIn(t, c.shell, c.profile)
			if err := new(Shell).Import(t.Context()); err == nil {
				t.Error("no error")
			}
			expectVariables(t, map[string]string{"TOKEN": "", "PATH": "/usr/bin:/bin"})
		})
	}
}

// startsAServer is a line of a profile that leaves a process running.
func startsAServer(witness *mcptest.Witness) string {
	variables := mcptest.BehaviourVariable + "=mute " + mcptest.WitnessVariable + "=" + witness.Address
	return "sleep 60 | " + variables + " '" + mcptest.Command() + "'"
}

func TestAHungShellTimesOut(t *testing.T) {
	logIn(t, "/bin/sh", "export TOKEN=1; sleep 60")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := new(Shell).Import(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	expectVariables(t, map[string]string{"TOKEN": ""})
}

func TestAnAbandonedShellLeavesNoProcess(t *testing.T) {
	witness := mcptest.NewWitness(t)
	logIn(t, "/bin/sh", startsAServer(witness))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- new(Shell).Import(ctx) }()
	mcptest.Eventually(t, "the profile runs", func() bool { return witness.Started() == 1 })
	cancel()
	if <-ended == nil {
		t.Error("a cancelled import reports success")
	}
	mcptest.Eventually(t, "its process ends", func() bool { return witness.Alive() == 0 })
}

func TestABackgroundJobThatHoldsTheOutputIsNotAwaited(t *testing.T) {
	logIn(t, "/bin/sh", "export TOKEN=1; sleep 60 &")
	if err := new(Shell).Import(t.Context()); err != nil {
		t.Fatal(err)
	}
	expectVariables(t, map[string]string{"TOKEN": "1"})
}

func TestChosenFoldersStayFirstAndTheSystemsGoLast(t *testing.T) {
	logIn(t, "/bin/sh", "export PATH=/opt/homebrew/bin:/usr/bin:/bin")
	t.Setenv("PATH", "/usr/bin:/opt/chosen:/bin:/usr/sbin/")
	if err := new(Shell).Import(t.Context()); err != nil {
		t.Fatal(err)
	}
	expectVariables(t, map[string]string{"PATH": "/opt/chosen:/opt/homebrew/bin:/usr/bin:/bin:/usr/sbin/"})
}

func TestASecondImportReplacesTheFirst(t *testing.T) {
	logIn(t, "/bin/sh", "export TOKEN=old GONE=1 PATH=/opt/node18:/usr/bin")
	var shell Shell
	if err := shell.Import(t.Context()); err != nil {
		t.Fatal(err)
	}
	edited := "export TOKEN=new KEPT=shells PATH=/opt/node24:/usr/bin"
	if err := errors.Join(os.WriteFile(os.Getenv("HOME")+"/.profile", []byte(edited), 0o600), shell.Import(t.Context())); err != nil {
		t.Fatal(err)
	}
	expectVariables(t, map[string]string{"TOKEN": "new", "GONE": "", "KEPT": "ours", "PATH": "/opt/node24:/usr/bin:/bin"})
}
