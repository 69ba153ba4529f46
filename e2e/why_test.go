//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/clienttest"
	"mcptray/internal/testkit/mcptest"
)

func TestWhyInTheClientsSandboxes(t *testing.T) {
	const sandboxed = `{"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false},"permissions":{"allow":["Bash"]}}`
	for name, c := range map[string]struct {
		client clienttest.Client
		flags  []string
	}{
		"codex":              {clienttest.Codex, []string{"-s", "read-only"}},
		"codex-with-network": {clienttest.Codex, []string{"-s", "workspace-write", "-c", "sandbox_workspace_write.network_access=true"}},
		"claude-code":        {clienttest.ClaudeCode, []string{"--settings", sandboxed}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorkday(t, c.client, func(d *workday) {
				d.watchTwo()
				d.rig.User.WriteServers(".cursor/mcp.json", apptest.Servers{
					"web": {URL: mcptest.NewServer(t, nil).URL}, "gone": {URL: "http://" + mcptest.FreeAddress(t)},
				})
				d.Await("web", "ok")
				d.Await("gone", "dead")
				program := d.rig.User.Program
				inSandbox := func(command string, wanted ...string) string {
					said := d.rig.Shell(c.client, command, c.flags...)
					for _, words := range wanted {
						if !strings.Contains(said, words) {
							t.Errorf("%s lacks %q:\n%s", command, words, said)
						}
					}
					return said
				}
				inSandbox(program+" why; echo exit $?; "+program+" check web; echo code $?",
					"gone — dead since", "3 of 4 answering", "exit 1", "1 of 1 answering", "code 0")

				d.rig.User.Run("quit")
				said := inSandbox(program+" why; echo exit $?", "gone — skipped", "This is a sandbox", "exit 0")
				if strings.Contains(said, "dead") || strings.Contains(said, "▲") {
					t.Errorf("with no monitor:\n%s", said)
				}
			})
		})
	}
}

func TestTheHookTellsClaudeCodeWhatItHasLost(t *testing.T) {
	inWorkday(t, clienttest.ClaudeCode, func(d *workday) {
		d.watchTwo()
		d.rig.User.Write(".claude/settings.json", recipe(t, "guide/automation.md", "UserPromptSubmit"))
		bin := t.TempDir()
		if err := os.Symlink(d.rig.User.Program, filepath.Join(bin, "mcptray")); err != nil {
			t.Fatal(err)
		}
		d.rig.User.Env = append(d.rig.User.Env, "PATH="+bin+":/usr/bin:/bin")
		const news = "this session cannot use these MCP servers"
		told := func() bool { return strings.Contains(d.rig.Model.LastRequest(), news) }

		terminal, row := d.open()
		if terminal.Ask(); told() {
			t.Error("the hook has spoken with nothing lost")
		}
		d.lose(row, os.Kill)
		d.rig.Eventually("why knows", func() bool { return strings.Contains(d.rig.User.Run("why").Stdout, "files — warn") })
		if d.rig.Headless(d.client); told() {
			t.Error("another session was told of this one's loss")
		}
		terminal.Ask()
		request := d.rig.Model.LastRequest()
		if !told() || !strings.Contains(request, "- files: disconnected from Claude Code") || strings.Contains(request, "- other:") {
			t.Errorf("the model was not told of files alone: %v", told())
		}
	})
}
