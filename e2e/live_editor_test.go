//go:build e2e && linux

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/livetest"
	"mcptray/internal/testkit/mcptest"
)

// openVSCode runs code-server with the desktop edition's folder, and shows it in a browser. act runs a command of its palette.
func openVSCode(t *testing.T, rig *clienttest.Rig) (act func(steps string)) {
	user := rig.User
	folder, _ := filepath.Abs("../.cache/code-server") // .ci/run puts it there
	address := mcptest.FreeAddress(t)
	apptest.Start(t, user.Command(folder+"/bin/node", folder+"/share/code-server/out/node/entry.js",
		"--auth=none", "--bind-addr="+address, "--user-data-dir="+user.Home+"/.config/Code",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"))
	apptest.AwaitPort(t, address)
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	script, _ := filepath.Abs("browser/editor.js")
	cmd := user.Command("node", script, chromium, "http://"+address)
	input, _ := cmd.StdinPipe() // Start fails if this does
	driver, done := apptest.Start(t, cmd), 0
	return func(steps string) {
		_, _ = fmt.Fprintln(input, steps) // the wait fails if this does
		done++
		rig.Eventually(steps, func() bool { return strings.Contains(driver.Output(), fmt.Sprintf("done %d:", done)) })
	}
}

// code-server keeps its MCP logs in the browser, so only a crash can be told from a stop.
func TestLiveVSCode(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	const start = "MCP: List Servers | files | Start Server"
	user := newUser(t)
	user.WriteSettings("loginShell: false\n")
	// Without GOTRACEBACK, Go turns SIGABRT into an exit code.
	user.Write(".config/Code/User/mcp.json", fmt.Sprintf(
		`{"servers": {"files": {"command": %q, "env": {%q: "healthy", "GOTRACEBACK": "crash"}}}}`,
		mcptest.Command(), mcptest.BehaviourVariable))
	watch := livetest.Start(t, livetest.Command(user))
	act := openVSCode(t, clienttest.New(t, user))
	act(start)
	row := watch.Await("files", "ok connected")
	act("MCP: List Servers | files | Stop Server")
	watch.Await("files", "ok stopped")
	livetest.OutwaitLoss()
	watch.WantAlarms()

	act(start)
	row = watch.AwaitNew(row)
	watch.Signal(row.Live[0], syscall.SIGABRT)
	lost := watch.Await("files", "warn lost")
	if lost.Live[0].Client != "vscode" || !strings.Contains(lost.Hint, "MCP: List Servers") {
		t.Errorf("got %+v", lost)
	}
	act(start)
	watch.AwaitNew(row)
	act("Developer: Reload Window")
	watch.Await("files", "ok")
	watch.WantAlarms(filesLost)
}
