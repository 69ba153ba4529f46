package check_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"mcptray/internal/check"
	"mcptray/internal/health"
)

func TestWhatCmdSaysInRussianIsReadable(t *testing.T) {
	if windows.GetACP() != 1251 {
		t.Skip("not Russian Windows")
	}
	const said = "Не удается найти базу"
	got := check.Run(t.Context(), check.Target{
		Transport: health.Stdio, Command: "cmd", Args: []string{"/c", "echo " + said + " 1>&2"}, Environ: os.Environ(), Timeout: patient,
	})
	if !strings.Contains(got.Stderr, said) {
		t.Errorf("got %q", got.Stderr)
	}
}
