package roster

import (
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
)

// channelPlugins end their running copy, take its messages or need its port. All of them have the same command.
var channelPlugins = []string{"telegram", "discord", "imessage", "fakechat"}

// harm says what a second copy of a known server would do, merely by starting.
func harm(e spec.Entry) health.Reason {
	line := strings.ToLower(strings.ReplaceAll(strings.Join(append([]string{e.Command}, e.Args...), " "), `\`, "/"))
	for _, name := range channelPlugins {
		byHand := strings.Contains(line, "/claude-plugins-official/"+name+"/") || strings.Contains(line, "/external_plugins/"+name)
		if byHand || e.Plugin == name {
			return health.Reason{Cause: health.CauseHarmsCopy, Subject: name}
		}
	}
	if strings.Contains(line, "@browsermcp/mcp") || strings.Contains(line, "mcp-server-browsermcp") { // kills what holds its port
		return health.Reason{Cause: health.CauseHarmsCopy, Subject: "Browser MCP"}
	}
	if serenaOpensTab(line) {
		return health.Reason{Cause: health.CauseOpensTab, Subject: "Serena"}
	}
	return health.Reason{}
}

func serenaOpensTab(line string) bool {
	isSerena := strings.Contains(line, "serena-mcp-server") || strings.Contains(line, "serena") && strings.Contains(line, "start-mcp-server")
	line = strings.ReplaceAll(line, "=", " ")
	return isSerena && !slices.ContainsFunc([]string{"--open-web-dashboard false", "--enable-web-dashboard false", "docker run"},
		func(quiet string) bool { return strings.Contains(line, quiet) })
}
