package main

import (
	"fmt"
	"strings"
	"testing"

	"mcptray/internal/testkit/apptest"
	"mcptray/internal/testkit/hooktest"
	"mcptray/internal/testkit/mcptest"
)

const codexConfig = ".codex/config.toml"

func twoCodexServers(t *testing.T) string {
	return fmt.Sprintf("[mcp_servers.a]\nurl = %q\n[mcp_servers.b]\nurl = %q\n", mcptest.NewServer(t, nil).URL, mcptest.NewServer(t, nil).URL)
}

func TestARefusedFileIsToldOnce(t *testing.T) {
	user, hook, sound, other := newUser(t), hooktest.New(t), twoCodexServers(t), mcptest.NewServer(t, nil)
	writeAlerts(user, "webhook: "+hook.URL)
	user.Write(codexConfig, sound)
	user.WriteServers(".cursor/mcp.json", apptest.Servers{"other": {URL: other.URL}})
	user.Start("watch")
	awaitStatus(t, user, "MCP 3/3")

	user.Write(codexConfig, sound+"enabled = 'true'\n")
	equal(t, changesIn(t, hook.Await(1)), []string{"a ok→dead file-refused", "b ok→dead want-boolean"})
	other.Stop() // more news about the file would come before this, or with it
	equal(t, strings.Join(changesIn(t, hook.Await(2)), ", "), "other ok→dead refused")
}
