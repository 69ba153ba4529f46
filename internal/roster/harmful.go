package roster

import (
	"slices"
	"strings"

	"mcptray/internal/clients/spec"
	"mcptray/internal/health"
	"mcptray/internal/launch"
)

// caution says why a command should not be run unasked.
func caution(e spec.Entry, parsed launch.Parsed) health.Reason {
	if program := parsed.Runs(launch.Prompts); program != "" {
		return health.CauseMayPrompt.With(program)
	}
	if engine := parsed.LeavesContainer(); engine != "" {
		return health.CauseMayLitter.With(engine)
	}
	for _, command := range parsed.Commands {
		if reason := harm(e.Plugin, command); !reason.IsZero() {
			return reason
		}
	}
	return health.Reason{}
}

// channelPlugins end their running copy, take its messages or need its port. All of them have the same command.
var channelPlugins = []string{"telegram", "discord", "imessage", "fakechat"}

// harm says what a second copy of a known server would do, merely by starting.
func harm(plugin string, command *launch.Command) health.Reason {
	line := strings.ToLower(strings.ReplaceAll(strings.Join(command.Words(), " "), `\`, "/"))
	for _, name := range channelPlugins {
		byHand := strings.Contains(line, "/claude-plugins-official/"+name+"/") || strings.Contains(line, "/external_plugins/"+name)
		if byHand || plugin == name {
			return health.CauseHarmsCopy.With(name)
		}
	}
	if strings.Contains(line, "@browsermcp/mcp") || strings.Contains(line, "mcp-server-browsermcp") { // kills what holds its port
		return health.CauseHarmsCopy.With("Browser MCP")
	}
	if command.IsLocal() && serenaOpensTab(line) {
		return health.CauseOpensTab.With("Serena")
	}
	return health.Reason{}
}

func serenaOpensTab(line string) bool {
	isSerena := strings.Contains(line, "serena-mcp-server") || strings.Contains(line, "serena") && strings.Contains(line, "start-mcp-server")
	line = strings.ReplaceAll(line, "=", " ")
	return isSerena && !slices.ContainsFunc([]string{"--open-web-dashboard false", "--enable-web-dashboard false", "docker run", "podman run"},
		func(quiet string) bool { return strings.Contains(line, quiet) })
}
