package live

import (
	"os"
	"path/filepath"
	"testing"

	"mcptray/internal/clients"
	"mcptray/internal/health"
)

func TestEachClientsLogIsFoundAndRead(t *testing.T) {
	home := scratchHome(t)
	apps, _ := os.UserConfigDir()
	logs := map[health.Client]string{
		"vscode":         filepath.Join(apps, "Code - Insiders/logs/20260101T090000/window2/mcpServer.mcp.config.usrlocal.files.log"),
		"claude-desktop": filepath.Join(apps, "Claude/logs/mcp-server-files.log"),
		"cursor":         filepath.Join(apps, "Cursor/logs/20260101T090000/mcp-server-user-files.log"),
		"zed":            filepath.Join(home, "Library/Logs/Zed/Zed.log"),
		"opencode":       filepath.Join(home, "opencode/log/opencode.log"),
	}
	for _, test := range []struct {
		client health.Client
		text   string
		want   Testimony
	}{
		{"vscode", "[info] Connection state: Error Process exited with code null", Unexpected},
		{"vscode", "[info] Состояние подключения: Ошибка Process exited with code 1", Unexpected},
		{"vscode", "[info] Stopping server files\r\n[info] Connection state: Stopped", Deliberate},
		{"vscode", "[warning] [server stderr] Process exited with code 1", Silent},
		{"claude-desktop", "[files] [error] Server disconnected.", Unexpected},
		{"claude-desktop", "[files] [info] Shutting down server...\n[files] [error] Server disconnected.", Deliberate},
		{"claude-desktop", `[files] [info] Message from server: {"text":"Server disconnected"}`, Silent},
		{"cursor", "[error] Connection failed: closed", Unexpected},
		{"cursor", "[info] Handling DeleteClient action", Deliberate},
		{"zed", "ERROR files context server failed to start: closed", Unexpected},
		{"zed", "ERROR myfiles context server failed to start: closed", Silent},
		{"opencode", `level=WARN message="MCP connection closed" server=files`, Unexpected},
		{"opencode", `level=WARN message="MCP connection closed" server=files2`, Silent},
	} {
		marks := markLogs(clients.Find(test.client).StopLog, "files") // past the lines of the cases before
		appendTo(t, logs[test.client], test.text+"\n")
		if got := marks.testimony(); got != test.want {
			t.Errorf("%s, %q: got %v, want %v", test.client, test.text, got, test.want)
		}
	}
}
