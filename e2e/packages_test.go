//go:build e2e && linux

package e2e

import (
	"bytes"
	"debug/buildinfo"
	"debug/pe"
	encoding "encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/mcptest"
)

// tool runs a program in a folder, with the developer's own environment, and gives its output.
func tool(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// clone copies what is committed, with no tags and no remote.
func clone(t *testing.T, dir string) string {
	tool(t, "", "git", "clone", "--no-tags", "file://"+tool(t, "", "git", "rev-parse", "--show-toplevel"), dir)
	tool(t, dir, "git", "remote", "remove", "origin")
	return dir
}

// A release is what packaging/release made of the last commit, for this machine's architecture.
type release struct{ dist, version string }

var builtRelease *release

// theRelease builds it once for all tests.
func theRelease(t *testing.T) *release {
	if builtRelease == nil {
		dir, err := os.MkdirTemp(filepath.Dir(binary), "clone")
		if err != nil {
			t.Fatal(err)
		}
		tool(t, clone(t, dir), "packaging/release", runtime.GOARCH)
		builtRelease = &release{filepath.Join(dir, "dist"), tool(t, dir, "packaging/version")}
	}
	return builtRelease
}

func (r *release) file(ending string) string {
	return filepath.Join(r.dist, "mcptray_"+r.version+"_"+ending)
}

func (r *release) unpack(t *testing.T, system string) string {
	dir := t.TempDir()
	if system == "windows" {
		tool(t, dir, "unzip", r.file("windows_"+runtime.GOARCH+".zip"))
	} else {
		tool(t, dir, "tar", "-xzf", r.file("linux_"+runtime.GOARCH+".tar.gz"))
	}
	return dir
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// wantARealCheck runs an installed mcptray from a scratch home.
func wantARealCheck(t *testing.T, installed string) {
	t.Helper()
	user := apptest.NewUser(t, installed)
	wantVerdicts(t, user.Check("--config", user.WriteServers("mcp.json", apptest.Servers{
		"memory": {Command: npmFile(t, ".bin/mcp-server-memory")},
		"db":     {URL: mcptest.NewServer(t, nil).URL},
		"gone":   {URL: "http://" + mcptest.FreeAddress(t)},
	})), map[string]string{"memory": "ok 9", "db": "ok 3", "gone": "dead refused"})
}

func TestChecksumsCoverEveryPackage(t *testing.T) {
	r := theRelease(t)
	verified := tool(t, r.dist, "sha256sum", "--check", "checksums.txt") + "\n"
	for _, ending := range []string{"linux_%s.tar.gz", "windows_%s.zip", "%s.deb"} {
		if name := filepath.Base(r.file(fmt.Sprintf(ending, runtime.GOARCH))); !strings.Contains(verified, name+": OK\n") {
			t.Errorf("no %s in:\n%s", name, verified)
		}
	}
}

func TestArchivesHoldPortableBuilds(t *testing.T) {
	for system, programs := range map[string][]string{"linux": {"mcptray"}, "windows": {"mcptray.exe", "mcptrayw.exe"}} {
		dir := theRelease(t).unpack(t, system)
		if !bytes.HasPrefix(readFile(t, dir, "LICENSE"), []byte("MIT")) {
			t.Errorf("%s has another licence", system)
		}
		for _, name := range programs {
			info, err := buildinfo.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			for key, value := range map[string]string{"GOOS": system, "CGO_ENABLED": "0", "-trimpath": "true"} {
				if !slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}) {
					t.Errorf("%s is not built with %s=%s: %v", name, key, value, info.Settings)
				}
			}
		}
	}
}

func TestWindowsProgramsHaveTheirSubsystemsAndResources(t *testing.T) {
	r, icon := theRelease(t), readFile(t, "../assets/icons/app.ico")
	version, _ := encoding.Append(nil, encoding.LittleEndian, utf16.Encode([]rune(r.version)))
	resources := map[string][]byte{"icon": icon[len(icon)-500:], "version": version, "DPI manifest": []byte(">permonitorv2,")}
	dir := r.unpack(t, "windows")
	subsystems := map[string]uint16{"mcptray.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, "mcptrayw.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_GUI}
	for name, subsystem := range subsystems {
		exe, err := pe.NewFile(bytes.NewReader(readFile(t, dir, name)))
		if err != nil || exe.Section(".rsrc") == nil {
			t.Fatalf("%s has no resources: %v", name, err)
		}
		if got := exe.OptionalHeader.(*pe.OptionalHeader64).Subsystem; got != subsystem || len(exe.Symbols) > 0 {
			t.Errorf("%s has subsystem %d and %d symbols", name, got, len(exe.Symbols))
		}
		section, _ := exe.Section(".rsrc").Data()
		for what, part := range resources {
			if !bytes.Contains(section, part) {
				t.Errorf("%s has no %s", name, what)
			}
		}
	}
}

func TestTheDebInstallsAndWorks(t *testing.T) {
	const installed = "/usr/bin/mcptray"
	if _, err := os.Stat(installed); err == nil || os.Geteuid() != 0 {
		t.Fatal("this test needs root, and a machine that does not have mcptray installed")
	}
	r := theRelease(t)
	t.Cleanup(func() { tool(t, "", "dpkg", "--purge", "mcptray") })
	tool(t, "", "dpkg", "--install", r.file(runtime.GOARCH+".deb"))
	if got := apptest.NewUser(t, installed).Run("version").Stdout; !strings.HasPrefix(got, "mcptray "+r.version+" ") {
		t.Errorf("got %q, want version %s", got, r.version)
	}
	wantARealCheck(t, installed)
	tool(t, "", "desktop-file-validate", "/usr/share/applications/mcptray.desktop")
	if !bytes.Equal(readFile(t, "/usr/share/icons/hicolor/256x256/apps/mcptray.png"), readFile(t, "../assets/icons/app.png")) {
		t.Error("the icon is not ours")
	}
}

func TestGoInstallFromAClone(t *testing.T) {
	bin := t.TempDir()
	tool(t, clone(t, t.TempDir()), "env", "GOBIN="+bin, "go", "install", "./cmd/mcptray")
	wantARealCheck(t, filepath.Join(bin, "mcptray"))
}

func TestTheMacBundleHasNoDockIconAndExplainsItsPrompts(t *testing.T) {
	compiled := filepath.Join(t.TempDir(), "Info.plist")
	tool(t, "", "plistutil", "--infile", "../packaging/Info.plist", "--outfile", compiled)
	got := strings.Join(strings.Fields(tool(t, "", "plistutil", "--infile", compiled)), "")
	wanted := []string{"<key>LSUIElement</key><true/>"}
	places := []string{"LocalNetwork", "DesktopFolder", "DocumentsFolder", "DownloadsFolder", "NetworkVolumes", "RemovableVolumes"}
	for _, place := range places {
		wanted = append(wanted, "<key>NS"+place+"UsageDescription</key><string>mcptray")
	}
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}
