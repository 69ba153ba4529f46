package jsvalue

import (
	"testing"

	"golang.org/x/sys/windows"
)

func TestTheEvaluatorGetsNoConsoleWindow(t *testing.T) {
	evaluator, err := startChild()
	if err != nil {
		t.Fatal(err)
	}
	defer evaluator.stop()
	if attributes := evaluator.command.SysProcAttr; attributes == nil || attributes.CreationFlags&windows.CREATE_NO_WINDOW == 0 {
		t.Errorf("started with %+v", attributes)
	}
}
