package child

import (
	"testing"

	"golang.org/x/sys/windows"
)

func TestATaskGetsNoConsoleWindow(t *testing.T) {
	cmd, err := echoTask.Command()
	if err != nil || cmd.SysProcAttr.CreationFlags&windows.CREATE_NO_WINDOW == 0 {
		t.Errorf("%v, or it would start with %+v", err, cmd)
	}
}
