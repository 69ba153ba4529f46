package clients

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// Each line has a cause or "loads", a file and its content. TestStrictListAgreesWithClaudeCode gives them to the real client.
func TestWhatClaudeCodeRefuses(t *testing.T) {
	table, err := os.ReadFile("testdata/claude-code-refusals.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		row := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		m := newMachine(t)
		m.Clients, m.Projects = []health.Client{"claude-code"}, []string{m.path("project")}
		m.write(row[1], row[2])
		inventory := m.load()
		var causes []string
		for _, p := range inventory.Problems {
			if p.Unreadable || p.Refused {
				causes = append(causes, string(p.Reason.Cause))
			}
		}
		for _, e := range inventory.Entries {
			if cmp.Or(e.IfApproved.Standing, e.Standing) == spec.Refused {
				causes = append(causes, string(cmp.Or(e.IfApproved.Reason, e.Reason).Cause))
			}
		}
		if got := cmp.Or(strings.Join(causes, " "), "loads"); got != row[0] {
			t.Errorf("%s with %s: got %s, want %s", row[1], row[2], got, row[0])
		}
	}
}

func TestARefusedFileRaisesAnAlarmOnlyIfItMayCostAServer(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "an empty project file", files: files{"p/.mcp.json": "{}"}, projects: []string{"p"}, want: []string{".mcp.json:0 no-server-list"}},
		{
			name:  "the user's file, with servers for one project alone",
			files: files{".claude.json": `{"projects": {"@HOME@": ` + oneServer + `},}`},
			want:  []string{"claude-code:~:a run [refused file-refused ~/.claude.json]", "!.claude.json:1 client-trailing-comma Claude Code"},
		},
	})
}
