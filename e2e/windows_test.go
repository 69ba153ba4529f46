//go:build e2e && linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/mcptest"
)

// A pc is Russian Windows as Wine on a desktop, with the release in C:\mcptray and a stdio server as npx.cmd.
type pc struct {
	*desktoptest.Desktop
	t    *testing.T
	user *apptest.User
}

const (
	driveC  = ".wine/drive_c/"
	profile = driveC + "users/Иван Петров/"
)

func newPC(t *testing.T) pc {
	unpacked := theRelease(t).unpack(t, "windows")
	p := pc{desktoptest.New(t), t, apptest.NewUser(t, "")}
	p.user.Program = p.user.Write("mcptray", "#!/bin/sh\nexec wine 'C:\\mcptray\\mcptray.exe' \"$@\"\n")
	p.Join(p.user)
	prefix := filepath.Join(p.user.Home, ".wine")
	p.user.Env = append(p.user.Env, "USER=Иван Петров", "WINEPREFIX="+prefix, "LOCPATH="+prefix, "LC_ALL=ru_RU.UTF-8", `WINEPATH=C:\tools`,
		"WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	standin := p.user.Write(driveC+"tools/server.exe", "")
	t.Cleanup(func() {
		_ = p.user.Command("wineserver", "--kill").Run() // only this prefix's
		_ = p.user.Command("wineserver", "--wait").Run()
	})
	setUp, _ := filepath.Abs("wine-prefix")
	p.run(setUp)
	p.run("wine", "winecfg", "-v", "win10") // with no toasts to be had, beeep then falls back on PowerShell
	tool(t, "", "env", "GOOS=windows", "go", "build", "-tags=e2e", "-o", standin, "./standin")
	tool(t, "", "cp", standin, p.path("tools/PowerShell.exe"))
	tool(t, "", "cp", "-R", unpacked, p.path("mcptray"))
	p.user.Write(driveC+"tools/npx.cmd", "@echo off\r\n\"%~dp0server.exe\" %*\r\n")
	return p
}

func (p pc) path(onDriveC string) string { return filepath.Join(p.user.Home, driveC, onDriveC) }

func (p pc) run(program string, args ...string) string {
	p.t.Helper()
	output, err := p.user.Command(program, args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// configure gives Cursor some servers, and Claude Desktop one that starts through npx.cmd.
func (p pc) configure(servers apptest.Servers, behaviour string) *mcptest.Witness {
	witness := mcptest.NewWitness(p.t)
	p.user.WriteServers(profile+".cursor/mcp.json", servers)
	p.user.WriteServers(profile+"AppData/Roaming/Claude/claude_desktop_config.json", apptest.Servers{"files": {
		Command: "npx", Args: []string{"-y", "@example/server", `C:\Мои файлы`},
		Env: map[string]string{mcptest.BehaviourVariable: behaviour, mcptest.WitnessVariable: witness.Address},
	}})
	return witness
}

func (p pc) startTray() *apptest.Process {
	return apptest.Start(p.t, p.user.Command("wine", `C:\mcptray\mcptrayw.exe`, "--no-edt"))
}

// windowsOf gives the bounds of a program's visible windows.
func (p pc) windowsOf(program string) (windows []image.Rectangle) {
	// xdotool fails if there is none.
	found, _ := p.user.Command("xdotool", "search", "--onlyvisible", "--class", program, "getwindowgeometry", "%@").Output()
	for _, window := range strings.Split(string(found), "Position: ")[1:] {
		var x, y, width, height int
		_, _ = fmt.Sscanf(window, "%d,%d (screen: 0)\n Geometry: %dx%d", &x, &y, &width, &height)
		windows = append(windows, image.Rect(x, y, x+width, y+height))
	}
	return windows
}

// click uses the mouse, since keys do not reach Wine's menus.
func (p pc) click(at image.Point) {
	p.Run("xdotool", "mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "1")
}

// openMenu gives the menu's bounds.
func (p pc) openMenu() (menu image.Rectangle) {
	p.t.Helper()
	p.click(image.Pt(16, 16))
	mcptest.Eventually(p.t, "the menu opens", func() bool {
		for _, menu = range p.windowsOf("mcptrayw.exe") {
			if menu.Dy() > 150 { // not the icon or its tooltip
				return true
			}
		}
		return false
	})
	return menu
}

// The steps share a pc, which is slow to make.
func TestTheWindowsReleaseUnderWine(t *testing.T) {
	p := newPC(t)
	p.checkFindsAndChecksServers()
	p.autostartPicksTheWindowlessProgram()
	p.childrenAreUnseenAndEndWithQuit()
	p.trayFollowsAServerAfterACancelledShutdown()
	p.aHostileNameReachesPowerShellAsText()
}

func (p pc) checkFindsAndChecksServers() {
	servers := apptest.Servers{"база": {URL: mcptest.NewServer(p.t, nil).URL}, "gone": {URL: "http://" + mcptest.FreeAddress(p.t)}}
	p.configure(servers, "healthy")
	report := p.user.Check("--no-edt")
	wantVerdicts(p.t, report, map[string]string{"files": "ok 3", "база": "ok 3", "gone": "dead refused"})
	if report.Code != 1 {
		p.t.Errorf("check's exit code is %d", report.Code)
	}
}

func (p pc) autostartPicksTheWindowlessProgram() {
	p.run(p.user.Program, "autostart", "on")
	got := p.run("wine", "reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`, "/v", "mcptray")
	if !strings.Contains(got, `C:\mcptray\mcptrayw.exe`) {
		p.t.Errorf("Windows would run %s", got)
	}
}

// The first start is greeted by a toast, so this is also a Quit with COM loaded.
func (p pc) childrenAreUnseenAndEndWithQuit() {
	p.user.Write(profile+"AppData/Roaming/mcptray/config.yaml", "stdioTimeout: 5m")
	witness := p.configure(apptest.Servers{"db": {URL: mcptest.NewServer(p.t, nil).URL}}, "stubborn-mute")
	tray := p.startTray()
	p.AwaitIcon(desktoptest.Green)
	mcptest.Eventually(p.t, "the server has a child", func() bool { return witness.Alive() == 2 })
	if len(p.windowsOf("conhost.exe")) > 0 {
		p.t.Error("a console window is open")
	}
	menu := p.openMenu()
	p.click(image.Pt(menu.Min.X+60, menu.Max.Y-10)) // the last row
	if code := tray.ExitCode(); code != 0 {
		p.t.Errorf("the tray's exit code is %d", code)
	}
	mcptest.Eventually(p.t, "both are gone", func() bool { return witness.Alive() == 0 })
	p.AwaitIcon(desktoptest.None)
}

func (p pc) trayFollowsAServerAfterACancelledShutdown() {
	db := mcptest.NewServer(p.t, nil)
	p.configure(apptest.Servers{"postgres": {URL: db.URL}, "R&D notes": {URL: mcptest.NewServer(p.t, nil).URL}}, "healthy")
	defer p.startTray().Kill()
	p.AwaitIcon(desktoptest.Green)
	p.run("wine", `C:\tools\server.exe`, "cancel-shutdown")
	db.Stop()
	p.AwaitIcon(desktoptest.Red)
	p.awaitScript("«postgres» не работает")
	if dir := os.Getenv(desktoptest.ShotsVariable); dir != "" {
		p.click(p.openMenu().Min.Add(image.Pt(60, 37)))
		p.Run("sleep", "1")
		p.Run("import", "-silent", "-window", "root", filepath.Join(dir, "wine.png"))
	}
}

// awaitScript waits until PowerShell is given a script with some text.
func (p pc) awaitScript(text string) string {
	p.t.Helper()
	var script []byte
	mcptest.Eventually(p.t, "PowerShell is given "+text, func() bool {
		script, _ = os.ReadFile(p.path("script.ps1"))
		return strings.Contains(string(script), text)
	})
	return string(script)
}

func (p pc) aHostileNameReachesPowerShellAsText() {
	p.configure(apptest.Servers{"сервер]]>$(calc)`\n\"@\ncalc": {URL: "http://" + mcptest.FreeAddress(p.t)}}, "healthy")
	p.startTray()
	script := p.awaitScript("сервер")
	_, quoted, _ := strings.Cut(script, "@\"\n")
	text, _, _ := strings.Cut(quoted, "\n\"@")
	whole := strings.HasSuffix(strings.TrimSpace(text), "</toast>")
	if !whole || strings.ContainsAny(text, "$`") || strings.Count(text, "]]>") != strings.Count(text, "<![CDATA[") {
		p.t.Errorf("the script:\n%s", script)
	}
}
