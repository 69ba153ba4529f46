//go:build !windows

package autostart

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcptray/internal/testkit/mcptest"
)

const program = "/opt/my tools/mcptray"

func useScratchPlace(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
}

func installed(t *testing.T) string {
	content, err := os.ReadFile(Place())
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestDesktopEntryQuotesAsTheSpecificationSays(t *testing.T) {
	const want = `Exec="/opt/my tools/mcptray" --config "/home/я/my files/mcp.json" "" "C:\\\\with space\\\\" "say \\"hi\\"" "it's" ` +
		`"\\$HOME \\` + "`" + `id\\` + "`" + ` \\$(id)" "100%%" "%%f" "<a>&b;#~*" "line\nbreak` + "\ttab\"\n"
	got := desktopEntry(append([]string{program}, awkward...))
	if !strings.HasPrefix(got, "[Desktop Entry]\n") || !strings.HasSuffix(got, "\n"+want) {
		t.Errorf("got\n%s\nwant it to end with\n%s", got, want)
	}
}

func TestGLibStartsTheEntryWithItsFlags(t *testing.T) {
	gio, err := exec.LookPath("gio")
	if err != nil || runtime.GOOS == "darwin" {
		t.Skip("needs GLib's gio")
	}
	useScratchPlace(t)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	script := filepath.Join(t.TempDir(), "my program")
	write(t, script, "#!/bin/sh\nprintf '%s\\0' \"$@\" > \"$0.part\" && mv \"$0.part\" \"$0.args\"\n")
	if err := enable(script, "", awkward); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(gio, "launch", Place()).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var got []byte
	mcptest.Eventually(t, "the program has run", func() bool {
		got, err = os.ReadFile(script + ".args")
		return err == nil
	})
	if want := strings.Join(awkward, "\x00") + "\x00"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLaunchAgentKeepsTheFlags(t *testing.T) {
	var plist struct {
		Keys      []string   `xml:"dict>key"`
		Strings   []string   `xml:"dict>string"`
		Trues     []xml.Name `xml:"dict>true"`
		Arguments []string   `xml:"dict>array>string"`
	}
	command := append([]string{program}, awkward...)
	if err := xml.Unmarshal([]byte(launchAgent(command)), &plist); err != nil {
		t.Fatal(err)
	}
	// With KeepAlive, Quit would only restart it.
	keys := []string{"Label", "RunAtLoad", "ProcessType", "LimitLoadToSessionType", "ProgramArguments"}
	if !slices.Equal(plist.Arguments, command) || !slices.Equal(plist.Keys, keys) || plist.Strings[0] != agentLabel || len(plist.Trues) != 1 {
		t.Errorf("got %q", plist)
	}
}

func TestEntryThatTheDesktopTurnedOffIsOff(t *testing.T) {
	useScratchPlace(t)
	for _, line := range []string{"Hidden=true", "X-GNOME-Autostart-enabled=false"} {
		if err := enable(program, "", nil); err != nil || !Enabled() {
			t.Fatal("not enabled", err)
		}
		if write(t, Place(), installed(t)+line+"\n"); Enabled() {
			t.Errorf("enabled despite %s", line)
		}
	}
}

func TestLinkThatOutlastsAnUpgradeIsPreferred(t *testing.T) {
	useScratchPlace(t)
	dir := t.TempDir()
	versioned, link, other := filepath.Join(dir, "mcptray-1.0"), filepath.Join(dir, "linked"), filepath.Join(dir, "other")
	write(t, versioned, "")
	write(t, other, "")
	if err := os.Symlink(versioned, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	for calledAs, want := range map[string]string{"linked": link, link: link, "other": versioned, "missing": versioned} {
		if err := enable(versioned, calledAs, nil); err != nil || !strings.Contains(installed(t), want) {
			t.Errorf("called as %s: error %v, with\n%s", calledAs, err, installed(t))
		}
	}
}

func TestWithNoHomeTheCurrentFolderIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("HOME", "")
	if err := os.Mkdir("autostart", 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, "autostart/mcptray.desktop", "")
	if enable(program, "", nil) == nil || Enabled() || Disable() != nil {
		t.Error("it has found a place")
	}
	if _, err := os.Stat("autostart/mcptray.desktop"); err != nil {
		t.Error(err)
	}
}
