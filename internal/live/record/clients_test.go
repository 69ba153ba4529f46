package record

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"mcptray/internal/health"
)

const openCodeLog = ".local/share/opencode/log/opencode.log"

func (w *window) openCodeLine(run, message string) string {
	return fmt.Sprintf("timestamp=%s level=INFO run=%s message=%s\n", w.stamp(), run, message)
}

func (w *window) beginOpenCode(run, folder string) {
	w.add(openCodeLog, w.openCodeLine(run, `"creating instance" directory=`+quote(filepath.Join(w.home, folder))))
}

func TestOpenCodesSharedLog(t *testing.T) {
	w := open(t, "opencode")
	log := func(run, message string) { w.add(openCodeLog, w.openCodeLine(run, message)) }
	w.now = w.started.Add(-time.Minute)
	w.beginOpenCode("older", "my shop")
	w.now = w.started
	w.beginOpenCode("elsewhere", "other")
	w.beginOpenCode("own", "my shop")
	w.beginOpenCode("later", "my shop")
	for _, run := range []string{"older", "elsewhere", "later"} {
		log(run, `"server unavailable" key=files type=local status=failed`)
	}
	log("own", `"server stderr" text="message=\"server unavailable\" key=files type=local "`)
	log("own", `"MCP connection closed" server=files2`)
	w.want("unknown", "files")

	log("own", `"MCP connection closed" server=files`)
	log("own", `"server unavailable" key=files type=local status=failed`)
	w.want("gave-up dropped", "files")
	log("own", `"server unavailable" key="my web" type=remote status=needs_auth`)
	log("own", `evaluated permission=my_web_find pattern=*`)
	w.want("sign-in", "my web", "my") // whose tool was that?
	log("own", `evaluated permission=my_web_find pattern=*`)
	w.want("connected", "my web")
	log("own", `evaluated permission=external_directory pattern=*`)
	w.want("unknown", "external")
}

func TestCopilotsUnnamedSuccessPutsFailuresInDoubt(t *testing.T) {
	w := open(t, "copilot")
	log := func(pid int, message string) {
		w.add(fmt.Sprintf(".copilot/logs/process-1700000000000-%d.log", pid), w.stamp()+" [WARNING] [rust:mcp::x] "+message+"\n")
	}
	const (
		failed  = `MCP server connection failed {"server_name":"my files","stderr_detail":"Service initialized as client"}`
		refused = `HTTP 401 challenge (WWW-Authenticate: Bearer) {"server":"web","error":"MCP OAuth authorization failed"}`
	)
	w.want("unknown unreadable", "my files")
	log(14100, failed)
	log(pid, failed)
	log(pid, refused)
	w.want("maybe", "my files") // a second round follows
	log(pid, failed)
	log(pid, refused)
	w.want("gave-up", "my files")
	w.want("sign-in", "web")
	log(pid, `Service initialized as client {"peer_info":"…"}`)
	w.want("maybe", "my files")
	w.want("maybe", "web")
}

// graphicalLog prepares the file in which a client writes about "files", and gives it with a line's time.
func (w *window) graphicalLog() (path, stamp string) {
	apps, local := w.scope().AppData(), time.Now().Format("2006-01-02 15:04:05.000")
	onSystem := func(linux, darwin, windows string) string {
		return map[string]string{"linux": linux, "darwin": darwin, "windows": windows}[runtime.GOOS]
	}
	switch w.client {
	case "vscode":
		for window, holder := range map[string]int{"window1": 14100, "window2": pid} {
			w.add(apps+"/Code - Insiders/logs/20260101T090000/"+window+"/exthost/exthost.log",
				fmt.Sprintf("%s [info] Extension host with pid %d started\n", local, holder))
		}
		w.add(apps+"/Code - Insiders/logs/20260101T090000/window1/mcpServer.mcp.config.usrlocal.files.log",
			local+" [info] Connection state: Error spawn failed\n")
		return apps + "/Code - Insiders/logs/20260101T090000/window2/mcpServer.mcp.config.usrlocal.files.log", local
	case "cursor":
		w.add(apps+"/Cursor/logs/20260101T090000/main.log", local+" [info] started\n")
		w.add(apps+"/Cursor/logs/20260101T090000/mcp-server-user-my-files.log", local+" [error] Connection failed: closed\n")
		return apps + "/Cursor/logs/20260101T090000/mcp-server-user-files.log", local
	case "zed":
		return onSystem(".local/share/zed/logs", "Library/Logs/Zed", "AppData/Local/Zed/logs") + "/Zed.log", time.Now().Format(time.RFC3339)
	}
	folder := onSystem(".config/Claude/logs", "Library/Logs/Claude", "AppData/Local/Packages/Claude_x1/LocalCache/Local/Claude/Logs")
	return folder + "/mcp-server-files.log", w.stamp()
}

func TestTheGraphicalClientsLines(t *testing.T) {
	const crashed = "[info] Connection state: Error Process exited with code null"
	for _, test := range []struct {
		client health.Client
		want   string
		lines  []string
	}{
		{"vscode", "trying", []string{"[info] Connection state: Starting", "[info] Connection state: Running"}},
		{"vscode", "gave-up dropped", []string{crashed}},
		{"vscode", "connected dropped", []string{crashed, "[info] Discovered 3 tools"}},
		{"vscode", "unknown stopped dropped", []string{crashed, "[info] Stopping server files", "[info] Connection state: Stopped"}},
		{"vscode", "unknown dropped", []string{"[info] Состояние подключения: Ошибка Process exited with code 1"}},
		{"vscode", "sign-in", []string{"[info] Connection state: Error 401 status sending message to http://a/: no"}},
		{"vscode", "unknown", []string{"[info] Connection state: Error 404 status sending message to /: ; will retry with new session ID"}},
		{"vscode", "unknown", []string{"[warning] [server stderr] " + crashed}},
		{"claude-desktop", "connected", []string{`[files] [info] Message from client: method="notifications/initialized"`}},
		{"claude-desktop", "unknown dropped", []string{"[files] [error] Server disconnected."}},
		{"claude-desktop", "unknown stopped", []string{"[info] [files] Server transport closed (intentional shutdown)"}},
		{"claude-desktop", "unknown", []string{`[files] [info] Message from server: {"text":"] Server disconnected"}` + "\nServer disconnected"}},
		{"cursor", "unknown dropped", []string{"[error] Connection failed: closed"}},
		{"cursor", "unknown stopped", []string{"[info] Handling DeleteClient action"}},
		{"zed", "unknown dropped", []string{"ERROR [project::context_server_store] files context server failed to start: closed"}},
		{"zed", "unknown", []string{"ERROR myfiles context server failed to start:", "WARN stderr: ERROR files context server failed to start:"}},
	} {
		t.Run(string(test.client), func(t *testing.T) {
			w := open(t, test.client)
			w.want("unknown", "files", "my-files")
			path, stamp := w.graphicalLog()
			w.want("unknown", "files", "my-files")
			for _, line := range test.lines {
				w.add(path, stamp+" "+line+"\r\n")
			}
			w.want(test.want, "files", "my-files")
		})
	}
}
