package process

import (
	"slices"
	"strings"
	"testing"
)

func TestAMacProcessKeepsItsVariablesUnderATitle(t *testing.T) {
	const args = "node\x00/opt/homebrew/bin/npx\x00\x00--port=1\x00"
	const title = "npm exec a"
	for _, area := range []string{args, title + strings.Repeat("\x00", len(args)-len(title))} {
		got := environIn([]byte("\x04\x00\x00\x00/opt/homebrew/bin/node\x00\x00\x00" + area + "HOME=/Users/me\x00ACCOUNT=work\x00\x00"))
		if !slices.Equal(got, []string{"HOME=/Users/me", "ACCOUNT=work"}) {
			t.Errorf("%q: got %q", area, got)
		}
	}
	if got := environIn(nil); got != nil {
		t.Errorf("a process that is gone has %q", got)
	}
}
