package launch

import (
	"strings"
	"testing"
)

func TestBatchPrograms(t *testing.T) {
	for text, want := range map[string]string{
		"npx -y server": "npx",
		`cd /d C:\a && set "A=b & c" && uvx x | tee log`:                       "uvx|tee",
		`"C:\Program Files (x86)\node.exe" a.js`:                               `C:\Program Files (x86)\node.exe`,
		"@echo off\r\n:: note\r\nREM node\r\n@call run.cmd %*\r\n":             "run.cmd",
		"SET \"_prog=%dp0%\\node.exe\"\r\nSET \"_PROG=node\"\r\n\"%_prog%\" a": "node",
		"%TOOL% a": "",
		"cd..":     "",
	} {
		if got := strings.Join(BatchPrograms(text), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
