//go:build e2e && linux

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
)

func TestStrictListAgreesWithClaudeCode(t *testing.T) {
	if !clienttest.Isolated(t) {
		return
	}
	table, err := os.ReadFile("../internal/clients/testdata/claude-code-refusals.tsv")
	if err != nil {
		t.Fatal(err)
	}
	complaint := regexp.MustCompile(`\[Error\]|Skipped|was not loaded|is corrupted`)
	rig := clienttest.New(t, newUser(t))
	for line := range strings.Lines(string(table)) {
		row := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		rig.Configure(clienttest.ClaudeCode, apptest.Servers{})
		rig.User.Write("project/.mcp.json", `{"mcpServers": {}}`)
		rig.User.Write(row[1], row[2])
		ours := rig.User.Run("list", "--strict", "--client", "claude-code", "--project", rig.Project)
		theirs := rig.Run(clienttest.ClaudeCode, "mcp", "list")
		refuses := row[0] != "loads"
		if said := theirs.Stdout + theirs.Stderr; complaint.MatchString(said) != refuses {
			t.Errorf("%q: Claude Code says:\n%s", row, said)
		}
		if (ours.Code == 1) != refuses || ours.Code > 1 {
			t.Errorf("%q: mcptray exits with %d:\n%s", row, ours.Code, ours.Stdout+ours.Stderr)
		}
	}
}
