//go:build e2e && linux

package e2e

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/desktoptest"
)

// clickDetails starts a tray with no listen setting, and gives what the browser would have on its command line.
func clickDetails(t *testing.T) (s *seat, argument string) {
	servers, _ := numbered(t, 1)
	s = sitAt(t, desktoptest.New(t), "", servers)
	s.menu.Await("1 of 1 answering")
	s.menu.Click("Details…")
	return s, strings.TrimSpace(s.awaitFile(apptest.Opened, "\n"))
}

func asNobody(program string, args ...string) string {
	const nobody = 65534
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = "/", []string{"LANG=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, _ := cmd.CombinedOutput() // the caller looks at what it says
	return string(output)
}

func TestDetailsGivesAnotherAccountNothing(t *testing.T) {
	s, argument := clickDetails(t)
	// A browser in a Snap reads only what is in the home folder and not hidden.
	if filepath.Dir(argument) != s.user.Home || strings.HasPrefix(filepath.Base(argument), ".") {
		t.Fatalf("the browser is given %s", argument)
	}
	for _, folder := range []string{s.user.Home, filepath.Dir(s.user.Home)} { // as on many systems
		if err := os.Chmod(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if got := asNobody("cat", argument); !strings.Contains(got, "Permission denied") {
		t.Errorf("the file gives %q", got)
	}
	link, err := url.Parse(apptest.LinkIn(argument))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/", "/plugin/mcp-status", "/plugin/mcp-status?refresh=1", "/metrics", "/live", "/summary"} {
		if got := asNobody("curl", "-si", "-m", "30", "http://"+link.Host+path); !strings.HasPrefix(got, "HTTP/1.1 403") {
			t.Errorf("%s gives %q", path, got)
		}
	}

	s.menu.Click("Details…") // a second file, which is never used
	s.awaitFile(apptest.Opened, "\n"+s.user.Home)
	s.quit()
	if left, _ := filepath.Glob(filepath.Join(s.user.Home, "*.html")); len(left) > 0 {
		t.Errorf("%q are left", left)
	}
}

func TestDetailsOpensInChromium(t *testing.T) { testDetailsOpensIn(t, "chromium") }
func TestDetailsOpensInFirefox(t *testing.T)  { testDetailsOpensIn(t, "firefox-esr") }

func testDetailsOpensIn(t *testing.T, program string) {
	if !clienttest.Isolated(t) {
		return
	}
	clienttest.HideOtherScreens(t)
	browser, err := exec.LookPath(program)
	if err != nil {
		t.Fatal(err)
	}
	s, argument := clickDetails(t)
	defer s.quit()
	script, _ := filepath.Abs("browser/details.js")
	test := s.user.Command("node", "--test-reporter=spec", script)
	test.Env = append(test.Env, "BROWSER="+browser, "OPENED="+argument)
	if output, err := test.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if _, err := os.Stat(argument); err == nil {
		t.Error("the file is left")
	}
}
