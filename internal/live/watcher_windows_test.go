package live

import (
	"os"
	"path/filepath"
	"testing"

	"mcptray/internal/sys/process"
	"mcptray/internal/testkit/holdertest"
	. "mcptray/internal/testkit/mcptest"
)

func TestACopyBehindACmdFileEndsWithItsServer(t *testing.T) {
	shim := filepath.Join(t.TempDir(), "node js", "npx.cmd")
	appendTo(t, shim, "@echo off\r\n\""+Command()+"\" %*\r\nexit /b %errorlevel%\r\n")
	files, witness := command("claude-code", "files", "npx", "-y", t.Name(), `C:\Мои`), NewWitness(t)
	w, client := startWatch(t, files), holdertest.Start(t, "", "claude.exe")
	pid := client.Serve(append([]string{WitnessVariable + "=" + witness.Address}, healthy...), append([]string{shim}, files.Args...)...)
	Eventually(t, "the server runs", func() bool { return witness.Alive() == 1 })
	w.awaitRunning(pid)

	var table process.Table
	table.Update()
	wrapper, _ := process.PID(pid).Identify()
	for _, member := range table.Children(wrapper) {
		if programName(member.PID.Executable()) == programName(Command()) {
			signal(t, int(member.PID), os.Kill)
		}
	}
	if ended := w.awaitEnded(pid); ended.Ending != process.Terminated {
		t.Errorf("got %+v", ended)
	}
}
