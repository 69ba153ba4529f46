//go:build unix

package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"mcptray/internal/health"
)

func TestOnlyTheUserCanRead(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	s := writer(t, filepath.Join(t.TempDir(), "state"))
	s.SaveChoices(Choices{})
	equal(t, os.Chmod(s.Path(choicesFile), 0o644), nil)
	s.SaveChoices(someChoices)
	s.SaveResults(nil)
	for name, want := range map[string]fs.FileMode{"": 0o700, choicesFile: 0o600, resultsFile: 0o600, "instance.lock": 0o600} {
		info, err := os.Stat(s.Path(name))
		if err != nil || info.Mode().Perm() != want {
			t.Errorf("%q: %v, %v", name, info, err)
		}
	}
}

// ordinaryUsersFolder also gives up root's right to write anywhere, until the test ends.
func ordinaryUsersFolder(t *testing.T) string {
	const nobody = 65534
	if os.Geteuid() == 0 {
		if err := syscall.Seteuid(nobody); err != nil {
			t.Skip("root cannot be refused a write:", err)
		}
		t.Cleanup(func() { equal(t, syscall.Seteuid(0), nil) })
		t.Setenv("TMPDIR", "/tmp") // root's own may be closed to others
	}
	return t.TempDir()
}

func TestAReadOnlyFolderStillGivesItsChoices(t *testing.T) {
	dir := ordinaryUsersFolder(t)
	earlier := writer(t, dir)
	earlier.SaveChoices(someChoices)
	earlier.Close()
	equal(t, os.Chmod(dir, 0o500), nil)

	s := writer(t, dir)
	s.SaveChoices(Choices{})
	equal(t, s.Choices(), someChoices)
	denied := health.Reason{Cause: health.CauseStoreFailed, Quote: "permission denied"}
	if problems := s.Problems(); len(problems) != 1 || problems[0].Reason != denied {
		t.Errorf("got %+v", problems)
	}

	equal(t, os.Chmod(dir, 0o700), nil)
	s.SaveChoices(Choices{})
	equal(t, s.Choices(), Choices{})
	equal(t, causes(s), nil)
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	t.Setenv("XDG_STATE_HOME", "relative")
	if runtime.GOOS == "darwin" {
		equal(t, DefaultDir(), "/home/me/Library/Application Support/mcptray")
		return
	}
	equal(t, DefaultDir(), "/home/me/.local/state/mcptray")
	t.Setenv("HOME", "")
	equal(t, DefaultDir(), "")
	t.Setenv("XDG_STATE_HOME", "/state")
	equal(t, DefaultDir(), "/state/mcptray")
}
