//go:build e2e && linux

package e2e

import (
	"image"
	"os"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/desktoptest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// TestTheReadmesPictures takes them, if screenshots are wanted: a real Claude Code loses a real server.
func TestTheReadmesPictures(t *testing.T) {
	if os.Getenv(desktoptest.ShotsVariable) == "" {
		t.Skip(desktoptest.ShotsVariable + " names no folder")
	}
	if !clienttest.Isolated(t) {
		return
	}
	clienttest.HideOtherScreens(t)
	g := desktoptest.NewGNOME(t)
	g.EnableTray()
	for _, picture := range []struct{ file, language, title string }{
		{"tray", "en", "“memory” is disconnected"}, {"tray.ru", "ru", "«memory» не подключён"},
	} {
		_, everything := serveEverything(t, "streamableHttp", mcptest.FreeAddress(t))
		s := newSeat(t, g.Desktop, "loginShell: false\nlanguage: "+picture.language, apptest.Servers{"everything": {URL: everything + "/mcp"}})
		rig := clienttest.New(t, s.user)
		rig.Configure(clienttest.ClaudeCode, apptest.Servers{
			"files":    {Command: npmFile(t, ".bin/mcp-server-filesystem"), Args: []string{"/tmp"}},
			"memory":   {Command: npmFile(t, ".bin/mcp-server-memory")},
			"thinking": {Command: npmFile(t, ".bin/mcp-server-sequential-thinking")},
		})
		tray := livetest.StartTray(t, s.user)
		s.menu = s.MenuOf(tray.Process)
		for _, name := range []string{"everything", "files", "memory", "thinking"} {
			s.menu.Await("● " + name)
		}
		terminal := rig.Open(clienttest.ClaudeCode)
		terminal.Ask() // Claude Code would start again a server that dies in its handshake
		tray.Signal(tray.Await("memory", "ok connected").Live[0], os.Kill)
		g.AwaitLabel(picture.title)
		g.OpenMenu()
		g.ClickLabel("memory —")
		g.Save(picture.file, image.Rect(400, 0, 1366, 650))
		g.Press("Escape")
		tray.Stop()
		terminal.Close()
		g.CloseNotifications()
	}
}
